"""Selling face to face, and taking an order by telephone."""
