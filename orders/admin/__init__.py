from orders.admin import deleting, orders, records, withdrawals

__all__ = ["deleting", "orders", "records", "withdrawals"]
