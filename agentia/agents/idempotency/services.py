"""Running a request once for its idempotency key, on any number of nodes."""

import json
from base64 import urlsafe_b64encode
from collections.abc import Callable
from datetime import timedelta
from typing import Any, NamedTuple

from cryptography.fernet import Fernet
from django.core.serializers.json import DjangoJSONEncoder
from django.db import connection, transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from agentia.agents.idempotency.models import UsedKey

KEPT = timedelta(hours=48)
CLAIM = (
    "INSERT INTO idempotency_usedkey (digest, request, answer, used_at) "
    "VALUES (%s, %s, '', %s) ON CONFLICT DO NOTHING"
)
ANSWER = "UPDATE idempotency_usedkey SET answer = %s WHERE digest = %s"


class KeyReused(Exception):
    """The key was first sent with another request."""


class Answer(NamedTuple):
    value: Any
    is_repeat: bool


def once(
    *,
    owner: str,
    key: str,
    request: Any,
    work: Callable[[], Any],
    keep: Callable[[Any], bool] = lambda value: True,
) -> Answer:
    """Return the JSON value that `work` gives, or gave when this owner first sent this key.

    `work` commits together with the key, so a crash leaves neither, and a second sender waits at
    the key's insert for the first. It must therefore make no network call. If it raises, or
    `keep` refuses its value, the key stays unused.
    """
    digest, asked = _digest("key", owner, key).hex(), _digest("request", request).hex()
    # Answers hold addresses and handles, which nobody can read without the key.
    cipher = Fernet(urlsafe_b64encode(_digest("cipher", owner, key)))
    with transaction.atomic():
        if not _claim(digest, asked):
            used = UsedKey.objects.get(digest=digest)
            if used.request != asked:
                raise KeyReused
            return Answer(json.loads(cipher.decrypt(used.answer)), is_repeat=True)
        text = json.dumps(work(), cls=DjangoJSONEncoder)
        if keep(value := json.loads(text)):
            with connection.cursor() as cursor:
                cursor.execute(ANSWER, [cipher.encrypt(text.encode()).decode(), digest])
        else:
            UsedKey.objects.filter(digest=digest).delete()
    return Answer(value, is_repeat=False)


def _claim(digest: str, asked: str) -> bool:
    """Store a key, and tell whether it is new. The ORM needs four statements for this."""
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    with connection.cursor() as cursor:
        cursor.execute(CLAIM, [digest, asked, now])
        return cursor.rowcount == 1


def prune() -> None:
    UsedKey.objects.filter(used_at__lt=timezone.now() - KEPT).delete()


def _digest(*parts: Any) -> bytes:
    text = json.dumps(parts, sort_keys=True, default=repr)
    return salted_hmac(__name__, text, algorithm="sha256").digest()
