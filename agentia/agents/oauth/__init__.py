"""Linking an agent to an account, by OAuth 2.1."""
