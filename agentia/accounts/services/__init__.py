"""The rules of accounts, shared by pages, tools, commands and the admin."""
