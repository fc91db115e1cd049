"""Mail in text and HTML, queued in the database and retried until the mail server takes it."""

import hashlib
import json
import logging
from base64 import b64decode, b64encode, urlsafe_b64encode
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import asdict
from datetime import timedelta
from email.utils import formataddr, make_msgid
from smtplib import SMTPRecipientsRefused
from typing import Any
from urllib.parse import urljoin, urlsplit

import idna
from cryptography.fernet import Fernet
from django.conf import settings
from django.core.mail import EmailMultiAlternatives
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django_tasks import task

from shop import mail_layout
from shop.current import get_shop
from shop.mail_layout import Layout
from webmcp import limits

logger = logging.getLogger(__name__)

#: File name, content and media type.
Attachment = tuple[str, str | bytes, str]

# Seconds before each new try: quick for a hiccup, then hourly for three days.
RETRY_WAITS = (5, 30, 120, 600, 1800, *[3600] * 72)
# How many limited e-mails one mailbox gets, in how many seconds.
MAILBOX_LIMITS = ((10, 3600), (20, 24 * 3600))

_held: ContextVar[list[dict[str, Any]] | None] = ContextVar("held mail", default=None)


def absolute(path: str) -> str:
    return urljoin(settings.SITE_URL or settings.LOCAL_URL, path)


def ascii_address(address: str) -> str:
    """Return the address as mail servers take it. Django would turn straße into strasse."""
    local, at, domain = address.rpartition("@")
    with suppress(idna.IDNAError):  # the mail server then refuses it, and staff see why
        domain = idna.encode(domain, uts46=True).decode()
    return f"{local}{at}{domain}"


def readable_address(address: str) -> str:
    """Return the address as people write it: straße where a browser may put xn--strae-oqa."""
    local, at, domain = address.rpartition("@")
    if "xn--" in domain:
        with suppress(UnicodeError):
            domain = idna.decode(domain)
    return f"{local}{at}{domain}"


def spellings(address: str) -> set[str]:
    """Return the ways in which one address may be stored."""
    return {address, ascii_address(address), readable_address(address)}


def mailbox(address: str) -> str:
    """Return one spelling for all the addresses of a mailbox, such as me+1@ and Me@."""
    local, _, domain = ascii_address(address.strip()).lower().rpartition("@")
    local, domain = local.strip('"').partition("+")[0], domain.rstrip(".")
    if domain in ("gmail.com", "googlemail.com"):
        local, domain = local.replace(".", ""), "gmail.com"
    return f"{local}@{domain}"


def mailbox_digest(address: str) -> str:
    """Names a mailbox in counters and records that should not hold the address itself."""
    return hashlib.sha256(mailbox(address).encode()).hexdigest()


def send(
    *,
    to: str,
    subject: str,
    body: str,
    attachments: Iterable[Attachment] = (),
    layout: Layout | None = None,
    limited: bool = False,
    private: bool = False,
) -> bool:
    """Queue an e-mail in the open transaction, so that a rollback sends nothing.

    `limited` is for mail that anyone can cause by typing someone else's address. Past the
    mailbox's limits such mail is dropped, and this returns False. A `private` one, which is worth
    money to whoever reads it, is encrypted in the queue. The HTML part is made on delivery.
    """
    held = _held.get()
    if not to or (limited and held is None and _flooded(to)):
        return False
    files = [
        [name, b64encode(data.encode() if isinstance(data, str) else data).decode(), media_type]
        for name, data, media_type in attachments
    ]
    email = {
        "to": _line(to),
        "subject": _line(subject),
        "body": body.replace("\0", ""),
        "files": files,
        "layout": asdict(layout or Layout()),
        # The same on every try, so that a mailbox can drop a second copy.
        "id": make_msgid(domain=_domain()),
    }
    if held is None:
        deliver.enqueue(_encrypted(email) if private else email)
    else:
        held.append(email)
    return True


@contextmanager
def held_back() -> Iterator[list[dict[str, Any]]]:
    """Collect the mail that the block sends, for a preview, and queue none of it."""
    held: list[dict[str, Any]] = []
    token = _held.set(held)
    try:
        yield held
    finally:
        _held.reset(token)


def html_of(email: dict[str, Any]) -> str:
    return mail_layout.to_html(email["subject"], email["body"], Layout(**email["layout"]))


def _cipher() -> Fernet:
    return Fernet(urlsafe_b64encode(salted_hmac(__name__, "queue", algorithm="sha256").digest()))


def _encrypted(email: dict[str, Any]) -> dict[str, Any]:
    return {"encrypted": _cipher().encrypt(json.dumps(email).encode()).decode()}


def _decrypted(queued: dict[str, Any]) -> dict[str, Any]:
    return json.loads(_cipher().decrypt(queued["encrypted"])) if "encrypted" in queued else queued


def _flooded(address: str) -> bool:
    key = f"mail:{mailbox_digest(address)}"
    return any(limits.exceeded(key, limit=n, seconds=seconds) for n, seconds in MAILBOX_LIMITS)


@task(priority=50)
def deliver(email: dict[str, Any], tries: int = 0) -> None:
    try:
        _message(_decrypted(email)).send()
    except OSError as error:  # SMTP's own errors are among these
        if tries >= len(RETRY_WAITS) or _no_such_mailbox(error):
            raise
        wait = RETRY_WAITS[tries]
        logger.warning("Mail not sent (%s); next try in %d s", type(error).__name__, wait)
        later = timezone.now() + timedelta(seconds=wait)
        deliver.using(run_after=later).enqueue(email, tries + 1)


def _message(email: dict[str, Any]) -> EmailMultiAlternatives:
    shop = get_shop()
    sender = settings.MAIL_FROM or shop.email or f"shop@{_domain()}"
    return EmailMultiAlternatives(
        email["subject"],
        email["body"],
        formataddr((_line(shop.name), ascii_address(sender))),
        [ascii_address(email["to"])],
        reply_to=[ascii_address(shop.email)] if shop.email else None,
        # Mail that an earlier release queued has no layout.
        alternatives=[(html_of(email), "text/html")] if "layout" in email else None,
        headers={"Message-ID": email["id"]},
        attachments=[(name, b64decode(data), kind) for name, data, kind in email["files"]],
    )


def _no_such_mailbox(error: OSError) -> bool:
    return isinstance(error, SMTPRecipientsRefused) and all(
        code >= 500 for code, _ in error.recipients.values()
    )


def _domain() -> str:
    return urlsplit(settings.SITE_URL).hostname or "localhost"


def _line(text: str) -> str:
    return " ".join(text.replace("\0", "").split())
