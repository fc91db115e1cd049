"""The editor's own kinds of field."""

import re
from collections.abc import Iterable
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from agentia.storefront.pages import links, text
from agentia.storefront.pages.content import Pick, Point
from catalog import picture_files, shelf
from catalog.models import Product
from catalog.services import showcases
from catalog.shelf import Piece
from shop import money

POINT = r"(?P<x>100|[0-9]{1,2}),(?P<y>100|[0-9]{1,2})"
PICK = re.compile(rf"(?P<id>[0-9]{{1,9}})(?:@{POINT})?")
Choice = dict[str, Any]


class LinkField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        widget = forms.TextInput({"list": "addresses", "autocomplete": "off"})
        super().__init__(max_length=500, required=False, widget=widget, **options)

    def clean(self, value: Any) -> str:
        typed = super().clean(value)
        if typed and not links.completed(typed):
            raise ValidationError(f"Give {links.HELP}.")
        return links.completed(typed)


class TextInput(forms.Textarea):
    template_name = "admin/pages/text_input.html"

    def get_context(self, name: str, value: Any, attrs: Any) -> dict[str, Any]:
        return super().get_context(name, value, attrs) | {"accept": picture_files.ACCEPTED}


class TextField(forms.CharField):
    def clean(self, value: Any) -> str:
        typed = "\n".join(super().clean(value).splitlines())
        if bad := text.bad_links(typed):
            raise ValidationError(f"A link leads to “{bad[0]}”. Give {links.HELP}.")
        return typed


class PointField(forms.CharField):
    widget = forms.HiddenInput({"data-focus": True})

    def prepare_value(self, value: Any) -> Any:
        return f"{value.x},{value.y}" if isinstance(value, Point) else value

    def clean(self, value: Any) -> Point:
        found = re.fullmatch(POINT, value or "")
        return Point(int(found["x"]), int(found["y"])) if found else Point()


def piece_choice(piece: Piece) -> Choice:
    picture = next(iter(piece.pictures), None)
    copies = (picture and picture.renditions) or {}
    smallest = (
        picture._replace(name=copies[min(copies, key=int)]) if picture and copies else picture
    )
    about = [piece.brand, money.display(piece.cheapest.price), "" if piece.in_stock else "Sold out"]
    return {
        "id": piece.id,
        "name": piece.own_name,
        "about": " · ".join(filter(None, about)),
        "picture": smallest.url if smallest else "",
    }


def designer_choice(designer: showcases.Showcase) -> Choice:
    return {"id": designer.id, "name": designer.own_name, "about": "", "picture": ""}


def _describe(among: str, ids: list[int]) -> dict[int, Choice]:
    """Describe what was picked, including a product that shoppers cannot see just now."""
    if among == "designers":
        return {d.id: designer_choice(d) for d in showcases.designers().values() if d.id in ids}
    found = {piece.id: piece_choice(piece) for piece in shelf.current().pieces(ids)}
    for pk, name in Product.objects.filter(pk__in={*ids} - {*found}).values_list("pk", "name"):
        found[pk] = {"id": pk, "name": name, "about": "Not on sale, so not shown", "picture": ""}
    return found


def _picks(values: Iterable[str]) -> dict[int, Pick]:
    """Read values such as "12" and "12@40,65". One that is given twice counts once."""
    return {
        int(found["id"]): Pick(
            int(found["id"]), Point(int(found["x"]), int(found["y"])) if found["x"] else None
        )
        for found in filter(None, map(PICK.fullmatch, values))
    }


def _written(pick: Pick) -> str:
    return f"{pick.id}@{pick.mark.x},{pick.mark.y}" if pick.mark else str(pick.id)


class PicksInput(forms.Widget):
    """An ordered list, and a search that adds to it."""

    template_name = "admin/pages/picks_input.html"

    def __init__(self, among: str, *, marks: bool) -> None:
        super().__init__()
        self.among, self.marks = among, marks

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[Pick]:
        return list(_picks(data.getlist(name)).values())

    def get_context(self, name: str, value: Any, attrs: Any) -> dict[str, Any]:
        picks = value or ()
        known = _describe(self.among, [pick.id for pick in picks])
        chosen = [known[pick.id] | {"value": _written(pick)} for pick in picks if pick.id in known]
        own = {"chosen": chosen, "among": self.among, "marks": self.marks}
        return super().get_context(name, None, attrs) | own


class PicksField(forms.Field):
    def __init__(self, among: str, *, limit: int, marks: bool = False, **options: Any) -> None:
        super().__init__(required=False, widget=PicksInput(among, marks=marks), **options)
        self.limit = limit

    def clean(self, value: list[Pick]) -> tuple[Pick, ...]:
        if len(value) > self.limit:
            raise ValidationError(f"Choose up to {self.limit}. You have {len(value)}.")
        return tuple(value)
