"""Shopify's translation CSV: a row for each text and language, read and written.

Shopify names a product by an id that its product file does not hold. So a product is found by the
handle or the title among its own rows, and a short text by its wording.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import IO, Any, NamedTuple

from catalog import changes
from catalog.bulk.batches import batched
from catalog.models import Policy, PolicyTranslation, Product, ProductTranslation
from catalog.models.translations import OTHER_WORDING, phrase_key
from catalog.search.words import WORD, text_of
from catalog.services import phrases, policy_text
from catalog.transfer import paragraphs
from catalog.transfer.remarks import BadFile, Remark, quoted
from catalog.transfer.tables import Row, Table
from catalog.translations import phrases as phrases_in
from shop import languages
from webmcp.spreadsheets import Code

COLUMNS = {
    "type": ["Type"],
    "id": ["Identification"],
    "field": ["Field"],
    "locale": ["Locale"],
    "market": ["Market"],
    "status": ["Status"],
    "source": ["Default content"],
    "text": ["Translated content"],
}
BATCH = 500
OUTDATED = "outdated"  # in the Status column


class Kind(NamedTuple):
    """A kind of row that has translations of its own."""

    model: Any
    translation: Any
    owner: str  # the translation's foreign key
    title: str
    body: str


PRODUCTS = Kind(Product, ProductTranslation, "product", "name", "description")
POLICIES = Kind(Policy, PolicyTranslation, "policy", "title", "body")
KINDS = {"PRODUCT": PRODUCTS} | dict.fromkeys(
    ("PAGE", "ONLINE_STORE_PAGE", "SHOP_POLICY"), POLICIES
)
#: The type and field that each section of short texts is written with.
SHORT_TEXTS = {
    "Shop": ("SHOP", "text"),
    "Categories": ("COLLECTION", "title"),
    "Options": ("PRODUCT_OPTION_VALUE", "name"),
    "Details": ("METAFIELD", "value"),
    "Pages": ("PAGE_SECTION", "text"),
}
SHORT_TYPES = {kind for kind, _ in SHORT_TEXTS.values()}
SHORT_TYPES |= {"PRODUCT_VARIANT", "DELIVERY_METHOD_DEFINITION", "PAYMENT_GATEWAY"}


@dataclass
class Plan:
    """What a file says, and what cannot be used of it."""

    #: By kind, then by owner and language: the row for each field.
    own: dict[Kind, dict[tuple[int, str], dict[str, Row]]] = field(
        default_factory=lambda: {kind: defaultdict(dict) for kind in (PRODUCTS, POLICIES)}
    )
    #: The shop's short texts by `phrase_key`, and by their letters alone.
    known: dict[str, str] = field(default_factory=dict)
    by_letters: dict[str, str] = field(default_factory=dict)
    #: By language and source: how often each translation is given.
    short: dict[tuple[str, str], Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    skipped: Counter[str] = field(default_factory=Counter)
    outdated: Counter[Kind] = field(default_factory=Counter)
    remarks: list[Remark] = field(default_factory=list)
    problems: list[Remark] = field(default_factory=list)


def _letters(text: str) -> str:
    return "".join(WORD.findall(text_of(text).casefold()))


class _Finder:
    """Finds the product or policy that some rows are about."""

    def __init__(self, kind: Kind) -> None:
        self.kind = kind
        self.by_slug: dict[str, int] = {}
        self.by_text: dict[str, list[int]] = defaultdict(list)
        texts = [kind.title, *([kind.body] if kind is POLICIES else [])]
        for pk, slug, *own in kind.model.objects.values_list("pk", "slug", *texts).iterator():
            self.by_slug[slug.casefold()] = pk
            for text in own:
                self.by_text[_letters(text)].append(pk)

    def find(self, key: str, sources: dict[str, str]) -> int | None:
        """A product with another handle is another product, even if it has the same title."""
        pk = self.by_slug.get(sources.get("handle", key).casefold())
        if pk or ("handle" in sources and self.kind is PRODUCTS):
            return pk
        texts = filter(None, (_letters(sources.get(name, "")) for name in ("title", "body")))
        return next((found[0] for text in texts if len(found := self.by_text[text]) == 1), None)


def _name(text: str) -> str:
    return re.sub(r"\W+", "_", text).upper().removesuffix("S")


def _field(row: Row) -> str:
    return row["field"].lower().removesuffix("_html")


def _language(row: Row) -> str:
    return re.split("[-_]", row["locale"].lower())[0]


def _is_usable(row: Row, plan: Plan) -> bool:
    language = _language(row)
    if not row["text"]:
        return False
    if not re.fullmatch("[a-z]{2,3}", language):
        plan.problems.append(Remark(row.number, "Locale", "Write a language's code, such as de."))
    elif language not in languages.NAMES:
        plan.skipped[f"in {row['locale'][:12]}, which the shop does not speak"] += 1
    elif language == languages.main():
        plan.skipped["in the shop's main language"] += 1
    elif row["market"]:
        plan.skipped["for one market only"] += 1
    else:
        return True
    return False


def _plan_short(row: Row, plan: Plan) -> bool:
    """Plan a row for the short texts that it translates, and tell whether there are any."""
    if source := plan.known.get(phrase_key(row["source"])):
        plan.short[_language(row), source][row["text"]] += 1
        return True
    found = False
    for given, text in (
        paragraphs.pairs(row["source"], row["text"]) if _field(row) == "body" else ()
    ):
        if text and (source := plan.by_letters.get(_letters(given))):
            found = True
            text = text if source.startswith("#") else text.removeprefix("# ")
            plan.short[_language(row), source][text] += 1
    return found


def _plan_own(finder: _Finder, key: str, rows: list[Row], plan: Plan) -> None:
    """Plan the rows of one product or policy."""
    kind, sources = finder.kind, {_field(row): row["source"] for row in rows if row["source"]}
    if len({row["source"] for row in rows if _field(row) == "handle"} - {""}) > 1:
        message = f"Several handles share {quoted(key)}. A spreadsheet may have rounded the ids."
        plan.problems.append(Remark(rows[0].number, "Identification", message))
        return
    names = {"title": kind.title, "body": kind.body}
    usable = [row for row in rows if _field(row) in names and _is_usable(row, plan)]
    if not usable:
        return
    if not (pk := finder.find(key, sources)):
        # It may be a content page, whose title and paragraphs are short texts.
        if kind is POLICIES and (placed := sum(_plan_short(row, plan) for row in usable)):
            plan.skipped += Counter(
                {"of pages that are worded otherwise here": len(usable) - placed}
            )
            return
        name = text_of(sources.get("handle") or sources.get("title") or sources.get("body") or key)
        what = "page or policy" if kind is POLICIES else kind.owner
        message = f"Left out: no one {what} of the shop's is {quoted(name)}."
        plan.remarks.append(Remark(usable[0].number, "", message))
        return
    for row in sorted(usable, key=lambda row: len(row["locale"])):  # "de" comes before "de-CH"
        name = names[_field(row)]
        first = plan.own[kind][pk, _language(row)].setdefault(name, row)
        limit = kind.translation._meta.get_field(name).max_length
        if first["locale"] == row["locale"] and first["text"] != row["text"]:
            message = f"Row {first.number} translates the same text otherwise."
            plan.problems.append(Remark(row.number, "Translated content", message))
        elif limit and len(row["text"]) > limit:
            message = f"A title has at most {limit} characters."
            plan.problems.append(Remark(row.number, "Translated content", message))


def _plan(table: Table) -> Plan:
    plan, groups = Plan(), defaultdict(list)
    for section in phrases.SECTIONS:
        plan.known |= phrases.sources(section)
    for section in ("Shop", "Pages"):
        plan.by_letters |= {_letters(text): text for text in phrases.sources(section).values()}
    for row in table:
        type_name, name = _name(row["type"]), _field(row)
        if type_name in KINDS and name in ("title", "body", "handle"):
            groups[KINDS[type_name], row["id"].lstrip("'")].append(row)
        elif not _is_usable(row, plan):
            continue
        elif type_name not in SHORT_TYPES and name != "product_type":
            plan.skipped[f"of {type_name[:40] or 'no type'} that the shop has no place for"] += 1
        elif not _plan_short(row, plan):
            plan.skipped["of short texts that the shop does not have"] += 1
    finders = {kind: _Finder(kind) for kind in plan.own}
    for (kind, key), rows in groups.items():
        if key:
            _plan_own(finders[kind], key, rows, plan)
        else:
            plan.problems += [Remark(row.number, "Identification", "It is empty.") for row in rows]
    return plan


def _take(kind: Kind, translation: Any, name: str, row: Row) -> None:
    """Give a translation a row's text, and note whether it translates what the shop says now."""
    text, source = row["text"], row["source"]
    if kind is POLICIES and name == kind.body:
        text, source = policy_text.from_html(text), policy_text.from_html(source)
    # Whoever revises an exported text seldom clears its status.
    unrevised = row["status"].lower() == OUTDATED and getattr(translation, name) in ("", text)
    of_another = source and _letters(source) != _letters(getattr(translation.original, name))
    if not (unrevised or of_another):
        translation.mark_current([name])
    elif getattr(translation, name) != text:
        setattr(translation, translation.DIGESTS[name], OTHER_WORDING)
    setattr(translation, name, text)


def _columns(kind: Kind) -> list[str]:
    return [*kind.translation.DIGESTS, *kind.translation.DIGESTS.values()]


def _changed(kind: Kind, wanted: Sequence[tuple[tuple[int, str], dict[str, Row]]]) -> list[Any]:
    """Return the translations that the rows would add or alter."""
    ids, found = {pk for (pk, _), _ in wanted}, []
    originals = kind.model.objects.only(kind.title, kind.body).in_bulk(ids)
    stored = kind.translation.objects.filter(**{f"{kind.owner}__in": ids})
    known = {(row[f"{kind.owner}_id"], row["language"]): row for row in stored.values()}
    for (pk, language), rows in wanted:
        if pk not in originals:  # deleted since the file was read
            continue
        old = {name: known.get((pk, language), {}).get(name, "") for name in _columns(kind)}
        new = kind.translation(language=language, **{kind.owner: originals[pk]}, **old)
        for name, row in rows.items():
            _take(kind, new, name, row)
        if any(getattr(new, name) != value for name, value in old.items()):
            found.append(new)
    return found


def _write(kind: Kind, plan: Plan, *, dry_run: bool) -> int:
    """Write in short transactions, so that no order waits. Return how many were changed."""
    total = 0
    for batch in batched(list(plan.own[kind].items()), BATCH):
        changed = _changed(kind, batch)
        total += len(changed)
        plan.outdated[kind] += sum(bool(translation.outdated) for translation in changed)
        if changed and not dry_run:
            with changes.changing():
                kind.translation.objects.bulk_create(
                    changed,
                    update_conflicts=True,
                    unique_fields=[kind.owner, "language"],
                    update_fields=_columns(kind),
                )
                products = {pk for (pk, _), _rows in batch} if kind is PRODUCTS else set()
                changes.touch(products, settings=kind is POLICIES)
    return total


def _notes(plan: Plan) -> Iterator[str]:
    yield from map(str, sorted(plan.remarks))
    for (language, source), texts in plan.short.items():
        if len(texts) > 1:
            taken = quoted(texts.most_common(1)[0][0])
            yield f"{quoted(source)} has several translations in {language}; {taken} is used."
    for what, number in plan.skipped.items():
        yield f"Left out {number:,} row{'s' * (number > 1)} {what}."
    for kind, number in (+plan.outdated).items():
        effect = "that are outdated, and show once you confirm them"
        yield f"{kind.owner.title()} translations {effect}: {number:,}."
    given = {language for own in plan.own.values() for _, language in own}
    for language in sorted((given | {code for code, _ in plan.short}) - set(languages.offered())):
        yield f"{languages.NAMES[language]} shows once it is turned on in the shop's settings."


def import_translations(file: IO[bytes], *, encoding: str = "", dry_run: bool = False) -> list[str]:
    """Import a file, or raise BadFile and change nothing. Return a report, its summary last.

    A row with no translation leaves the shop's as it is.
    """
    required = [name for name in COLUMNS if name not in ("market", "status")]
    table = Table(file, COLUMNS, required=required, encoding=encoding)
    plan = _plan(table)
    if plan.problems:
        raise BadFile(*plan.problems)
    products, policies = (_write(kind, plan, dry_run=dry_run) for kind in (PRODUCTS, POLICIES))
    short = {key: texts.most_common(1)[0][0] for key, texts in plan.short.items()}
    summary = (
        f"Translations {'that would change' if dry_run else 'changed'}: {products:,} of products, "
        f"{policies:,} of policies, {phrases.save(short, dry_run=dry_run):,} of short texts."
    )
    return [*table.notes(), *_notes(plan), summary]


def _own_rows(type_name: str, codes: Sequence[str]) -> Iterator[list[str]]:
    kind = KINDS[type_name]
    owners = kind.model.objects.order_by("pk").prefetch_related("translations")
    for owner in owners.iterator(BATCH):
        known = {translation.language: translation for translation in owner.translations.all()}
        for code in codes:
            for column, name in (("title", kind.title), ("body_html", kind.body)):
                source, text = getattr(owner, name), getattr(known.get(code), name, "")
                status = OUTDATED if text and name in known[code].outdated else ""
                if source or text:
                    yield [type_name, Code(owner.slug), column, code, "", status, source, text]


def translation_rows(codes: Sequence[str]) -> Iterable[list[str]]:
    """Yield the header, then every text of the shop with its translation, if it has one."""
    yield [names[0] for names in COLUMNS.values()]
    yield from _own_rows("PRODUCT", codes)
    yield from _own_rows("PAGE", codes)
    for section, (type_name, column) in SHORT_TEXTS.items():
        sources = phrases.sources(section)
        for code in codes:
            known = phrases_in(code)
            for key, source in sources.items():
                yield [type_name, "", column, code, "", "", source, known.get(key, "")]
