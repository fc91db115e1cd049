"""An e-mail's HTML part, which is laid out from its text, so that each wording exists once."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from shop import languages
from shop.current import get_shop


class Piece(NamedTuple):
    title: str
    product_id: int | None
    color: str = ""


@dataclass(frozen=True)
class Layout:
    """What the sender knows of the text. Nothing else in it becomes a link or a table."""

    #: Becomes a button where it ends a line: "Your order: https://…" is labelled "Your order".
    link: str = ""
    #: The button's label where the link has a line to itself.
    button: str = ""
    #: Other addresses that become links.
    links: Sequence[str] = ()
    #: By link, the words that carry it in place of its own line, if the line above has them.
    labels: Mapping[str, str] = field(default_factory=dict)
    #: Each takes the place of its line "2 × title: amount", or else stands before the button.
    pieces: Sequence[Piece] = ()
    #: Each takes the place of its line "name: amount". The last is the sum.
    totals: Sequence[tuple[str, str]] = ()
    #: A line that is set large.
    code: str = ""
    language: str = field(default_factory=languages.active)


class TextRow(NamedTuple):
    before: str
    link: str = ""
    label: str = ""
    after: str = ""


class Block(NamedTuple):
    kind: str  # text, pieces, totals, code or button
    rows: list[Any]


def to_html(subject: str, body: str, layout: Layout) -> str:
    with languages.using(layout.language):
        context = {"shop": get_shop(), "subject": subject, "language": layout.language}
        return render_to_string("mail/layout.html", context | {"blocks": _blocks(body, layout)})


def _blocks(body: str, layout: Layout) -> list[Block]:
    blocks: list[Block] = []
    unlisted = [Piece(*piece) for piece in layout.pieces]
    for paragraph in re.split(r"\n\s*\n", body.replace("\r", "").strip()):
        start = len(blocks)
        for line in paragraph.split("\n"):
            kind, row = _read(line.strip(), layout, unlisted)
            if len(blocks) == start or blocks[-1].kind != kind:
                blocks.append(Block(kind, []))
            rows = blocks[-1].rows
            if kind == "text" and rows and (joined := _joined(rows[-1], row, layout)):
                rows[-1] = joined
            else:
                rows.append(row)
    if unlisted:
        place = next((n for n, block in enumerate(blocks) if block.kind == "button"), len(blocks))
        blocks.insert(place, Block("pieces", [{"piece": piece} for piece in unlisted]))
    return blocks


def _joined(above: TextRow, row: TextRow, layout: Layout) -> TextRow | None:
    """Return the row above with its label linked, if this one is only that label's link."""
    label = layout.labels.get(row.link)
    if not label or row.before or above.link or label not in above.before:
        return None
    before, label, after = above.before.rpartition(label)
    return TextRow(before, row.link, label, after)


def _read(line: str, layout: Layout, unlisted: list[Piece]) -> tuple[str, Any]:
    """Return what kind of row a line is, and the row. A piece that it lists leaves `unlisted`."""
    if layout.link and line.endswith(layout.link):
        label = line.removesuffix(layout.link).rstrip().removesuffix(":").rstrip()
        return "button", {"url": layout.link, "label": label or layout.button or _("Continue")}
    if layout.code and line == layout.code:
        return "code", line
    for number, (name, amount) in enumerate(layout.totals, start=1):
        if line == f"{name}: {amount}":
            return "totals", {
                "name": name,
                "amount": amount,
                "is_sum": number == len(layout.totals),
            }
    for piece in unlisted:
        if found := re.fullmatch(rf"(\d+) × {re.escape(piece.title)}(?:: (.+))?", line):
            unlisted.remove(piece)
            return "pieces", {"piece": piece, "quantity": found[1], "amount": found[2] or ""}
    link = next((each for each in layout.links if each and line.endswith(each)), "")
    return "text", TextRow(line.removesuffix(link), link)
