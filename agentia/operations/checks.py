"""System checks that a merchant's own apps and theme fit in with the shop."""

from collections.abc import Iterator
from importlib import import_module
from typing import Any
from urllib.parse import urlsplit

from django.apps import apps
from django.conf import settings
from django.contrib.staticfiles import finders
from django.core.checks import CheckMessage, Error
from django.core.exceptions import SuspiciousFileOperation
from django.template import Engine, TemplateSyntaxError
from django.templatetags.static import StaticNode
from django.urls import URLResolver, get_resolver
from django.utils.module_loading import module_has_submodule

#: The modules that the shop finds by name, and the functions that it calls in each.
REQUIRED_FUNCTIONS = {
    "privacy": ("export", "erase"),
    "upkeep": ("run",),
    "reconciliation": ("discrepancies",),
}


def check_modules(**kwargs: Any) -> list[CheckMessage]:
    """Report a missing function at the start, and not when a shopper deletes her account."""
    return [
        Error(f"{app.name}.{module} has no function {function}().", id="agentia.E001")
        for app in apps.get_app_configs()
        for module, functions in REQUIRED_FUNCTIONS.items()
        if module_has_submodule(app.module, module)
        for function in functions
        if not hasattr(import_module(f"{app.name}.{module}"), function)
    ]


def check_url_names(**kwargs: Any) -> list[CheckMessage]:
    """Report a URL name that two apps use, since the links of both would lead to the later one."""
    owners: dict[str, str] = {}
    errors: list[CheckMessage] = []
    for included in get_resolver().url_patterns:
        if not isinstance(included, URLResolver) or included.namespace:
            continue
        module = getattr(included.urlconf_module, "__name__", "")
        for name in included.reverse_dict:
            if isinstance(name, str) and owners.setdefault(name, module) != module:
                message = f"{module} and {owners[name]} both have a URL named {name!r}."
                hint = f"Rename it, or set app_name in {module}."
                errors.append(Error(message, hint=hint, id="agentia.E002"))
    return errors


def check_theme(**kwargs: Any) -> list[CheckMessage]:
    """Report a template of the theme that would turn its pages into server errors."""
    if not (folder := settings.THEME_FOLDERS.get("templates")):
        return []
    return [
        Error(fault, obj=str(path), id="agentia.E003")
        for path in sorted(folder.rglob("[!.]*"))
        if path.suffix in (".html", ".txt")
        for fault in _template_faults(str(path.relative_to(folder)))
    ]


def _template_faults(name: str) -> Iterator[str]:
    try:
        nodes: Any = Engine.get_default().get_template(name).nodelist
    except TemplateSyntaxError as error:
        yield str(error)
    except UnicodeDecodeError:
        yield "Save this template as UTF-8."
    else:
        for node in nodes.get_nodes_by_type(StaticNode):
            file = node.path.var
            if isinstance(file, str) and not node.path.filters and not _is_static(file):
                yield f"There is no static file {file!r}."


def _is_static(address: str) -> bool:
    try:
        return bool(finders.find(urlsplit(address).path))
    except SuspiciousFileOperation:  # such as "/theme.css"
        return False
