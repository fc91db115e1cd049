"""Running a request once for its idempotency key, on any number of nodes."""

import json
from base64 import urlsafe_b64encode
from collections.abc import Callable
from datetime import timedelta
from typing import Any, NamedTuple

from cryptography.fernet import Fernet
from django.core.serializers.json import DjangoJSONEncoder
from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from agentia.agents.idempotency.models import UsedKey

KEPT = timedelta(hours=48)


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
    asked = _digest("request", request).hex()
    # Answers hold addresses and handles, which nobody can read without the key.
    cipher = Fernet(urlsafe_b64encode(_digest("cipher", owner, key)))
    with transaction.atomic():
        used, is_first = UsedKey.objects.get_or_create(
            digest=_digest("key", owner, key).hex(), defaults={"request": asked}
        )
        if not is_first:
            if used.request != asked:
                raise KeyReused
            return Answer(json.loads(cipher.decrypt(used.answer)), is_repeat=True)
        text = json.dumps(work(), cls=DjangoJSONEncoder)
        if keep(value := json.loads(text)):
            used.answer = cipher.encrypt(text.encode()).decode()
            used.save(update_fields=["answer"])
        else:
            used.delete()
    return Answer(value, is_repeat=False)


def prune() -> None:
    UsedKey.objects.filter(used_at__lt=timezone.now() - KEPT).delete()


def _digest(*parts: Any) -> bytes:
    text = json.dumps(parts, sort_keys=True, default=repr)
    return salted_hmac(__name__, text, algorithm="sha256").digest()
