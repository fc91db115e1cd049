"""A shared cache whose outage fails no request."""

import logging
import time
from collections.abc import Callable
from typing import Any

from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache
from redis import RedisError

logger = logging.getLogger(__name__)
RETRY_SECONDS = 5

_own = LocMemCache("outage", {"OPTIONS": {"MAX_ENTRIES": 20_000}})
_retry_at: dict[str, float] = {}  # by server; Django makes a cache object for each thread


def _forgiving(name: str) -> Callable[..., Any]:
    def method(self: "ForgivingCache", *args: Any, **kwargs: Any) -> Any:
        if time.monotonic() >= _retry_at.get(self.server, 0):
            try:
                return getattr(RedisCache, name)(self, *args, **kwargs)
            except RedisError as error:
                _retry_at[self.server] = time.monotonic() + RETRY_SECONDS
                logger.warning("The cache is away (%s); using memory", type(error).__name__)
        return getattr(_own, name)(*args, **kwargs)

    return method


class ForgivingCache(RedisCache):
    """While the server is away each process uses its own memory, so that limits still count."""

    def __init__(self, server: str, params: dict[str, Any]) -> None:
        super().__init__(server, params)
        self.server = server

    add = _forgiving("add")
    clear = _forgiving("clear")
    delete = _forgiving("delete")
    delete_many = _forgiving("delete_many")
    get = _forgiving("get")
    get_many = _forgiving("get_many")
    has_key = _forgiving("has_key")
    incr = _forgiving("incr")
    set = _forgiving("set")
    set_many = _forgiving("set_many")
    touch = _forgiving("touch")
