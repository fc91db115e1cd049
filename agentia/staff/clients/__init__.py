"""What the shop knows of each client, with or without an account, and its notes on her."""
