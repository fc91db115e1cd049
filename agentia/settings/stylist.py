"""The stylist's model and limits."""
