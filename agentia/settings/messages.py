"""Checking and compiling message catalogues, with no gettext programs."""

import hashlib
import io
import re
import tempfile
from contextlib import suppress
from pathlib import Path

from babel.messages import Catalog, Message
from babel.messages.mofile import write_mo
from babel.messages.pofile import PoFileError, read_po
from django.core.exceptions import ImproperlyConfigured

CATALOGS = "*/LC_MESSAGES/django.po"
#: What a translation must repeat: %(name)s, {name} and HTML tags.
PLACEHOLDER = re.compile(r"%\(\w+\)[sd]|%[sd]\b|\{\w+\}|</?[a-z][^<>]*>")


def read_catalog(path: Path) -> Catalog:
    with path.open("rb") as file:
        return read_po(file, locale=path.parents[1].name, abort_invalid=True)


def compiled(catalog: Catalog) -> bytes:
    """Return the contents of a catalogue's .mo file."""
    file = io.BytesIO()
    write_mo(file, catalog)
    return file.getvalue()


def forms_of(text: str | tuple[str, ...] | list[str] | None) -> list[str]:
    """Return a message's one text, or its singular and plural."""
    return list(text) if isinstance(text, tuple | list) else [text or ""]


def fault_of(message: Message) -> str:
    """Return why a translation would break its page, or an empty string."""
    sources = forms_of(message.id)
    for number, text in enumerate(forms_of(message.string)):
        source = sources[min(number, len(sources) - 1)]
        allowed = [set(PLACEHOLDER.findall(form)) for form in (source, sources[-1])]
        if text and set(PLACEHOLDER.findall(text)) not in allowed:
            return f"needs exactly these placeholders: {' '.join(sorted(allowed[0])) or 'none'}"
        words, source_words = PLACEHOLDER.sub("", text), PLACEHOLDER.sub("", source)
        if "%(" in source and "%" in words.replace("%%", ""):
            return "needs %% for a percent sign"
        # Templates trust a translation as HTML, in attributes too.
        if set(words) & set('"<>') - set(source_words):
            return 'may not hold ", < or >. Use the language’s own quotation marks'
    return ""


def compile_theme(folder: Path, under: Path) -> Path:
    """Compile a theme's .po files, once for each version of them, and return where they are."""
    sources = sorted(folder.glob(CATALOGS))
    contents = [(path.relative_to(folder).as_posix(), path.read_bytes()) for path in sources]
    target = under / hashlib.sha256(repr(contents).encode()).hexdigest()[:16]
    if not target.is_dir():
        under.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=under) as scratch:
            (draft := Path(scratch) / "locale").mkdir()
            for source in sources:
                written = draft / source.relative_to(folder).with_suffix(".mo")
                written.parent.mkdir(parents=True)
                written.write_bytes(compiled(_checked(source)))
            with suppress(OSError):  # a process that started alongside was first
                draft.rename(target)
    return target


def _checked(path: Path) -> Catalog:
    try:
        catalog = read_catalog(path)
    except (PoFileError, ValueError) as error:
        raise ImproperlyConfigured(f"{path} cannot be read: {error}") from None
    for message in catalog:
        if message.id and (fault := fault_of(message)):
            raise ImproperlyConfigured(f"{path}: the text for “{forms_of(message.id)[0]}” {fault}.")
    return catalog
