"""Django's CSRF token, from one draw of random bytes.

`django.middleware.csrf.get_token` asks the system once for each of 32 characters, and a thread
gives way to the others each time. The token is the same in form and strength, and Django checks it.
"""

import secrets

from django.http import HttpRequest
from django.middleware.csrf import CSRF_ALLOWED_CHARS as ALPHABET
from django.middleware.csrf import CSRF_SECRET_LENGTH as LENGTH
from django.utils.functional import SimpleLazyObject

BASE = len(ALPHABET)


def _random_text() -> str:
    number, characters = secrets.randbelow(BASE**LENGTH), []
    for _ in range(LENGTH):
        number, digit = divmod(number, BASE)
        characters.append(ALPHABET[digit])
    return "".join(characters)


def send_cookie(request: HttpRequest) -> str:
    """Have the response set the browser's secret, which is new if it has none, and return it."""
    if "CSRF_COOKIE" not in request.META:
        request.META["CSRF_COOKIE"] = _random_text()
    request.META["CSRF_COOKIE_NEEDS_UPDATE"] = True
    return request.META["CSRF_COOKIE"]


def get_token(request: HttpRequest) -> str:
    """Return the secret under a new mask, so that no two pages hold the same token."""
    secret, mask = send_cookie(request), _random_text()
    sums = (ALPHABET.index(a) + ALPHABET.index(b) for a, b in zip(secret, mask, strict=True))
    return mask + "".join(ALPHABET[total % BASE] for total in sums)


def context(request: HttpRequest) -> dict[str, object]:
    """A context processor that gives `{% csrf_token %}` this token in place of Django's."""
    return {"csrf_token": SimpleLazyObject(lambda: get_token(request))}
