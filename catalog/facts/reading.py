"""All that is read out of one description."""

from functools import lru_cache

from catalog.facts import fabric, origin, wearing
from catalog.facts.text import sentences

READERS = {
    "fabric": fabric.read,
    "fit": wearing.fit,
    "care": wearing.care,
    "origin": origin.read,
    "size_system": wearing.size_system,
}


@lru_cache(maxsize=64)  # a piece's colourways follow one another, often with the same words
def read(description: str) -> dict[str, str]:
    """Return each fact by the name of its field, and "" for one that is not stated."""
    said = sentences(description)
    return {name: reader(said) for name, reader in READERS.items()}
