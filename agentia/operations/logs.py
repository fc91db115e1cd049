"""Logs without personal details."""

import logging
import re

MASKS = [
    # PostgreSQL quotes the row that it refused.
    (re.compile(r"^(DETAIL|CONTEXT):.*", re.MULTILINE), r"\1: [left out]"),
    (re.compile(r"[\w.+-]{1,64}(@|%40)[\w-]{1,63}(\.[\w-]{1,63})+"), "[e-mail]"),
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
