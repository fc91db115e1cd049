"""One redaction for results, the audit log and whatever is sent to a model."""

import re
from typing import Any

from webmcp.conf import hook, option

HIDDEN = "[hidden]"
EMAIL = re.compile(r"(?<![\w.+'-])([\w+'-])[\w.+'-]{0,63}@([\w-]{1,63}(?:\.[\w-]{1,63})+)")
CARD = re.compile(r"(?<![\w-])\d(?:[ .-]?\d){12,18}(?![\w-])")
FIRST_DIGITS = {13: [4], 14: [3], 15: [3], 16: [2, 3, 4, 5, 6]}  # by a card's length
IDENTIFIERS = ("Id", "Ids", "url")  # may be all digits, and must come back unchanged


class Public(str):
    """Text that this caller may have whole, such as an address that the site publishes."""

    __slots__ = ()


def hide_cards(text: str, runs: re.Pattern[str] = CARD) -> str:
    """Hide each of the pattern's runs of digits that can be a card number."""
    return runs.sub(lambda run: HIDDEN if _is_card(re.findall(r"\d+", run[0])) else run[0], text)


def _is_card(groups: list[str]) -> bool:
    """Tell a card, even a mistyped one, from a list of sizes, prices or dates, or a barcode."""
    digits = "".join(groups)
    if sum(len(group) for group in groups if len(group) > 3) >= 12:
        return len(digits) > 14 or _is_valid(digits)
    if any(len(group) > 3 for group in groups):
        return False
    # A card that is read out comes in short groups too, and its expiry date may follow.
    numbers = list(map(int, groups))
    in_order = sorted(set(numbers)) in (numbers, numbers[::-1])
    cards = (digits[:length] for length in (15, 16) if len(digits) >= length)
    return not in_order and (len(digits) == len(groups) or any(map(_is_valid, cards)))


def _is_valid(digits: str) -> bool:
    """Tell whether the digits start as a payment card's do, and pass Luhn's test."""
    doubled = (int(digit) * (1 + place % 2) for place, digit in enumerate(reversed(digits)))
    starts = FIRST_DIGITS.get(len(digits), ())
    return int(digits[0]) in starts and sum(sum(divmod(n, 10)) for n in doubled) % 10 == 0


def _hide_private(text: str) -> str:
    pattern = option("PRIVATE_PATTERN") if len(text) > 12 else None
    return pattern.sub(HIDDEN, text) if pattern else text


def screened(value: Any, key: str = "") -> Any:
    """Return what a caller sent, less the text that the site's `HIDE` function takes out."""
    if isinstance(value, str):
        return _hide_private(value) if key.endswith(IDENTIFIERS) else hook("HIDE", value) or value
    if isinstance(value, list):
        return [screened(item, key) for item in value]
    if isinstance(value, dict):
        return {name: screened(item, name) for name, item in value.items()}
    return value


def redact_text(text: str) -> str:
    text = _hide_private(text)
    if "@" in text:
        text = EMAIL.sub(r"\1***@\2", text)
    return hide_cards(text) if len(text) > 12 else text


def redact(value: Any) -> Any:
    return _walk(value, {_plain(key) for key in option("PRIVATE_KEYS")})


def _plain(key: Any) -> str:
    return str(key).replace("_", "").lower()


def _walk(value: Any, private: set[str], key: str = "") -> Any:
    if isinstance(value, Public):
        return value
    if isinstance(value, str):
        is_identifier = key.endswith(IDENTIFIERS) and "@" not in value
        return _hide_private(value) if is_identifier else redact_text(value)
    if isinstance(value, list):
        value = value.copy()  # a `Paged` list stays one
        value[:] = [_walk(item, private, key) for item in value]
        return value
    if isinstance(value, dict):
        # A field error repeats the value under "value", beside the field's name.
        echoes_private = "field" in value and _plain(value["field"]) in private
        return {
            name: HIDDEN
            if item
            and not isinstance(item, Public)
            and (_plain(name) in private or (echoes_private and name == "value"))
            else _walk(item, private, name)
            for name, item in value.items()
        }
    return value
