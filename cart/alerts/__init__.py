"""Telling a shopper, once, that a sold-out size is back."""
