from collections.abc import Iterable
from hashlib import md5, sha256
from typing import Any, ClassVar

from django.conf import settings
from django.db import models
from django.db.models import F, Q, Value
from django.db.models.functions import MD5, Replace

from catalog.models.content import Policy
from catalog.models.products import Product

#: Browsers and spreadsheets change these without anyone meaning to.
SPACING = " \t\r\n"
#: In place of a digest, for a translation of a wording that the shop does not have.
OTHER_WORDING = "other"


def phrase_key(text: str) -> str:
    """Return what texts share that differ only in letter case and spacing."""
    return " ".join(text.casefold().split())


def phrase_digest(text: str) -> str:
    return sha256(phrase_key(text).encode()).hexdigest()


def wording_digest(text: str) -> str:
    """Return a digest of a text without its spacing. `_stored_digest` gives the same in SQL."""
    bare = text.translate(dict.fromkeys(map(ord, SPACING)))
    return md5(bare.encode(), usedforsecurity=False).hexdigest()


def is_made_from(digest: str, original: str) -> bool:
    """Tell whether a translation with that digest still translates this wording."""
    return not digest or digest == wording_digest(original)


def _stored_digest(column: str) -> MD5:
    text: Any = F(column)
    for space in SPACING:
        text = Replace(text, Value(space), output_field=models.TextField())
    return MD5(text, output_field=models.CharField())


class Translation(models.Model):
    language = models.CharField(max_length=2, choices=settings.LANGUAGES)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.get_language_display()


class RowTranslation(Translation):
    """A row's title and body in another language, with digests of what each was made from.

    An empty text falls back to the main language. An empty digest is never outdated.
    """

    #: The foreign key to the row, and the field that keeps each text's digest.
    OWNER: ClassVar[str]
    DIGESTS: ClassVar[dict[str, str]]

    title_digest = models.CharField(max_length=32, blank=True, editable=False)
    body_digest = models.CharField(max_length=32, blank=True, editable=False)

    class Meta:
        abstract = True

    @property
    def original(self) -> Any:
        return getattr(self, self.OWNER)

    @property
    def outdated(self) -> list[str]:
        """The texts whose original has changed since they were translated."""
        return [
            name
            for name, digest in self.DIGESTS.items()
            if getattr(self, name)
            and not is_made_from(getattr(self, digest), getattr(self.original, name))
        ]

    @classmethod
    def any_outdated(cls) -> Q:
        """Return `outdated` as a condition."""
        condition = Q()
        for name, digest in cls.DIGESTS.items():
            now = _stored_digest(f"{cls.OWNER}__{name}")
            condition |= ~(Q((name, "")) | Q((digest, "")) | Q((digest, now)))
        return condition

    def mark_current(self, names: Iterable[str]) -> None:
        """Note that these texts translate the original as it is now. This does not save."""
        for name in names:
            setattr(self, self.DIGESTS[name], wording_digest(getattr(self.original, name)))


class ProductTranslation(RowTranslation):
    OWNER, DIGESTS = "product", {"name": "title_digest", "description": "body_digest"}

    product = models.ForeignKey(Product, models.CASCADE, related_name="translations")
    name = models.CharField(max_length=255, blank=True)
    description = models.TextField(blank=True)

    class Meta:
        ordering = ["language"]
        unique_together = [("product", "language")]


class PolicyTranslation(RowTranslation):
    OWNER, DIGESTS = "policy", {"title": "title_digest", "body": "body_digest"}

    policy = models.ForeignKey(Policy, models.CASCADE, related_name="translations")
    title = models.CharField(max_length=120, blank=True)
    body = models.TextField(blank=True)

    class Meta:
        ordering = ["language"]
        unique_together = [("policy", "language")]


class Phrase(Translation):
    """A short text of the shop's in another language, wherever that text stands.

    It goes by the wording, so a text that staff change is not shown in its old translation.
    """

    source = models.TextField()
    digest = models.CharField(max_length=64, editable=False)  # of the source, which may be long
    text = models.TextField()

    class Meta:
        verbose_name = "translation"
        unique_together = [("digest", "language")]

    def __str__(self) -> str:
        return self.text
