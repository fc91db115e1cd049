"""The shop's own spelling of sizes, genders and categories, whatever they came in."""

import re
import unicodedata
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from catalog.handles import is_letter

LETTER_SIZES = ("XXXS", "XXS", "XS", "S", "M", "L", "XL", "XXL", "XXXL", "4XL", "5XL")
ONE_SIZE = "One size"
SIZE_WORDS = {"SMALL": "S", "MEDIUM": "M", "LARGE": "L", "EXTRA": "X", "PETITE": "P"}
SIZE_NAMES = {
    **dict.fromkeys(("ONESIZE", "OS", "O/S", "OSFA", "ONESIZEFITSALL", "TU", "UNICA"), ONE_SIZE),
    "2XS": "XXS",
    "3XS": "XXXS",
    "2XL": "XXL",
    "3XL": "XXXL",
    "XXXXL": "4XL",
    "SM": "S",
    "MED": "M",
    "MD": "M",
    "LG": "L",
}
SIZE_SYSTEMS = {
    "US": "US USA AMERICAN",
    "UK": "UK BRITISH",
    "EU": "EU EUR EURO EUROPEAN",
    "IT": "IT ITALIAN ITALY",
    "FR": "FR FRENCH FRANCE",
    "DE": "DE GERMAN GERMANY",
    "JP": "JP JAPANESE JAPAN",
    "AU": "AU AUS AUSTRALIAN",
}
GENDER_WORDS = {
    "Women": "women womens woman womans womenswear ladies lady female femme damen donna mujer",
    "Men": "men mens man mans menswear male homme herren uomo hombre",
    "": "unisex",
}
# A category, and the words in a name or a tag that put a piece in it.
GARMENTS = {
    "Dresses": "dress gown",
    "Coats & Jackets": "coat jacket blazer parka outerwear anorak",
    "Knitwear": "knitwear knit sweater cardigan pullover jumper",
    "T-Shirts": "tshirt tee",
    "Shirts": "shirt",
    "Tops": "top blouse camisole tank henley",
    "Jeans": "jean",
    "Pants": "pant trouser",
    "Skirts": "skirt",
    "Shoes": "shoe boot sandal sneaker footwear",
    "Bags": "bag backpack tote",
}
SAME_CATEGORY = {
    "knit": "knitwear",
    "trouser": "pant",
    "tee": "tshirt",
    "footwear": "shoe",
    "outerwear": "coatjacket",
    "jacketcoat": "coatjacket",
    "jewellery": "jewelry",
}


def _by_word(table: dict[str, str]) -> dict[str, str]:
    return {word: name for name, words in table.items() for word in words.split()}


_SYSTEM_OF = _by_word(SIZE_SYSTEMS)
_GENDER_OF, _GARMENT_OF = map(_by_word, (GENDER_WORDS, GARMENTS))
_GENDERED = re.compile(rf"(?:\bfor\s+)?\b(?:{'|'.join(_GENDER_OF)})(?:['’]s?)?(?!\w)", re.I)
_NUMBERED = re.compile(r"([A-Z]*)\s*(\d+(?:\.\d+)?)\s*([A-Z]*)")


def _words(text: str) -> list[str]:
    plain = re.sub(r"[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", text.casefold()))
    plain = re.sub(r"\bt(ee)?[\s-]shirt", "tshirt", plain)
    return "".join(c if is_letter(c) else " " for c in plain).split()


def _mended(word: str, known: dict[str, str], shortest: int) -> str:
    """Return what a word means, allowing a long one a slip of one letter."""
    if word in known or len(word) < shortest:
        return known.get(word, "")
    near = process.extractOne(word, list(known), scorer=OSA.distance, score_cutoff=1)
    return known[near[0]] if near else ""


def _letters(text: str) -> str:
    words = re.split(r"[\s-]+", re.sub(r"(SMALL|LARGE)", r" \1", text))
    letters = "".join(_mended(word, SIZE_WORDS, 6) or word for word in words)
    return SIZE_NAMES.get(letters, letters)


@lru_cache(maxsize=4096)
def size_label(text: str) -> str:
    """Return a size's usual label: "XL" for "Extra Large", "IT 41.5" for "Italian 41 1/2"."""
    text = " ".join(text.split())
    upper = re.sub(r"(?<=\d)(?: 1/2| ?½|,5)(?!\d)", ".5", text.upper().removeprefix("SIZE "))
    if (letters := _letters(upper)) in (*LETTER_SIZES, ONE_SIZE):
        return letters
    pair = [_letters(part) for part in upper.split("/")]
    if len(pair) == 2 and set(pair) <= {*LETTER_SIZES, "P"}:
        return "/".join(pair)
    if match := _NUMBERED.fullmatch(upper):
        system, number = match[1] + match[3], match[2].removesuffix(".0")
        if not system or system in _SYSTEM_OF:
            return f"{_SYSTEM_OF.get(system, '')} {number}".strip()
    return text


def size_system(word: str) -> str:
    """Return the country whose sizes a word names: "IT" for "Italian". Else ""."""
    return _SYSTEM_OF.get(word.upper(), "")


def size_order(label: str) -> tuple[int, str, float, str]:
    """Return a sort key: letters, plain numbers, each country's numbers, then the rest."""
    if letters := [LETTER_SIZES.index(part) for part in label.split("/") if part in LETTER_SIZES]:
        return 0, "", sum(letters) / len(letters), label
    if number := re.search(r"\d+(\.\d+)?", label):
        return 1, label[: number.start()], float(number[0]), label
    return 2, "", 0, label


def spanned(label: str) -> list[str]:
    """Return the sizes that a split size such as "M/L" covers."""
    return [part for part in label.split("/") if part in LETTER_SIZES and part != label]


def is_on_scale(label: str) -> bool:
    """Return whether `size_order` knows its place. It does not for "6M" and "2Y"."""
    return size_order(label)[0] == 0 or bool(re.fullmatch(r"([A-Z]{2} )?[\d.]+", label))


def is_size(text: str) -> bool:
    return size_label(text) in (*LETTER_SIZES, ONE_SIZE)


def titled(text: str) -> str:
    """Capitalise a name typed all in one case. Any other spelling is taken as meant."""
    text = " ".join(text.split())
    if not text.islower() and not (text.isupper() and len(text) > 3):
        return text
    return re.sub(r"(?<![\w'’])(?!(?:and|of)\b)\w", lambda first: first[0].upper(), text.lower())


def gender(text: str) -> str | None:
    """Return Women or Men, "" where the text says both or unisex, or None if it does not say."""
    said = {_GENDER_OF[word] for word in _words(text) if word in _GENDER_OF}
    return None if not said else said.pop() if len(said) == 1 else ""


def category_name(text: str) -> str:
    """Return the plain name: "Dresses" for "women's dresses" or "Clothing > Women > Dresses"."""
    steps = (_GENDERED.sub("", step).strip(" -–:/&,()") for step in reversed(text.split(">")))
    return titled(next((s for s in steps if s and not s.lower().startswith("uncategori")), ""))


def _singular(word: str) -> str:
    return re.sub(r"(?<=ss|sh|ch)es$|(?<!s)s$", "", re.sub(r"(?<=r)ies$", "y", word))


def name_key(name: str) -> str:
    """Return a key shared by names that differ only in case, accents, spacing or punctuation."""
    return "".join(word for word in _words(name) if word != "and") or name


def category_key(name: str) -> str:
    """Return a key shared by singular and plural too, and by two usual words for one thing."""
    key = "".join(_singular(word) for word in _words(name) if word != "and") or name
    return SAME_CATEGORY.get(key, key)


def garment(text: str) -> str:
    """Return the category that the last garment in a text belongs to."""
    found = (_GARMENT_OF.get(_singular(word)) for word in reversed(_words(text)))
    return next(filter(None, found), "")
