from orders.admin import deleting, documents, orders, records, withdrawals

__all__ = ["deleting", "documents", "orders", "records", "withdrawals"]
