"""Suppliers' own sheets: read by their columns, and imported as drafts and deliveries."""
