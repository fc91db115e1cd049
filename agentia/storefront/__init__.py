"""What every shop page shares: its frame, the home page, error pages and navigation tools."""
