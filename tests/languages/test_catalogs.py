"""The message catalogues: compiled, shipped, and open to a theme."""

import gettext
import io
import subprocess
import sys
import zipfile

import pytest
from babel.messages import Message

from agentia.settings.messages import compiled, fault_of, read_catalog
from scripts import messages
from tests.manual import ROOT

CATALOGS = [
    messages.catalog_path(folder, language)
    for folder in messages.SOURCES
    for language in messages.languages()
]
SHOW = """
import django; django.setup()
from django.utils import translation
for code in ("en", "it"):
    with translation.override(code):
        print(translation.gettext("Bag"), translation.gettext("Enter a number."))
"""


def entries(data):
    return gettext.GNUTranslations(io.BytesIO(data))._catalog | {"": ""}


@pytest.mark.parametrize("path", CATALOGS, ids=lambda path: str(path.relative_to(ROOT).parents[1]))
def test_a_compiled_catalogue_is_as_new_as_its_source(path):
    """If this fails, run `make messages`."""
    assert entries(path.with_suffix(".mo").read_bytes()) == entries(compiled(read_catalog(path)))
    assert "a language model's" in path.read_text()[:200]


def test_the_wheel_carries_the_compiled_catalogues(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target=wheel", f"-d={tmp_path}"]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        for path in CATALOGS:
            name = path.with_suffix(".mo").relative_to(ROOT).as_posix()
            packed = name if name.startswith("webmcp/") else f"agentia/assets/{name}"
            assert wheel.read(packed) == (ROOT / name).read_bytes()


def test_a_theme_replaces_words_with_no_gettext_programs(tmp_path):
    def start(**words):
        for code, word in words.items():
            path = tmp_path / "locale" / code / "LC_MESSAGES" / "django.po"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f'msgid "Bag"\nmsgstr "{word}"\n', encoding="utf-8")
        env = {
            "DJANGO_SETTINGS_MODULE": "agentia.settings",
            "AGENTIA_DATA_DIR": str(tmp_path / "data"),
            "AGENTIA_THEME_DIR": str(tmp_path),
            "PATH": "",
        }
        command = [sys.executable, "-X", "utf8", "-c", SHOW]
        return subprocess.run(command, cwd=ROOT, env=env, capture_output=True, encoding="utf-8")

    english, italian = start(en="Basket", it="Cestino più").stdout.splitlines()
    assert english == "Basket Enter a number."
    assert italian.startswith("Cestino più Inseri")
    assert "“Bag” needs exactly these placeholders: none" in start(it="%(n)s capi").stderr


@pytest.mark.parametrize(
    ("source", "translation", "is_sound"),
    [
        ("%(a)s of %(b)s", "%(b)s: %(a)s", True),
        ("%(a)s of %(b)s", "%(a)s", False),
        ("%(a)s%% off", "%(a)s % di sconto", False),
        ("Close", 'Chiudi "tutto"', False),
        ('<a href="%(url)s">Terms</a>', "<a>Condizioni</a>", False),
        (("One piece", "%(n)s pieces"), ("%(n)s pièce", "%(n)s pièces"), True),
    ],
)
def test_a_translation_that_would_break_its_page_is_a_fault(source, translation, is_sound):
    assert (not fault_of(Message(source, translation))) == is_sound
