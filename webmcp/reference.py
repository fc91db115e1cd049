"""The tool reference in Markdown, from the registry alone."""

from collections.abc import Iterator
from itertools import groupby

from django import forms

from webmcp import survey
from webmcp.forms import LiveChoiceField, OneOrMoreField
from webmcp.registry import SITE, Tool, anyone, tools
from webmcp.schema import description_of, field_schema, is_money

INTRODUCTION = """\
# Tool reference

`python manage.py tool_reference > docs/tools.md` writes this page from the tools' own forms.
A parameter marked * is required. Live choices are read from the database at the time of a call.
An amount is a number, or a string such as "93.34"."""
RANGES = (
    ("minimum", "maximum", ""),
    ("minLength", "maxLength", " characters"),
    ("minItems", "maxItems", " items"),
)


def _values(field: forms.Field) -> Iterator[str]:
    live = isinstance(getattr(field, "item", field), LiveChoiceField | forms.ModelChoiceField)
    schema = field_schema(field, enums=isinstance(field, forms.ChoiceField) and not live)
    items = schema.get("items", {})
    kind = "amount" if is_money(field) else schema.get("format") or schema["type"]
    one = "string or " if isinstance(field, OneOrMoreField) else ""
    yield f"{one}array of {items['type']}s" if items else kind
    if live:
        yield "live choices"
    if choices := schema.get("enum") or items.get("enum"):
        yield ", ".join(f"`{choice}`" for choice in choices)
    for low, high, unit in RANGES:
        ends = [
            f"{word} {schema[k]}" for word, k in (("from", low), ("up to", high)) if k in schema
        ]
        if ends:
            yield " ".join(ends) + unit


def _traits(item: Tool) -> str:
    traits = {
        "Read-only": item.read_only,
        "Needs consent": item.needs_consent("browser"),
        "Returns untrusted text": item.untrusted,
        "Staff only": item.private,
        "Only in the browser": item.needs_page,
        f"A token needs the scope `{item.scope}`": bool(item.scope),
        "Offered only when the visitor may call it": item.available is not anyone
        and not item.private,
    }
    return " ".join(f"{text}." for text, holds in traits.items() if holds)


def _section(item: Tool) -> Iterator[str]:
    yield f"### `{item.name}`"
    yield item.description
    if traits := _traits(item):
        yield f"*{traits}*"
    rows = [
        (f"`{path}`{'*' * field.required}", "; ".join(_values(field)), description_of(field))
        for path, field in survey.parameters(item.form)
    ]
    if rows:
        table = [("Parameter", "Values", "Meaning"), ("---",) * 3, *rows]
        cells = ([cell.replace("|", r"\|") for cell in row] for row in table)
        yield "\n".join(f"| {' | '.join(row)} |" for row in cells)


def reference() -> str:
    blocks = [INTRODUCTION]
    ordered = sorted(tools.values(), key=lambda t: (t.group != SITE, t.private, t.group, t.name))
    for group, items in groupby(ordered, lambda item: item.group):
        blocks.append("## On every page" if group == SITE else f"## On the {group} page")
        blocks += (block for item in items for block in _section(item))
    return "\n\n".join(blocks)
