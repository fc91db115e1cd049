"""Words that neither the vocabulary nor the catalogue knows: joined, unfinished or mistyped."""

from collections import defaultdict
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from catalog import meaning, shelf
from catalog.search import synonyms
from catalog.search.postings import WORD_FIELDS
from catalog.search.units import TOPICS, lexicon
from catalog.search.words import stem
from catalog.shelf.index import Index
from catalog.vocabulary.lexicon import Sense

MIN_PART = 3
MAX_COMPOUND = 40
LINKS = ("", "s", "n", "en", "e")  # between the parts of a German compound
KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
SOUND_ALIKE = ("aeiouy", "ckq", "csz")


def is_in_catalogue(index: Index, word: str, fields: tuple[str, ...] = WORD_FIELDS) -> bool:
    term = stem(word)
    return any(term in index.postings[field] for field in fields)


def _senses(word: str) -> tuple[Sense, ...]:
    span = lexicon().at([word], 0)
    return span.senses if span else ()


def _is_meaningful(word: str) -> bool:
    return any(sense.entry.key != "filler" for sense in _senses(word))


def split(index: Index, word: str) -> list[str] | None:
    """Return the parts of "Lederjacke" or "blackdress". The last is the longest that is known."""
    for front, back in _halves(word):
        if not _is_meaningful(back):
            continue
        for first in (front.removesuffix(link) for link in LINKS if front.endswith(link)):
            if len(first) >= MIN_PART and _is_meaningful(first):
                return [first, back]
        if len(back) > MIN_PART and any(sense.entry.topic == "kinds" for sense in _senses(back)):
            if parts := split(index, front):
                return [*parts, back]
            if len(front) > MIN_PART and is_in_catalogue(index, front, ("name", "about")):
                return [front, back]
    return None


def _halves(word: str) -> list[tuple[str, str]]:
    cuts = range(MIN_PART, len(word) - MIN_PART + 1) if len(word) <= MAX_COMPOUND else ()
    return [(word[:cut], word[cut:]) for cut in cuts]


def loosely_split(index: Index, word: str) -> list[str] | None:
    """Return two words of a name that were typed as one, or any word and a German kind after it."""
    for halves in _halves(word):
        if min(map(len, halves)) > MIN_PART:
            kinds = {s.language for s in _senses(halves[1]) if s.entry.topic == "kinds"}
            if kinds == {"de"} or index.get("name", stem(halves[0])).intersect(
                index.get("name", stem(halves[1]))
            ):
                return list(halves)
    return None


@cache
def _vocabulary() -> dict[str, dict[str, tuple[bool, int]]]:
    """Return the vocabulary's words by first letter, each with how unlikely it is to be meant."""
    by_letter: dict[str, dict[str, tuple[bool, int]]] = defaultdict(dict)
    for word, senses in lexicon().senses.items():
        odds = ((sense.language != "en", TOPICS.index(sense.entry.topic)) for sense in senses)
        by_letter[word[0]][word] = min(odds)
    return dict(by_letter)


def _shop_words(letter: str) -> list[str]:
    def ask(index: Index) -> dict[str, list[str]]:
        by_letter = defaultdict(list)
        for term in {
            *index.postings["name"],
            *index.postings["about"],
            *synonyms.additions().words,
        }:
            if term.isalpha():
                by_letter[term[0]].append(term)
        return {first: sorted(terms) for first, terms in by_letter.items()}

    return shelf.look_up("words by letter", ask).get(letter, [])


def completions(index: Index, start: str) -> list[str]:
    """Return the words that the last word of a phrase may be the start of, the likeliest first."""
    own = [term for term in _shop_words(start[0]) if term.startswith(start)]
    known = _vocabulary().get(start[0], {})
    listed = [word for word in known if word.startswith(start) and known[word] < (False, 3)]
    sold = [word for word in listed if is_in_catalogue(index, word, ("name", "about"))]

    def rarity(word: str) -> tuple[int, int]:
        return -len(index.get("name", stem(word)) | index.get("about", stem(word))), len(word)

    return sorted(sold, key=rarity)[:1] or sorted(own, key=rarity)


def _is_slip(typed: str, meant: str) -> bool:
    """A short word is a letter away from many. So its wrong letter must be an easy one to type."""
    differing = [pair for pair in zip(typed, meant, strict=False) if pair[0] != pair[1]]
    if len(typed) != len(meant) or len(typed) > 5 or len(differing) != 1:
        return True
    one, other = differing[0]
    if any(one in group and other in group for group in SOUND_ALIKE):
        return True
    return any(one + other in row or other + one in row for row in KEYBOARD)


def is_basic(word: str) -> bool:
    """Return whether a word names a kind, a colour or a material."""
    return any(sense.entry.topic in TOPICS[:3] for sense in _senses(word))


def _is_descriptive(word: str) -> bool:
    return any(sense.entry.topic in ("colors", "materials") for sense in _senses(word))


def is_close(word: str, meant: str) -> bool:
    return min(OSA.distance(word, meant), OSA.distance(word.removesuffix("s"), meant)) <= 1


def is_stray(index: Index, word: str) -> bool:
    """Return whether a word is in a piece or two, and more likely a slip there as well."""
    term = stem(word)
    if index.get("name", term) or len(index.get("about", term)) + len(index.get("text", term)) > 3:
        return False
    meant = corrected(index, word)
    return bool(meant and is_basic(meant) and is_in_catalogue(index, meant, ("name", "about")))


def corrected(index: Index, word: str, *, is_alone: bool = False) -> str | None:
    """Return the word that a typo was meant to be. One that stands alone is no filler."""
    if len(word) < 4 or not word.isalpha():
        return None
    limit, known = 1 if len(word) < 8 else 2, _vocabulary().get(word[0], {})
    own, found = _shop_words(word[0]), []
    for typed, choices, ending in (
        (word, known.keys(), 0),
        (word, own, 0),
        (word.removesuffix("s"), known.keys(), 1),
        (stem(word), own, 1),
    ):
        if ending and (typed == word or len(typed) < (6 if choices is own else 4)):
            continue
        near = process.extract(typed, choices, scorer=OSA.distance, score_cutoff=limit, limit=8)
        for meant, distance, _ in near:
            foreign, topic = known.get(meant, (False, len(TOPICS) - 2))
            if meant in (word, stem(word)):
                continue
            if is_alone and _senses(meant) and not _is_meaningful(meant):
                continue
            if _is_slip(typed, meant) and not (foreign and len(word) < 6):
                unsold = not is_in_catalogue(index, meant)
                found.append((distance, foreign, unsold, ending, topic, -len(meant), meant))
    if found and meaning.is_word(word):  # "tires" are no ties, though "sued" may be suede
        found = [each for each in found if _is_descriptive(each[-1])]
    return min(found)[-1] if found else None
