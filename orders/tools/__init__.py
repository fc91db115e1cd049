from orders.tools import addresses, aftercare, checkout, history, reviews, withdrawal

__all__ = ["addresses", "aftercare", "checkout", "history", "reviews", "withdrawal"]
