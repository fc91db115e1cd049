"""The merchant's own apps and theme. docs/extending.md describes both."""

from importlib.util import find_spec
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured

from agentia.settings.environment import ASSETS, DATA_DIR, env
from agentia.settings.messages import compile_theme


def _exists(app: str) -> bool:
    """Tell whether Python finds the module of an app, which may be named by its `AppConfig`."""
    module, _, last = app.rpartition(".")
    try:
        return find_spec(module if module and last[:1].isupper() else app) is not None
    except (ImportError, ValueError):
        return False


def _apps() -> list[str]:
    names = list(dict.fromkeys(filter(None, map(str.strip, env.list("AGENTIA_APPS", default=[])))))
    for name in names:
        if not _exists(name):
            raise ImproperlyConfigured(
                f"AGENTIA_APPS names {name!r}, which Python cannot find. Give the app's import "
                "name, and install it or put the folder that holds it on PYTHONPATH."
            )
    return names


def _theme_folders() -> dict[str, Path]:
    """Return whichever of `templates`, `static` and `locale` the theme has, by name."""
    if not (given := env.str("AGENTIA_THEME_DIR", "")):
        return {}
    theme = Path(given).expanduser().resolve()
    names = ("templates", "static", "locale")
    found = {name: theme / name for name in names if (theme / name).is_dir()}
    if not found:
        raise ImproperlyConfigured(
            "AGENTIA_THEME_DIR must be a folder that holds templates/ or static/ or locale/. "
            f"{theme} is not."
        )
    return found


EXTRA_APPS = _apps()
THEME_FOLDERS = _theme_folders()
if "locale" in THEME_FOLDERS:
    THEME_FOLDERS["locale"] = compile_theme(THEME_FOLDERS["locale"], DATA_DIR / "locale")


def asset_folders(name: str) -> list[Path]:
    """Return where to look for `templates`, `static` or `locale`: in the theme, then the shop."""
    return [folder for folder in (THEME_FOLDERS.get(name), ASSETS / name) if folder]
