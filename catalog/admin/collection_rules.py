"""A collection's rules, as staff type them."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from django.core.exceptions import ValidationError

from catalog import normalize, shelf
from catalog.models import Brand, Category, CollectionRule, Gender
from catalog.search.filters import values
from catalog.services.groupings import Finder
from catalog.shelf.index import Index
from catalog.vocabulary import colors, kinds, materials
from catalog.vocabulary.entries import load
from shop import markets, money, numbers
from shop.admin.base import LabelledForm, TableInline
from webmcp.forms import LiveChoiceField

Subject = CollectionRule.Subject
PRICES = (Subject.MIN_PRICE, Subject.MAX_PRICE)
WITHOUT_VALUE = (Subject.REDUCED, Subject.IN_STOCK, Subject.FEATURED)
MAX_SUGGESTED = 500
MAX_NEWEST = 100_000


def suggestions() -> dict[str, list[str]]:
    """Return the commonest values on sale for each rule that takes a name."""

    def ask(index: Index) -> dict[str, list[str]]:
        found = {}
        for subject in ("brand", "category", "kind", "tag", "color", "material"):
            counts = Counter({key: len(ids) for key, ids in index.postings[subject].items() if key})
            names = [name for name, _ in counts.most_common(MAX_SUGGESTED)]
            found[subject] = sorted(map(kinds.label, names) if subject == "kind" else names)
        return found | {"gender": Gender.values}

    return shelf.look_up("suggestions for rules", ask)


def _one_of(text: str, choices: Iterable[str], meant: str | None) -> str:
    """Return the choice that was typed or meant, or raise an error that names the nearest."""
    return LiveChoiceField(lambda: choices, respell=lambda _: meant or "").clean(text)


def _grouping(model: type[Brand | Category], text: str) -> Brand | Category:
    found = Finder(model).find(text)
    names = model.objects.values_list("name", flat=True)
    return model.objects.get(name=_one_of(text, names, found.name if found else ""))


def _value(subject: str, text: str) -> str:
    """Return what the index knows the typed value as."""
    match subject:
        case Subject.MIN_PRICE | Subject.MAX_PRICE:
            return str(money.AmountField(currency=markets.home().currency).clean(text))
        case Subject.NEWEST:
            return str(numbers.IntegerField(min_value=1, max_value=MAX_NEWEST).clean(text))
        case Subject.GENDER:
            return _one_of(text, Gender.values, normalize.gender(text))
        case Subject.COLOR:
            return _one_of(text, {*colors.FAMILIES, *values("color")}, colors.family(text))
        case Subject.MATERIAL:
            known = load("materials")
            meant = next((known[key].label() for key in materials.mentioned(text, "")), "")
            return _one_of(text, [entry.label() for entry in known.values()], meant)
        case Subject.KIND:
            keys = {kinds.label(key): key for key in load("kinds")}
            return keys[_one_of(text, keys, (key := kinds.named(text)) and kinds.label(key))]
    if "," in text:
        raise ValidationError("Give one tag, and add a rule for each of the others.")
    return text


def _as_typed(rule: CollectionRule) -> str:
    if rule.subject in PRICES:
        return money.plain(int(rule.value), markets.home().currency)
    if rule.subject == Subject.KIND and rule.value in load("kinds"):
        return kinds.label(rule.value)
    return str(rule.brand or rule.category or rule.value)


class RuleForm(LabelledForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            self.initial["value"] = _as_typed(self.instance)

    def clean(self) -> None:
        subject, text = self.cleaned_data.get("subject"), self.cleaned_data.get("value")
        if not subject or text is None:
            return
        rule = self.instance
        rule.brand = rule.category = None
        self.cleaned_data["value"] = ""
        try:
            if subject in WITHOUT_VALUE:
                if text.casefold() not in ("", "yes", "true"):
                    raise ValidationError("Leave this empty. For the opposite, tick “is not”.")
            elif not text:
                raise ValidationError("This rule needs a value.")
            elif subject in (Subject.BRAND, Subject.CATEGORY):
                setattr(rule, subject, _grouping(Brand if subject == "brand" else Category, text))
            else:
                self.cleaned_data["value"] = _value(subject, text)
        except ValidationError as error:
            self.add_error("value", error)


class RuleInline(TableInline):
    model, form = CollectionRule, RuleForm
    fields = ["subject", "negated", "value"]
    verbose_name_plural = "rules, which add pieces by themselves"
    extra = 1
