"""Gift cards and store credit. docs/gift-cards.md has the rules."""
