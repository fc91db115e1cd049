"""Extract the marked strings into each language's .po file, and compile it: `make messages`."""

import io
from collections.abc import Iterator
from pathlib import Path

import django
from babel.messages import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from babel.messages.pofile import write_po
from django.conf import settings
from django.utils.translation.template import templatize

from agentia.settings.messages import compiled, forms_of, read_catalog

ROOT = Path(__file__).resolve().parent.parent
#: Each folder of catalogues, and where its strings are. `webmcp` can be installed alone.
SOURCES = {
    "locale": ["agentia", "cart", "catalog", "orders", "shop", "templates"],
    "webmcp/locale": ["webmcp"],
}
KEYWORDS = DEFAULT_KEYWORDS | {
    f"{name}_lazy": DEFAULT_KEYWORDS[name]
    for name in ("gettext", "ngettext", "pgettext", "npgettext")
}
KEYWORDS["gettext_noop"] = None
HEADER = """\
# Agentia's words for shoppers, in {language}.
# The translations are a language model's. No native speaker has checked them."""


def languages() -> list[str]:
    return [code for code, _ in settings.LANGUAGES if code != settings.LANGUAGE_CODE]


def catalog_path(folder: str, language: str) -> Path:
    return ROOT / folder / language / "LC_MESSAGES" / "django.po"


def _python_sources(folder: str) -> Iterator[tuple[Path, str]]:
    """Yield each file that may hold messages, with a template's tags as gettext calls."""
    for path in sorted(path for name in SOURCES[folder] for path in (ROOT / name).rglob("*.*")):
        parts = path.relative_to(ROOT).parts
        if path.suffix == ".py" and "gettext" in (text := path.read_text(encoding="utf-8")):
            yield path, text
        elif "templates" in parts and "admin" not in parts and path.suffix in (".html", ".txt"):
            lines = templatize(path.read_text(encoding="utf-8"), origin=str(path)).splitlines()
            yield path, "\n".join(map(str.strip, lines))


def extracted(folder: str) -> Catalog:
    """Return the strings that are marked in the source of a folder's catalogues."""
    found = Catalog()
    for path, code in _python_sources(folder):
        calls = extract(
            "python", io.BytesIO(code.encode()), KEYWORDS, ["Translators:"], strip_comment_tags=True
        )
        for _, text, comments, context in calls:
            place = (path.relative_to(ROOT).as_posix(), 0)
            found.add(text, locations=[place], auto_comments=comments, context=context)
    return found


def updated(path: Path, strings: Catalog) -> Catalog:
    """Return a language's catalogue with these strings, and the translations that it had."""
    catalog = read_catalog(path) if path.exists() else Catalog(path.parents[1].name, fuzzy=False)
    catalog.update(strings, no_fuzzy_matching=True, update_creation_date=False)
    assert catalog.locale is not None
    catalog.header_comment = HEADER.format(language=catalog.locale.english_name)
    catalog.project, catalog.version = "Agentia", ""
    catalog.last_translator = catalog.language_team = "A language model"
    catalog.msgid_bugs_address = ""
    return catalog


def save(path: Path, catalog: Catalog) -> None:
    """Write a .po file, and beside it the .mo file that Django reads."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        write_po(file, catalog, width=100, include_lineno=False, ignore_obsolete=True)
    path.with_suffix(".mo").write_bytes(compiled(read_catalog(path)))


def main() -> None:
    for folder in SOURCES:
        strings = extracted(folder)
        for language in languages():
            path = catalog_path(folder, language)
            save(path, catalog := updated(path, strings))
            missing = sum(not all(forms_of(message.string)) for message in catalog)
            print(f"{path.relative_to(ROOT)}: {len(catalog)} strings, {missing} to translate")


if __name__ == "__main__":
    django.setup()
    main()
