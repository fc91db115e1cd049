"""One redaction for results, the audit log and whatever is sent to a model."""

import re
from typing import Any

from webmcp.conf import option

HIDDEN = "[hidden]"
EMAIL = re.compile(r"(?<![\w.+'-])([\w+'-])[\w.+'-]{0,63}@([\w-]{1,63}(?:\.[\w-]{1,63})+)")
CARD = re.compile(r"(?<![\w-])\d(?:[ .-]?\d){12,18}(?![\w-])")
IDENTIFIERS = ("Id", "Ids", "url")  # may be all digits, and must come back unchanged


def redact_text(text: str) -> str:
    if "@" in text:
        text = EMAIL.sub(r"\1***@\2", text)
    return CARD.sub(HIDDEN, text) if len(text) > 12 else text


def redact(value: Any) -> Any:
    return _walk(value, {_plain(key) for key in option("PRIVATE_KEYS")})


def _plain(key: Any) -> str:
    return str(key).replace("_", "").lower()


def _walk(value: Any, private: set[str], key: str = "") -> Any:
    if isinstance(value, str):
        return value if key.endswith(IDENTIFIERS) and "@" not in value else redact_text(value)
    if isinstance(value, list):
        value = value.copy()  # a `Paged` list stays one
        value[:] = [_walk(item, private, key) for item in value]
        return value
    if isinstance(value, dict):
        # A field error repeats the value under "value", beside the field's name.
        echoes_private = "field" in value and _plain(value["field"]) in private
        return {
            name: HIDDEN
            if item and (_plain(name) in private or (echoes_private and name == "value"))
            else _walk(item, private, name)
            for name, item in value.items()
        }
    return value
