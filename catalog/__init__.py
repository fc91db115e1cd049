"""Products, variants, stock, size charts, reviews, search, comparison, import and export."""
