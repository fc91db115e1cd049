"""Pieces like a piece, and pieces to wear with it."""
