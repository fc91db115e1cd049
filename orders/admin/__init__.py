from orders.admin import deleting, documents, giftcards, orders, records, terms, withdrawals

__all__ = ["deleting", "documents", "giftcards", "orders", "records", "terms", "withdrawals"]
