"""Where the shop's rules differ from django-oauth-toolkit's own."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from oauth2_provider.models import RefreshToken
from oauth2_provider.oauth2_validators import OAuth2Validator
from oauthlib.common import Request
from oauthlib.oauth2 import InvalidGrantError

from agentia.agents.oauth import assertions, links
from agentia.agents.oauth.models import digest

#: A refresh token that comes again so soon is a client's retry, and not a thief's copy.
RETRY_WINDOW = timedelta(seconds=30)


class Validator(OAuth2Validator):
    def validate_scopes(self, *args: Any, **kwargs: Any) -> bool:
        """Accept any: clients add names such as `openid`, and the consent screen drops them."""
        return True

    def is_within_original_scope(self, asked: list[str], token: str, request: Request) -> bool:
        """Give a refresh what she granted of its scopes. Clients repeat all that they asked for."""
        granted = self.get_original_scopes(token, request).split()
        request.scopes = [scope for scope in granted if scope in asked]
        return bool(request.scopes)

    def client_authentication_required(self, request: Request, *args: Any, **kwargs: Any) -> bool:
        signed = hasattr(request, "client_assertion")
        return signed or super().client_authentication_required(request, *args, **kwargs)

    def authenticate_client(self, request: Request, *args: Any, **kwargs: Any) -> bool:
        if not hasattr(request, "client_assertion"):
            return super().authenticate_client(request, *args, **kwargs)
        if getattr(request, "client_assertion_type", "") != assertions.TYPE:
            return False
        audiences = request.headers[assertions.AUDIENCES].split()
        client = request.client = assertions.signer(request.client_assertion, audiences)
        return client is not None and request.client_id in (None, client.client_id)

    def _check_secret(self, provided_secret: str, stored_secret: str) -> bool:
        return constant_time_compare(provided_secret and digest(provided_secret), stored_secret)

    def save_authorization_code(self, client_id: str, code: Any, request: Request) -> None:
        super().save_authorization_code(client_id, code | {"code": digest(code["code"])}, request)

    def validate_refresh_token(self, token: str, client: Any, request: Request) -> bool:
        """Refuse a token that has just been replaced, but do not end its successor for that."""
        since = timezone.now() - RETRY_WINDOW
        stored = RefreshToken.objects.filter(token_checksum=digest(token))
        # The lock keeps a twin request from replacing the token between these two checks.
        with transaction.atomic():
            found = stored.filter(application=client).select_related("user").first()
            if not found or not links.lock(found.user, client):
                return False
            retried = stored.filter(revoked__gt=since).exists()
            return not retried and super().validate_refresh_token(token, client, request)

    @transaction.atomic
    def save_bearer_token(self, token: Any, request: Request, *args: Any, **kwargs: Any) -> None:
        """Spend the code or refresh token together with issuing the next, while the link holds."""
        spent = getattr(request, "refresh_token_instance", None)
        if not links.lock(request.user, request.client) or (
            spent and not RefreshToken.objects.filter(pk=spent.pk, revoked=None).exists()
        ):
            raise InvalidGrantError(request=request)
        super().save_bearer_token(token, request, *args, **kwargs)
        if not spent:
            super().invalidate_authorization_code(request.client_id, request.code, request)

    def invalidate_authorization_code(self, *args: Any, **kwargs: Any) -> None:
        """Do nothing, since `save_bearer_token` has spent the code."""
