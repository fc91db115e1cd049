"""What one version of a page holds."""

import json
import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from catalog.pictures import StoredPicture

PICTURE_FIELDS = ("picture", "phone_picture", "phone_crop")
#: A paragraph that is one picture. Only its description needs translating.
LONE_PICTURE = re.compile(r"\s*!\[(?P<alt>[^\]]*)\]\([^)]*\)\s*")


class Point(NamedTuple):
    """A place on a picture, in percent from its left and top."""

    x: int = 50
    y: int = 50


class Pick(NamedTuple):
    """A chosen product or brand. In a look, a product may have a mark."""

    id: int
    mark: Point | None = None


@dataclass(frozen=True)
class Section:
    """One part of a page. Each kind uses the fields that its form has."""

    kind: str
    eyebrow: str = ""
    heading: str = ""
    text: str = ""
    link_label: str = ""
    link: str = ""
    layout: str = ""
    picture: StoredPicture | None = None
    alt: str = ""
    focus: Point = field(default_factory=Point)
    phone_picture: StoredPicture | None = None
    #: The part of `picture` around `focus`, for phones that have no picture of their own.
    phone_crop: StoredPicture | None = None
    source: str = ""
    count: int = 8
    picks: tuple[Pick, ...] = ()

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Section":
        read: dict[str, Any] = {n: StoredPicture(**stored[n]) for n in PICTURE_FIELDS if stored[n]}
        read["focus"] = Point(*stored["focus"])
        read["picks"] = tuple(Pick(pk, mark and Point(*mark)) for pk, mark in stored["picks"])
        return cls(**stored | read)


@dataclass(frozen=True)
class Content:
    title: str = ""
    slug: str = ""
    description: str = ""
    sections: tuple[Section, ...] = ()
    #: Those that stand in its texts.
    text_pictures: tuple[StoredPicture, ...] = ()

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Content":
        read: dict[str, Any] = {
            "sections": tuple(map(Section.from_json, stored["sections"])),
            "text_pictures": tuple(StoredPicture(**each) for each in stored["text_pictures"]),
        }
        return cls(**stored | read)

    def to_json(self) -> dict[str, Any]:
        """Return it as the database will hand it back, so that versions can be compared."""
        return json.loads(json.dumps(asdict(self)))

    def pictures(self) -> Iterator[StoredPicture]:
        yield from self.text_pictures
        for section in self.sections:
            yield from filter(None, (getattr(section, name) for name in PICTURE_FIELDS))

    def texts(self) -> Iterator[str]:
        """Yield all that can be translated, in reading order."""
        yield from (self.title, self.description)
        for section in self.sections:
            yield from (section.eyebrow, section.heading)
            for part in paragraphs(section.text):
                yield picture["alt"] if (picture := LONE_PICTURE.fullmatch(part)) else part
            yield from (section.link_label, section.alt)


def paragraphs(text: str) -> list[str]:
    """Cut a text at its blank lines. Each part has its own translation, which outlives the rest."""
    return [part for part in re.split(r"\n\s*\n", text) if part.strip()]
