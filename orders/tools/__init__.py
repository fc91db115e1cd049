from orders.tools import addresses, aftercare, checkout, history, reviews

__all__ = ["addresses", "aftercare", "checkout", "history", "reviews"]
