from catalog.tools import finding, pieces, sizing

__all__ = ["finding", "pieces", "sizing"]
