"""Challenges that are bound to one purpose, and work once.

A challenge is a nonce, a deadline and a MAC of both with the purpose. Issuing one stores nothing.
"""

import secrets
from datetime import timedelta

from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac

from agentia.accounts.models import SpentChallenge

LIFETIME = timedelta(minutes=10)
NONCE_BYTES, DEADLINE_BYTES = 16, 8
HEAD_BYTES = NONCE_BYTES + DEADLINE_BYTES


def _mac(head: bytes, purpose: str) -> bytes:
    return salted_hmac(__name__, head + purpose.encode(), algorithm="sha256").digest()


def issue(purpose: str) -> bytes:
    deadline = int((timezone.now() + LIFETIME).timestamp())
    head = secrets.token_bytes(NONCE_BYTES) + deadline.to_bytes(DEADLINE_BYTES)
    return head + _mac(head, purpose)


def spend(challenge: bytes, purpose: str) -> bool:
    """Tell whether this is the first use, in time, of a challenge issued for this purpose."""
    head, mac = challenge[:HEAD_BYTES], challenge[HEAD_BYTES:]
    if not constant_time_compare(mac, _mac(head, purpose)):
        return False
    if int.from_bytes(head[NONCE_BYTES:]) < timezone.now().timestamp():
        return False
    return SpentChallenge.objects.get_or_create(nonce=head[:NONCE_BYTES].hex())[1]


def prune() -> None:
    # Twice the lifetime, for a node whose clock is behind.
    SpentChallenge.objects.filter(spent_at__lt=timezone.now() - 2 * LIFETIME).delete()
