from agentia.staff.inventory.tools import drafts, sheets, stock

__all__ = ["drafts", "sheets", "stock"]
