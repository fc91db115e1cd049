from catalog.tools import finding, pieces, recommending, sizing

__all__ = ["finding", "pieces", "recommending", "sizing"]
