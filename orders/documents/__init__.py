"""Invoices, credit notes, receipts and customs invoices. docs/invoices.md has the rules."""
