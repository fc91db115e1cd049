from orders.admin import deleting, documents, orders, records, terms, withdrawals

__all__ = ["deleting", "documents", "orders", "records", "terms", "withdrawals"]
