"""Bag, wishlist, coupons, shipping and tax: everything that makes a quote."""
