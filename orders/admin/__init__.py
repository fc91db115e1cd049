from orders.admin import orders, records

__all__ = ["orders", "records"]
