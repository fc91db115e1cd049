"""The `WEBMCP` setting and its defaults."""

from functools import cache
from typing import Any

from django.conf import settings
from django.utils.module_loading import import_string

DEFAULTS: dict[str, Any] = {
    "RATE": 600,  # calls a minute from one visitor; 0 for no limit
    "CROWD": 100,  # a network may make this many times as many
    "MAX_BYTES": 32_768,
    "MAX_DEPTH": 6,
    "CONSENT_SECONDS": 300,
    "REPLAY_SECONDS": 120,  # how long a repeated call gets the outcome of the first
    "OUTCOME_SECONDS": 24 * 3600,  # the same for a remote call, whose person answers by a link
    "AUDIT_DAYS": 90,
    "ORIGIN_TRIAL_TOKEN": "",
    "OUTCOME_TOOL": "",  # the site's tool that reports `consent.late_outcome`, if it has one
    # Parameters and result keys whose values never leave the server or reach the audit log.
    "PRIVATE_KEYS": ("password", "street", "zipCode", "phone"),
    "PRIVATE_PATTERN": None,  # a compiled pattern of text that is hidden in the same places
    # Top-level packages whose tools have a page budget of their own, on top of the site's.
    "EXTRA_PACKAGES": (),
    # Dotted paths to functions of the request:
    "STATE": "",  # a string that changes when a browser's earlier consents no longer apply
    "REVISION": "",  # a value that changes when the live choices of public tools may have
    "HIDE": "",  # a function of a text argument, which takes out what no call may be given
    "CLOSED": "",  # a function of nothing: while it is true, browsers get only the private tools
    "AROUND": "",  # a function of the tool, which gives a context manager for each call of it
    "PROOF": "",  # a function of a `proof.Demand`, which raises where a click is not enough
}

_import = cache(import_string)


def option(name: str) -> Any:
    return getattr(settings, "WEBMCP", {}).get(name, DEFAULTS[name])


def hook(name: str, *arguments: Any) -> Any:
    path = option(name)
    return _import(path)(*arguments) if path else None
