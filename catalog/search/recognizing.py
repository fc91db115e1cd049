"""Gives each unit of a phrase its sense: a brand, a word of the vocabulary, or just a word."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from decimal import Decimal
from functools import cache

from pyroaring import BitMap

from catalog import meaning, normalize, shelf
from catalog.search import mending, synonyms
from catalog.search.mending import is_in_catalogue
from catalog.search.units import TOPICS, Unit, joined, lexicon, tokenize
from catalog.search.words import stem
from catalog.shelf.index import Index
from catalog.vocabulary.entries import Entry, load
from catalog.vocabulary.lexicon import MAX_PHRASE_WORDS, Sense
from shop import languages

#: With so many words of filler a phrase is talk, in which not every word describes the piece.
MIN_FILLERS_IN_TALK = 3
OCCASION_LINKS = ("for", "to", "in", "at", "on", "during")

Words = tuple[str, ...]


def recognize(index: Index, phrase: str, *, additions: bool = True) -> list[Unit]:
    """Return a phrase's units. Without `additions`, synonyms are not used nor words joined."""
    tokens = list(tokenize(phrase))
    if additions:
        tokens = list(_rewritten(tokens))
    units = list(_grouped(index, tokens, additions=additions))
    if unknown := {unit.start for unit in units if _is_unknown(index, unit)}:
        is_talk = sum(unit.may_be("filler") for unit in units) >= MIN_FILLERS_IN_TALK
        tokens = list(_mended_all(index, tokens, unknown, is_talk=is_talk))
        tokens = list(_rewritten(tokens)) if additions else tokens
        units = list(_grouped(index, tokens, additions=additions))
    _choose_senses(index, units)
    _read_occasions(index, units)
    return units


@cache
def _needs_by_word() -> dict[str, Entry]:
    return {word: need for need in load("needs").values() for word in need["en"]}


def _read_occasions(index: Index, units: list[Unit]) -> None:
    """Read the unknown word of "a coat for Alaska" or "what to wear to a recital" as an occasion.

    It is the need that the model finds nearest. Failing that, clothes are still what is asked for.
    """
    asking = next((u for u in units if u.topic == "kinds" or u.role == "something"), None)
    after = units[units.index(asking) + 1 :] if asking else []
    link = next((n for n, unit in enumerate(after) if unit.text in OCCASION_LINKS), len(after))
    unread = [unit for unit in after[link:] if unit.topic == "word" and unit.text.isalpha()]
    for unit in unread:
        is_own = unit.alike or is_in_catalogue(index, unit.text, ("name", "about"))
        if not is_own and (word := meaning.closest(unit.text, _needs_by_word())):
            unit.sense = Sense(_needs_by_word()[word], "en")
    wearing = next((u for u in units if u.role and u.text.split()[-1] == "wear"), None)
    if unread and wearing and not any(unit.topic in ("kinds", "needs") for unit in units):
        wearing.sense = Sense(load("kinds")["clothing"], "en")


def _run(tokens: list[Unit], start: int, *, through: Words = ()) -> list[int]:
    """Return the places of the words from `start` on, up to a sign. A hyphen parts nothing."""
    places: list[int] = []
    for place in range(start, len(tokens)):
        token = tokens[place]
        if not token.sign:
            places.append(place)
        elif not places or not (token.sign in through or _is_hyphen(tokens, place)):
            break
        if len(places) > MAX_PHRASE_WORDS:
            break
    return places


def _is_hyphen(tokens: list[Unit], place: int) -> bool:
    return tokens[place].sign == "dash" and tokens[place - 1].end == tokens[place].start


def _longest(known: dict, words: Words) -> int:
    return next((n for n in range(len(words), 0, -1) if words[:n] in known), 0)


def _rewritten(tokens: list[Unit]) -> Iterator[Unit]:
    """Put the merchant's meaning in the place of each phrase that has one."""
    meanings, position = synonyms.additions().meanings, 0
    while position < len(tokens):
        places = _run(tokens, position) if meanings and not tokens[position].used else []
        stems = tuple(stem(tokens[place].text) for place in places)
        if count := _longest(meanings, stems):
            for token in tokenize(meanings[stems[:count]]):
                token.start, token.end = tokens[position].start, tokens[places[count - 1]].end
                token.used = True  # so that it is not rewritten in its turn
                yield token
            position = places[count - 1] + 1
        else:
            yield tokens[position]
            position += 1


def _brands() -> dict[Words, tuple[str, ...]]:
    """Return the brands by their words. "Rundholz" also stands for "Rundholz Dip"."""

    def ask(index: Index) -> dict[Words, tuple[str, ...]]:
        names = defaultdict(list)
        for name in index.postings["brand"]:
            words = tuple(u.text for u in tokenize(name) if not u.sign and u.text != "and")
            names[words].append(name)
        lines: dict[Words, list[str]] = defaultdict(list)
        for words in filter(None, names):
            for count in (n for n in range(1, len(words) + 1) if words[:n] in names):
                lines[words[:count]] += names[words]
        return {words: tuple(sorted(found, key=len)) for words, found in lines.items()}

    return shelf.look_up("brands by words", ask)


def _brand_at(index: Index, tokens: list[Unit], position: int) -> tuple[int, tuple[str, ...]]:
    """Return the place after a brand's name that starts here, and its brands."""
    places = _run(tokens, position, through=("and", "comma", "min_after"))
    places = [place for place in places if tokens[place].text != "and" or place == position]
    words = tuple(tokens[place].text for place in places)
    if not (count := _longest(brands := _brands(), words)):
        return 0, ()
    before = tokens[position - 1].text if position else ""
    is_plain = len(tokens) == count or before in ("by", "from", "brand")
    if (
        not is_plain
        and count == 1
        and (lexicon().at(words[:1], 0) or index.get("name", stem(words[0])))
    ):
        return 0, ()
    is_priced = any(t.sign == "currency" or t.text in ("between", "from") for t in tokens)
    if is_priced and all(tokens[place].number is not None for place in places[:count]):
        return 0, ()
    return places[count - 1] + 1, brands[words[:count]]


def _grouped(index: Index, tokens: list[Unit], *, additions: bool) -> Iterator[Unit]:
    """Join tokens into the longest phrases that are known."""
    alike, position = synonyms.additions().alike if additions else {}, 0
    while position < len(tokens):
        token, places = tokens[position], _run(tokens, position)
        words = tuple(tokens[place].text for place in places)
        span = lexicon().at(words, 0) if token.number is None else None
        stems = tuple(map(stem, words)) if alike else ()
        known, added = span.end if span else 0, _longest(alike, stems)
        may_join = additions and not known and not added and len(words) > 1
        if may_join and _are_one_word(index, *words[:2]):
            position = places[1] + 1
            yield Unit(
                token.start, tokens[places[1]].end, "".join(words[:2]), alike=(" ".join(words[:2]),)
            )
            continue
        end = places[max(known, added, 1) - 1] + 1 if places else position + 1
        brand_end, brands = _brand_at(index, tokens, position) if places else (0, ())
        unit = joined(tokens[position : max(end, brand_end)])
        if brand_end >= end:
            unit.brands = brands
        elif end == position + 1 and not (known or added):
            unit = Unit(
                token.start, token.end, token.text, token.number, token.sign, alike=token.alike
            )
        else:
            unit.senses = span.senses if span and known >= added else ()
            unit.alike = alike[stems[:added]] if added >= known else token.alike
        yield unit
        position = max(end, brand_end)


def _are_one_word(index: Index, first: str, second: str) -> bool:
    word = first + second
    if stem(word) == stem(first):  # "harbour red" is not "harboured"
        return False
    return word.isalpha() and len(second) > 2 and is_in_catalogue(index, word, ("name", "about"))


def _is_unknown(index: Index, unit: Unit) -> bool:
    if unit.sign or unit.senses or unit.brands or unit.alike or not unit.text.isalpha():
        return False
    is_size = normalize.is_size(unit.text) or normalize.size_system(unit.text)
    return not is_size and (
        not is_in_catalogue(index, unit.text) or mending.is_stray(index, unit.text)
    )


def _mended_all(
    index: Index, tokens: list[Unit], unknown: set[int], *, is_talk: bool
) -> Iterator[Unit]:
    for token in tokens:
        word = token.text
        if token.start not in unknown or not _is_unknown(index, token):
            yield token
        elif is_in_catalogue(index, word):
            meant = mending.corrected(index, word) or word
            yield Unit(token.start, token.end, meant, alike=(f'"{word}"',))
        elif token is tokens[-1] and not is_talk and (longer := mending.completions(index, word)):
            yield Unit(token.start, token.end, longer[0], alike=tuple(longer[1:8]))
        else:
            *first, last = _mended(index, word, is_talk=is_talk, is_alone=len(tokens) < 3)
            cut = token.end - len(last) if first else token.start
            yield from (Unit(token.start, cut, part) for part in first)
            yield Unit(cut, token.end, last)


def _mended(index: Index, word: str, *, is_talk: bool, is_alone: bool) -> list[str]:
    """Talk is full of right words that no shop uses, so there only a plain slip is corrected."""
    meant = mending.corrected(index, word, is_alone=is_alone)
    if meant and is_talk and not (mending.is_basic(meant) and mending.is_close(word, meant)):
        meant = None
    parts = None if meant and len(word) < 8 else mending.split(index, word)
    return parts or ([meant] if meant else mending.loosely_split(index, word)) or [word]


def _is_idle(index: Index, sense: Sense) -> bool:
    """Return whether a sense is a doubtful word for a kind that the shop does not have."""
    return sense.weak and sense.entry.topic == "kinds" and not index.get("kind", sense.entry.key)


def _language(index: Index, units: list[Unit]) -> str:
    """Return the language that explains the most units. "Robe noire" is French, "silk robe" not."""
    votes: Counter[str] = Counter()
    for unit in units:
        senses = [sense for sense in unit.senses if not _is_idle(index, sense)] or unit.senses
        own = {sense.language for sense in senses}
        votes.update(dict.fromkeys(own, 2))
        if "en" not in own and unit.text.isalpha() and is_in_catalogue(index, unit.text):
            is_alone = sum(bool(each.senses) for each in units) == 1
            is_guess = is_alone and all(sense.inflected for sense in senses)
            votes["en"] += 3 if is_guess else 1 if own else 2
    return max([languages.active(), "en", *votes], key=votes.__getitem__)


def _candidates(index: Index, unit: Unit, language: str) -> list[Sense]:
    senses = [sense for sense in unit.senses if sense.language == language]
    senses = senses or [sense for sense in unit.senses if sense.language == "en"]
    if not senses and not (language == "en" and is_in_catalogue(index, unit.text)):
        senses = list(unit.senses)
    return sorted(
        senses,
        key=lambda s: (s.inflected, s.weak, TOPICS.index(s.entry.topic), s.entry.key == "filler"),
    )


def _choose_senses(index: Index, units: list[Unit]) -> None:
    language = _language(index, units)
    choices = [_candidates(index, unit, language) for unit in units]
    # "Red wine" is a drink, but a colour beside a garment.
    named = [senses[0].entry for senses in choices if senses and senses[0].entry.topic == "kinds"]
    has_garment = any(not kind.fields.get("by_word") for kind in named)
    has_kind = False
    for unit, senses in zip(units, choices, strict=True):
        others = [
            s for s in senses if s.entry.topic != "kinds" and s.inflected == senses[0].inflected
        ]
        # In "collana girocollo" the second word is no necklace again.
        gives_way = has_kind or (has_garment and senses and senses[0].entry.fields.get("by_word"))
        unit.sense = others[0] if gives_way and others else next(iter(senses), None)
        has_kind = has_kind or unit.topic == "kinds"
        if unit.entry and unit.topic == "numbers":
            unit.number = Decimal(unit.entry.key)
    _allow_for_a_name(index, [unit for unit in units if not unit.role])


def _allow_for_a_name(index: Index, units: list[Unit]) -> None:
    """Foreign words may be a piece's name, such as "Marinière L’Été", and not describe it."""
    own = ("en", languages.main())
    if not units or any(unit.sense and unit.sense.language in own for unit in units):
        return
    holders = (index.get("name", stem(unit.text)) for unit in units)
    if not BitMap.intersection(index.everything, *holders):
        return
    if any(unit.topic == "needs" for unit in units):
        for unit in units:
            unit.sense = None
    elif len(units) == 1 and units[0].topic == "kinds":
        units[0].alike += (f'"{units[0].text}"',)
