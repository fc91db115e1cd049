"""The shop's products, bags and orders in UCP's shapes."""
