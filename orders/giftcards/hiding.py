"""Keeping codes out of what a model is given, and of what is stored of a call or a chat."""

import re
from collections.abc import Iterator

from orders.models import GiftCard
from shop import gift_codes
from shop.current import setting
from webmcp.redact import HIDDEN

WORD = re.compile(r"[^\W_]+")
MAX_GROUPS = 10


@setting
def _imported_shapes() -> frozenset[tuple[int | None, str]]:
    imported = GiftCard.objects.filter(imported_length__gt=0).order_by()
    return frozenset(imported.values_list("imported_length", "last_characters"))


def hide_codes(text: str) -> str:
    """Hide the shop's own codes by their pattern, and imported ones by their length and ending.

    Neither says whether a code is real, so this cannot be used to guess one.
    """
    if len(text) < gift_codes.MIN_LENGTH:
        return text
    text = gift_codes.PATTERN.sub(HIDDEN, text)
    spans = list(_imported_codes(text)) if _imported_shapes() else []
    for start, end in reversed(spans):
        text = text[:start] + HIDDEN + text[end:]
    return text


def _imported_codes(text: str) -> Iterator[tuple[int, int]]:
    shapes, words, done = _imported_shapes(), list(WORD.finditer(text)), 0
    for first, word in enumerate(words):
        code = ""
        for last in words[first : first + MAX_GROUPS] if word.start() >= done else ():
            code += last[0].upper()
            # Several words of different lengths, with no digit among them, are a phrase.
            plausible = not code.isalpha() or len(code) % len(word[0]) == 0
            if plausible and (len(code), code[-gift_codes.TAIL_LENGTH :]) in shapes:
                yield word.start(), (done := last.end())
                break
