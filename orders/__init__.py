"""Checkout, addresses, orders and payments."""
