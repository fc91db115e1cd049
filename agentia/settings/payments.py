"""Stripe. The methods that need no account are set up in the admin."""

from agentia.settings.environment import env

STRIPE_SECRET_KEY = env.str("STRIPE_SECRET_KEY", "")
STRIPE_WEBHOOK_SECRET = env.str("STRIPE_WEBHOOK_SECRET", "")
STRIPE_API_BASE = env.str("STRIPE_API_BASE", "") or "https://api.stripe.com"
