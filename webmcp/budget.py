"""Character budgets, and how a result is made to fit its own."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder

from webmcp.errors import Result
from webmcp.forms import MAX_PER_PAGE

NAME = 30
DESCRIPTION = 500
PARAMETER_DESCRIPTION = 150
RESULT = 1_500
REMOTE_RESULT = 8_000
PAGE_DEFINITIONS = 20_000
PAGE_TOOLS = 40

ALWAYS_KEPT = set("success error message retryable total warnings untrusted omitted".split())

_encoder = DjangoJSONEncoder(ensure_ascii=False, separators=(",", ":"))


def compact(value: Any) -> str:
    return _encoder.encode(value)


def size(value: Any) -> int:
    """Return the length of the value's compact JSON, as JavaScript counts it."""
    text = compact(value)
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "replace")) // 2


class Paged(list[Any]):
    """A result's one long list: items from `offset` of `total`. `fit` adds `nextOffset`."""

    def __init__(self, items: Iterable[Any], *, offset: int, total: int) -> None:
        super().__init__(items)
        self.offset, self.total = offset, total

    @classmethod
    def of(cls, items: Sequence[Any], *, offset: int = 0, limit: int | None = None) -> "Paged":
        return cls(
            items[offset : offset + (limit or MAX_PER_PAGE)], offset=offset, total=len(items)
        )

    def copy(self) -> "Paged":
        return Paged(self, offset=self.offset, total=self.total)


def fit(result: Result, optional: Sequence[str] = (), most: int = RESULT) -> Result:
    """Shorten the page, then leave out whole parts and name them. Changes `result`."""
    paged = next((part[key] for part, key in _parts(result) if isinstance(part[key], Paged)), None)
    if paged is not None:
        _page(result, paged, most)
    for name in optional:
        for part, key in list(_parts(result)):
            if key == name and size(result) > most:
                _omit(result, part, key)
    while size(result) > most:
        leaves = [(p, k) for p, k in _parts(result) if _may_omit(k, p[k])]
        if not leaves:
            break
        _omit(result, *max(leaves, key=lambda leaf: size(leaf[0][leaf[1]])))
    return json.loads(compact(result))


def _page(result: Result, paged: Paged, most: int) -> None:
    result["nextOffset"] = paged.total
    excess = size(result) - most
    while excess > 0 and len(paged) > 1:
        excess -= size(paged.pop()) + 1
    result["nextOffset"] = paged.offset + len(paged)
    if result["nextOffset"] >= paged.total:
        del result["nextOffset"]


def _parts(part: dict[str, Any]) -> Iterator[tuple[dict[str, Any], str]]:
    for key, value in part.items():
        yield part, key
        for child in value if isinstance(value, Paged) and len(value) == 1 else [value]:
            if isinstance(child, dict):
                yield from _parts(child)


def _may_omit(key: str, value: Any) -> bool:
    kept = key in ALWAYS_KEPT or key.endswith(("Id", "Offset"))
    return not kept and not isinstance(value, dict | Paged)


def _omit(result: Result, part: dict[str, Any], key: str) -> None:
    del part[key]
    result.setdefault("omitted", []).append(key)
