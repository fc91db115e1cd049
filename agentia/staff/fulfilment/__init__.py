"""The staff tools for orders: finding, shipping, changing and refunding them."""
