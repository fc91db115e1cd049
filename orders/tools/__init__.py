from orders.tools import addresses, checkout, history, reviews

__all__ = ["addresses", "checkout", "history", "reviews"]
