"""Fibres, leathers and cloths."""

from functools import cache

from catalog.vocabulary.entries import load, tokens
from catalog.vocabulary.lexicon import Lexicon, senses_of

#: Those that a label of composition may list.
FIBRES = tuple(key for key, entry in load("materials").items() if entry.fields.get("fibre"))


@cache
def _lexicon() -> Lexicon:
    return Lexicon(senses_of(load("materials").values()))


def mentioned(text: str, language: str = "") -> list[str]:
    """Return the materials that a text names, in one language or in any."""
    spans = _lexicon().scan(tokens(text))
    senses = ([s for s in span.senses if language in ("", s.language)] for span in spans)
    return list(dict.fromkeys(found[0].entry.key for found in senses if found))


def named(text: str) -> str:
    """Return the first material that a text names: "wool" for "lana vergine". Else ""."""
    return next(iter(mentioned(text)), "")


def label(key: str, language: str = "en") -> str:
    return load("materials")[key].label(language)
