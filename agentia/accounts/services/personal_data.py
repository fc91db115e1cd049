"""Handing over and erasing what the shop holds on a person.

An app takes part with a `privacy.py` that has `export(user) -> dict` and `erase(user)`,
and may have `warnings(user) -> list[str]`.
"""

from importlib import import_module
from types import ModuleType
from typing import Any

from axes.utils import reset as forget_attempts
from django.apps import apps
from django.db import transaction
from django.db.models import ProtectedError
from django.utils.module_loading import module_has_submodule
from django.utils.translation import gettext as _

from agentia.accounts.models import ErasedAddress, User
from webmcp.errors import Refusal


def _privacy_modules() -> list[ModuleType]:
    return [
        import_module(f"{config.name}.privacy")
        for config in apps.get_app_configs()
        if config.module and module_has_submodule(config.module, "privacy")
    ]


def export(*, user: User) -> dict[str, Any]:
    fields = ("email", "email_confirmed", "name", "language", "sizes", "joined_at", "last_login")
    data = {
        "account": {name: getattr(user, name) for name in fields},
        "sign_ins": list(user.sign_ins.values("started_at", "expires_at")),
    }
    for module in _privacy_modules():
        app = module.__name__.removesuffix(".privacy")
        for key, value in module.export(user).items():
            data[f"{app}.{key}" if key in data else key] = value  # no app hides another's part
    return data


def warnings(*, user: User) -> list[str]:
    """Return what else erasing the account would end, for the person to read first."""
    warning = (module for module in _privacy_modules() if hasattr(module, "warnings"))
    return [text for module in warning for text in module.warnings(user)]


def erase(*, user: User) -> None:
    """Delete the account and every app's data on it. If one app refuses, all of it stays."""
    if user.is_staff:
        raise Refusal("POLICY_BLOCKED", _("A staff account must be made an ordinary one first."))
    try:
        with transaction.atomic():
            for module in _privacy_modules():
                module.erase(user)
            forget_attempts(username=user.email)
            ErasedAddress.objects.get_or_create(digest=ErasedAddress.digest_of(user.email))
            User.objects.filter(pk=user.pk).delete()
    except ProtectedError:
        message = _("The shop's records name this account, so staff can only deactivate it.")
        raise Refusal("POLICY_BLOCKED", message) from None
