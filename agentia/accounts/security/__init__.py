"""Passkeys, consent by passkey, and the second factor of staff."""
