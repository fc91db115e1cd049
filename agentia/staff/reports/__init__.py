"""Sales, tax, margin, returns and sell-through for any dates, and what to reorder."""
