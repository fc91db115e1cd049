import secrets
from hashlib import sha256
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.db import models
from django.utils import timezone
from oauth2_provider.models import AbstractApplication

from agentia.accounts import staff_scopes
from agentia.agents.oauth.scopes import SCOPES
from shop.outbound import LOOPBACK


def digest(secret: str) -> str:
    """Return what is stored of a random secret, which needs no salt."""
    return sha256(secret.encode(errors="replace")).hexdigest()


def new_grant() -> str:
    return secrets.token_hex(16)


class Client(AbstractApplication):
    """An agent's software. It registered itself, or its id is the address of its description."""

    user = None  # nobody owns a client: a `Link` says who has allowed it what
    jwks_uri = models.URLField("address of its keys", max_length=500, blank=True)
    jwks = models.JSONField("public keys", default=dict, blank=True)
    kept_until = models.DateTimeField(
        db_index=True, help_text="After this it is forgotten, unless an account is linked to it."
    )

    @property
    def publisher(self) -> str:
        """The host that serves its description, if one does."""
        described = self.registration_source == self.RegistrationSource.CIMD
        return (urlsplit(self.client_id).hostname or "") if described else ""


class Link(models.Model):
    """What a person has allowed a client. Its tokens work only while this row exists."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="agent_links")
    client = models.ForeignKey(Client, models.CASCADE, related_name="links")
    name = models.CharField(max_length=60, help_text="What the client called itself.")
    host = models.CharField(max_length=255, help_text="The host that it was shown to come from.")
    profile = models.CharField(
        "UCP profile", max_length=500, blank=True, help_text="The first that called with its token."
    )
    scopes = models.JSONField(default=list)
    grant = models.CharField(
        max_length=32, unique=True, default=new_grant, help_text="Marks its calls in the log."
    )
    password_mark = models.CharField(max_length=64, help_text="Changes with her password.")
    linked_at = models.DateTimeField("linked", default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "client"], name="one_link_a_client")]

    def __str__(self) -> str:
        return self.agent

    @property
    def is_local(self) -> bool:
        return self.host in LOOPBACK

    @property
    def agent(self) -> str:
        """Its name in orders and reports. One that it chose itself cannot pass for a host."""
        return f"{self.name[:40]} (localhost)" if self.is_local else self.host

    def permissions(self) -> list[Any]:
        """Return its scopes in the words that she granted them by."""
        words = SCOPES | staff_scopes.SCOPES
        return [words[scope] for scope in words if scope in self.scopes]

    def is_current(self) -> bool:
        return self.user.is_active and self.password_mark == self.user.get_session_auth_hash()
