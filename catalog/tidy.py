"""The shop's own spelling of sizes and colours, whatever spelling they came in."""

import re

LETTER_SIZES = ("XXXS", "XXS", "XS", "S", "M", "L", "XL", "XXL", "XXXL")
SIZE_WORDS = {"SMALL": "S", "MEDIUM": "M", "LARGE": "L", "EXTRA": "X"}
COLOR_FAMILIES = {
    "Black": "black noir onyx jet",
    "White": "white chalk ivory",
    "Grey": "grey gray charcoal slate",
    "Beige": "beige cream ecru sand camel",
    "Brown": "brown tan chocolate",
    "Red": "red burgundy crimson oxblood scarlet",
    "Pink": "pink rose blush",
    "Orange": "orange rust",
    "Yellow": "yellow mustard",
    "Green": "green olive sage emerald",
    "Blue": "blue navy indigo cobalt",
    "Purple": "purple violet lilac",
}
_FAMILY_OF = {word: name for name, words in COLOR_FAMILIES.items() for word in words.split()}


def size_label(text: str) -> str:
    """ "Extra Large" and "x-large" are both "XL"."""
    letters = "".join(SIZE_WORDS.get(word, word) for word in re.split(r"[\s-]+", text.upper()))
    return letters if letters in LETTER_SIZES else text.strip()


def size_order(label: str) -> tuple[int, float, str]:
    if label in LETTER_SIZES:
        return 0, LETTER_SIZES.index(label), label
    number = re.search(r"\d+(\.\d+)?", label)
    return (1, float(number[0]), label) if number else (2, 0, label)


def color_family(name: str) -> str:
    words = re.findall(r"[a-z]+", name.lower())
    return next((_FAMILY_OF[word] for word in words if word in _FAMILY_OF), "")
