"""A form for each kind of section, and the editor that holds a page's."""

import re
from typing import Any

from anyascii import anyascii
from django import forms
from django.http import QueryDict
from django.utils.text import slugify

from agentia.storefront.pages import choosing, editing, text
from agentia.storefront.pages.content import Content, Section
from agentia.storefront.pages.fields import LinkField, PicksField, PointField, TextField, TextInput
from agentia.storefront.pages.models import Page
from catalog.models import Collection
from catalog.pictures import PictureFormField, StoredPicture

MAX_SECTIONS = 40
MAX_TEXT = 20_000
#: A section as the editor lists it: what its fields' names start with, and its kind.
ENTRY = re.compile(r"(?P<prefix>s[0-9]{1,15}):(?P<kind>[a-z_]+)")
TEXT_HELP = "Leave a blank line between paragraphs."
UNKNOWN_PICTURE = "“{}” is no picture of this page. Upload it with the Picture button."


def _line(label: str, length: int, help_text: str = "") -> forms.CharField:
    return forms.CharField(label=label, max_length=length, required=False, help_text=help_text)


def _layout(label: str, **choices: str) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=list(choices.items()), required=False)


class SectionForm(forms.Form):
    kind = title = about = ""
    template_name = "admin/pages/fields.html"
    use_required_attribute = False
    #: Set by the editor on a stored section that has nothing to show.
    is_hidden_from_shoppers = False
    field_order = [
        *("picture", "alt", "phone_picture", "source", "count", "picks"),
        *("eyebrow", "heading", "text", "link_label", "link", "layout"),
    ]

    def section(self) -> Section:
        return Section(self.kind, **self.cleaned_data)

    def summary(self) -> str:
        """Return what tells it from other sections of its kind while it is folded."""
        said = (self[name].value() for name in ("heading", "text") if name in self.fields)
        return next(filter(None, said), "")[:80]


class Headed(SectionForm):
    heading = _line("Heading", 120)


class Worded(Headed):
    eyebrow = _line("Small line above the heading", 60)
    text = TextField(
        max_length=MAX_TEXT, required=False, widget=TextInput({"rows": 8}), help_text=TEXT_HELP
    )
    link_label = _line("Button", 60, "Such as: Shop the collection.")
    link = LinkField(label="Button leads to", help_text="Choose from the list, or type an address.")

    def clean(self) -> None:
        label, link = self.cleaned_data.get("link_label"), self.cleaned_data.get("link")
        if label and link == "":
            self.add_error("link", "Say where the button leads, or take its words away.")
        if link and label == "":
            self.add_error("link_label", "Give the button its words, or take its address away.")


class Pictured(SectionForm):
    picture = PictureFormField(required=False)
    alt = _line("What the picture shows", 200, "For shoppers who cannot see it.")


class HeroForm(Pictured, Worded):
    kind, title = "hero", "Large picture"
    about = "From edge to edge, with a heading and a button"

    picture = PictureFormField(
        required=False,
        help_text="Wide, and 2,000 pixels across if you can. Click what must stay in view: phones "
        "get the upright part around it. Without a picture, three of your pieces stand here.",
    )
    focus = PointField(required=False)
    phone_picture = PictureFormField(
        label="Picture for phones",
        required=False,
        help_text="Upright, 4 by 5, if you want another than the part that you chose above.",
    )
    text = TextField(max_length=400, required=False, widget=forms.Textarea({"rows": 2}))
    layout = _layout(
        "The words stand",
        light="On the picture, in white",
        dark="On the picture, in black",
        below="Under the picture",
    )


class CollectionForm(Headed):
    kind, title, about = "collection", "Collection", "Its first pieces, always up to date"

    source = forms.ChoiceField(
        label="Pieces from",
        help_text="Featured pieces are all shown, with those that a campaign places first.",
    )
    count = forms.TypedChoiceField(
        label="How many",
        choices=[(n, n) for n in range(4, choosing.MAX_PIECES + 1, choosing.ROW_LENGTH)],
        coerce=int,
        initial=8,
    )
    heading = _line("Heading", 120, "Empty for the collection’s own name.")


class PiecesForm(Headed):
    kind, title, about = "pieces", "Chosen pieces", "Picked one by one, in your order"

    picks = PicksField("products", limit=choosing.MAX_PIECES, label="Pieces")


class PictureTextForm(Pictured, Worded):
    kind, title, about = "picture_text", "Picture with text", "Side by side, for a story"

    layout = _layout("The picture stands", left="On the left", right="On the right")


class LookForm(Pictured, Headed):
    kind, title, about = "look", "Shoppable look", "A picture with a mark on each piece"

    picks = PicksField(
        "products",
        limit=8,
        marks=True,
        label="Pieces in the picture",
        help_text="Add a piece, then click it in the picture. Arrow keys move a mark too.",
    )


class DesignersForm(Headed):
    kind, title, about = "designers", "Designers", "Their names or pictures, linked to their pages"

    picks = PicksField(
        "designers",
        limit=choosing.MAX_PIECES,
        label="Designers",
        help_text="Leave it empty for those with the most pieces.",
    )
    layout = _layout("Show", names="Names", pictures="Pictures")


class TextForm(Worded):
    kind, title, about = "text", "Text", "With headings, lists, links and pictures"

    layout = _layout("Alignment", left="Left", centred="Centred")


class CategoriesForm(Headed):
    kind, title, about = "categories", "Categories", "Your largest, each with one of its pieces"


class ServicesForm(SectionForm):
    kind, title, about = "services", "Services", "Fittings and size advice, once they are set up"


KINDS: dict[str, type[SectionForm]] = {
    form.kind: form
    for form in (
        *(HeroForm, CollectionForm, PiecesForm, PictureTextForm, LookForm),
        *(DesignersForm, TextForm, CategoriesForm, ServicesForm),
    )
}


class PageForm(forms.Form):
    template_name = "admin/pages/fields.html"

    title = forms.CharField(max_length=120)
    slug = _line("Address", 120, "What follows /pages/. Empty to make it from the title.")
    description = _line(
        "Description for search engines", 240, "Empty for the page’s first paragraph."
    )
    revision = forms.IntegerField(widget=forms.HiddenInput)

    def __init__(self, data: QueryDict | None, *, is_home: bool, **options: Any) -> None:
        super().__init__(data, **options)
        if is_home:
            del self.fields["slug"]
            self.fields["title"] = _line("Title in the browser", 120, "Empty for your headline.")
            self.fields["description"].help_text = "Empty for your shop’s introduction."

    def clean_slug(self) -> str:
        typed = self.cleaned_data["slug"].strip("/").rpartition("/")[2]
        words = typed or self.cleaned_data.get("title", "page")
        if not (slug := slugify(anyascii(words))[:120]):
            raise forms.ValidationError("Give an address of letters or digits, such as about-us.")
        return slug


class Editor:
    """A page's own form and one for each section, in the order in which they stand or were sent."""

    def __init__(self, page: Page, data: QueryDict | None = None, files: Any = None) -> None:
        content = editing.latest(page)
        self.sources = _sources()
        initial = {**vars(content), "revision": page.revision}
        self.form = PageForm(data, is_home=page.is_home, initial=initial)
        if data is None:
            self.pictures = list(content.text_pictures)
            self.sections = [
                self.section_form(section.kind, f"s{n}", initial=vars(section))
                for n, section in enumerate(content.sections)
            ]
        else:
            tokens = dict.fromkeys(data.getlist("text_pictures"))
            self.pictures = list(filter(None, map(StoredPicture.from_token, tokens)))
            entries = filter(None, map(ENTRY.fullmatch, data.getlist("sections")))
            kinds = {entry["prefix"]: entry["kind"] for entry in entries if entry["kind"] in KINDS}
            self.sections = [
                self.section_form(kind, prefix, data=data, files=files)
                for prefix, kind in kinds.items()
            ]

    def section_form(self, kind: str, prefix: str, **options: Any) -> SectionForm:
        form = KINDS[kind](prefix=prefix, **options)
        if isinstance(source := form.fields.get("source"), forms.ChoiceField):
            chosen = str(form["source"].value())
            gone = chosen.isascii() and chosen.isdecimal() and len(chosen) < 10
            deleted = {chosen: "A collection that was deleted"} if gone else {}
            source.choices = list((deleted | self.sources).items())
        return form

    def blanks(self) -> list[SectionForm]:
        """Return an empty form of each kind, which the page copies to add a section."""
        return [self.section_form(kind, "__prefix__") for kind in KINDS]

    def is_valid(self) -> bool:
        known = {picture.name for picture in self.pictures}
        for form in self.sections:
            form.is_valid()
            for name in sorted(text.references(form.cleaned_data.get("text", "")) - known):
                form.add_error("text", UNKNOWN_PICTURE.format(name[:80]))
        if len(self.sections) > MAX_SECTIONS:
            self.form.add_error(None, f"A page has up to {MAX_SECTIONS} sections.")
        return not self.has_errors()

    def has_errors(self) -> bool:
        return any(form.errors for form in (self.form, *self.sections))

    def content(self) -> Content:
        sections = tuple(form.section() for form in self.sections)
        used = {name for section in sections for name in text.references(section.text)}
        own = {
            name: self.form.cleaned_data.get(name, "") for name in ("title", "slug", "description")
        }
        pictures = tuple(picture for picture in self.pictures if picture.name in used)
        return Content(**own, sections=sections, text_pictures=pictures)


def _sources() -> dict[str, str]:
    rows = Collection.objects.values_list("pk", "name", "published")
    own = {str(pk): name if is_up else f"{name} (not published)" for pk, name, is_up in rows}
    return {"featured": "Featured pieces", "newest": "New in", "reduced": "Sale", **own}
