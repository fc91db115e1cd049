"""Which pieces a discount covers, which discounts a bag earns, and how they combine."""
