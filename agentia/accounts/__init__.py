"""Who is shopping: accounts, sign-ins and their data."""
