"""What a gift card's code looks like, and how it is kept."""

import hashlib
import re
import secrets
import unicodedata

PREFIX = "GC"
ALPHABET = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"
GROUPS, GROUP_LENGTH = 4, 5  # of five bits each: a hundred bits
MIN_LENGTH, MAX_LENGTH = 8, 40  # of a code that another shop made
TAIL_LENGTH = 4
#: Imported codes can be short, so the digest is slow to try.
ROUNDS = 10_000

_GROUP = f"[2-9A-HJ-NP-Z]{{{GROUP_LENGTH}}}"
#: One of the shop's own codes, in any case and spacing, or as printed but without its prefix.
PATTERN = re.compile(
    rf"(?<![A-Za-z0-9])(?:(?i:{PREFIX}(?:[\W_]{{0,3}}{_GROUP}){{{GROUPS}}})"
    rf"|{_GROUP}(?:-{_GROUP}){{{GROUPS - 1}}})(?![A-Za-z0-9])"
)


def new() -> str:
    groups = ("".join(secrets.choice(ALPHABET) for _ in range(GROUP_LENGTH)) for _ in range(GROUPS))
    return "-".join([PREFIX, *groups])


def compact(code: str) -> str:
    """Return a code without the case, spaces and dashes that differ as people type it."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", code)).upper()


def digest(code: str) -> str:
    """Return what is stored of a code. It has no secret key, so a new one loses no card."""
    return hashlib.pbkdf2_hmac("sha256", compact(code).encode(), b"gift card", ROUNDS).hex()


def tail(code: str) -> str:
    return compact(code)[-TAIL_LENGTH:]
