"""The home page and content pages, made of sections."""
