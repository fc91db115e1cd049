"""Logs without personal details. Writing one never asks the database, which may be away."""

import logging
import re

from shop import gift_codes

GROUP = "[0-9A-Fa-f]{1,4}"
GROUPS = f"{GROUP}(?::{GROUP}){{0,6}}"
MASKS = [
    (gift_codes.PATTERN, "[gift card]"),
    # PostgreSQL quotes the row that it refused.
    (re.compile(r"^(DETAIL|CONTEXT):.*", re.MULTILINE), r"\1: [left out]"),
    (re.compile(r"[\w.+-]{1,64}(@|%40)[\w-]{1,63}(\.[\w-]{1,63})+"), "[e-mail]"),
    # IPv6: eight groups, or fewer around "::". A time has neither, and loopback is nobody's.
    (
        re.compile(rf"\b(?:{GROUP}(?::{GROUP}){{7}}|{GROUPS}::(?:{GROUPS})?)(?!\w)"),
        "[address]",
    ),
    (re.compile(r"\b(?!127\.)\d{1,3}(\.\d{1,3}){3}\b"), "[address]"),
]


class DiscreetFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        request = getattr(record, "request", None)
        if request and (match := getattr(request, "resolver_match", None)) and match.kwargs:
            # The path of a password reset or a guest's order is as good as a key.
            text = text.replace(request.path, f"/{match.route}")
        for pattern, mask in MASKS:
            text = pattern.sub(mask, text)
        return text
