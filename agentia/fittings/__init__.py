"""The appointment book of the boutique."""
