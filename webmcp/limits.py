"""Counting how often something happens in a window of time."""

import time

from django.core.cache import cache
from django.http import HttpRequest


def client_address(request: HttpRequest) -> str:
    return request.META.get("REMOTE_ADDR", "")


def _window(key: str, seconds: int) -> str:
    return f"rate:{key}:{int(time.time() // seconds)}"


def count(key: str, *, seconds: int) -> int:
    """The events that `exceeded` has counted in this window."""
    return cache.get(_window(key, seconds), 0)


def exceeded(key: str, *, limit: int, seconds: int) -> bool:
    """Count one event, and tell whether it is past the limit. A limit of 0 is no limit."""
    if not limit:
        return False
    key = _window(key, seconds)
    try:
        return cache.incr(key) > limit
    except ValueError:  # the window's first event, unless another request has just counted one
        return not cache.add(key, 1, seconds * 2) and cache.incr(key) > limit
