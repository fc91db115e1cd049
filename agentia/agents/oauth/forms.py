import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.utils.translation import gettext_lazy

from shop.outbound import LOOPBACK

AUTH_METHODS = ("none", "private_key_jwt", "client_secret_basic", "client_secret_post")
MAX_REDIRECT_URIS = 20
MAX_NAME_LENGTH = 60
#: No user name, fragment or letter outside ASCII, by which one host could pass for another.
PLAIN_URL = re.compile(
    r"https?://([A-Za-z0-9.-]{1,253}|\[::1\])(:[1-9]\d{0,4})?([/?][\w.~:/?@!$&'()*+,;=%-]{0,500})?",
    re.ASCII,
)


def is_safe_redirect(url: Any) -> bool:
    """Tell whether a code may be sent there: by HTTPS, or to her own computer."""
    if not (isinstance(url, str) and (found := PLAIN_URL.fullmatch(url))):
        return False
    parts, port = urlsplit(url), int((found[2] or ":0")[1:])
    return port < 2**16 and (parts.scheme == "https" or parts.hostname in LOOPBACK)


class ListField(forms.Field):
    def to_python(self, value: Any) -> list[Any]:
        if not isinstance(value, list | None):
            raise forms.ValidationError("It must be an array.")
        return value or []


class ClientForm(forms.Form):
    """What a client says of itself, when it registers or in its metadata document.

    Clients also list grants and redirects that the shop does not use. Those are left out.
    """

    client_name = forms.CharField(required=False)
    redirect_uris = ListField()
    grant_types = ListField(required=False)
    token_endpoint_auth_method = forms.ChoiceField(choices=[(m, m) for m in AUTH_METHODS])
    token_endpoint_auth_methods_supported = ListField(required=False)
    jwks_uri = forms.RegexField(f"^{PLAIN_URL.pattern}$", required=False, max_length=500)
    jwks = forms.JSONField(required=False)

    def clean_client_name(self) -> str:
        words = " ".join(self.cleaned_data["client_name"].split())
        return "".join(filter(str.isprintable, words))[:MAX_NAME_LENGTH].strip()

    def clean_redirect_uris(self) -> list[str]:
        urls = list(filter(is_safe_redirect, self.cleaned_data["redirect_uris"]))
        if not 0 < len(urls) <= MAX_REDIRECT_URIS:
            raise forms.ValidationError(
                f"Give 1 to {MAX_REDIRECT_URIS} addresses with no fragment, each https or loopback."
            )
        return urls

    def clean_grant_types(self) -> list[str]:
        if "authorization_code" not in (self.cleaned_data["grant_types"] or ["authorization_code"]):
            raise forms.ValidationError("It must include authorization_code.")
        return ["authorization_code", "refresh_token"]

    def clean(self) -> None:
        data = self.cleaned_data
        signs = data.get("token_endpoint_auth_method") == "private_key_jwt"
        if signs and not (data.get("jwks_uri") or data.get("jwks")):
            self.add_error("jwks_uri", "private_key_jwt needs jwks_uri or jwks.")

    def problem(self) -> str:
        return " ".join(f"{name}: {errors[0]}" for name, errors in self.errors.items())


class ConsentForm(forms.Form):
    scopes = forms.MultipleChoiceField(
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": gettext_lazy("Tick at least one, or decline.")},
    )

    def __init__(self, *args: Any, offered: Mapping[str, Any], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["scopes"].choices = list(offered.items())  # type: ignore[attr-defined]
