"""Products' slugs in any script.

Django's own slugs allow letters and digits alone. Hindi, Tamil and Thai write their vowels as
combining marks, and without them a word is misspelt or becomes another word.
"""

import re
import unicodedata
from collections.abc import Callable
from itertools import count
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db import models

from shop.folding import fold

MAX_LENGTH = 255
#: Marks that are no part of a word: loose Latin accents, and those that style a symbol.
DECORATIONS = re.compile("[\u0300-\u036f\u20d0-\u20ff\ufe00-\ufe0f]")
#: Normalising splits the Thai and Lao vowel "am" in two, which is not how anyone types it.
SPLIT_VOWELS = {"\u0e4d\u0e32": "\u0e33", "\u0ecd\u0eb2": "\u0eb3"}


def is_letter(character: str) -> bool:
    """Return whether a character is a letter, a digit or a vowel sign."""
    return character.isalnum() or (
        unicodedata.category(character)[0] == "M" and not DECORATIONS.match(character)
    )


def is_slug(text: str) -> bool:
    """Return whether the text can be a product's address as it stands."""
    return 0 < len(text) <= MAX_LENGTH and all(c in "-_" or is_letter(c) for c in text)


def slugify(text: str) -> str:
    """Return the text in lower case, with hyphens for its spaces and without its punctuation."""
    text = unicodedata.normalize("NFKC", text).lower()
    for parts, vowel in SPLIT_VOWELS.items():
        text = text.replace(parts, vowel)
    kept = "".join(c for c in text if c in "-_" or c.isspace() or is_letter(c))
    return re.sub(r"[-\s]+", "-", kept).strip("-_")


def slug_for_name(name: str, is_taken: Callable[[str], bool]) -> str:
    """Return a free slug without Latin accents: "Chloé" is chloe, or else chloe-2."""
    stem = slugify(re.sub(r"[/+&]", " ", fold(name)))[: MAX_LENGTH - 10] or "untitled"
    slugs = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(slug for slug in slugs if not is_taken(slug))


def without_marks(slug: str) -> str:
    """Return the slug as Django spells it, which is how a shop may have stored it."""
    return re.sub(r"-+", "-", re.sub(r"[^-\w]", "", unicodedata.normalize("NFKC", slug))).strip(
        "-_"
    )


def validate_slug(text: str) -> None:
    if not is_slug(text):
        raise ValidationError("Use only letters, digits, hyphens and underscores.", code="invalid")


class HandleField(models.SlugField):
    """A slug that may hold vowel signs."""

    default_validators = [validate_slug]

    def __init__(self, **kwargs: Any) -> None:
        kwargs["allow_unicode"] = False  # which would swap the validator
        super().__init__(**kwargs)
        self.allow_unicode = True

    def deconstruct(self) -> Any:
        """To the database, and so to migrations, it is Django's own field."""
        name, _, args, kwargs = super().deconstruct()
        return name, "django.db.models.SlugField", args, kwargs

    def formfield(self, **kwargs: Any) -> Any:
        return super().formfield(**{"form_class": _HandleFormField, **kwargs})


class NameHandleField(HandleField):
    """A slug that is made from its row's name when it is left empty."""

    def pre_save(self, model_instance: Any, add: bool) -> str:
        if not getattr(model_instance, self.attname):
            others = type(model_instance)._base_manager.exclude(pk=model_instance.pk)
            slug = slug_for_name(model_instance.name, lambda s: others.filter(slug=s).exists())
            setattr(model_instance, self.attname, slug)
        return getattr(model_instance, self.attname)


class _HandleFormField(forms.SlugField):
    default_validators = [validate_slug]

    def __init__(self, **kwargs: Any) -> None:
        kwargs["allow_unicode"] = False
        super().__init__(**kwargs)
        self.allow_unicode = True  # or the admin would fill it in with Latin letters alone
