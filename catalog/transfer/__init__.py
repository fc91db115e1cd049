"""The catalogue in and out of files."""
