"""A pseudo-language, which stands in for Italian. What it translates has no ASCII letter left."""

import re
import string
from functools import cache
from html.parser import HTMLParser

from babel.numbers import list_currencies
from django.apps import apps
from django.db import models
from django.utils.translation import trans_real

from agentia.settings.messages import forms_of
from cart.regions import regions_of
from catalog.vocabulary import entries as vocabulary
from scripts import messages
from shop import formats, languages

CODE = "it"
LETTERS = str.maketrans(
    string.ascii_letters, "āþćđēřĝĥīĵķĺŋńōṕǫŕśţūṽŵẋŷźĀÞĆĐĒŘĜĤĪĴĶĹŊŃŌṔǪŔŚŢŪṼŴẊŶŹ"
)
SYNTAX = re.compile(r"(%(?:\(\w+\))?[-.\d]*[a-z%]|\{\w*\}|<[^<>]+>|&\w+;)")
#: Attributes that people read or hear. Scripts take their words from `data-` ones.
SPOKEN = {"alt", "aria-label", "label", "placeholder", "title"}
#: Tables whose text the shop wrote, so that it would excuse the same words on a page.
NOT_DATA = {"admin", "auth", "contenttypes", "django_tasks_database", "lab", "stylist", "webmcp"}
#: The same in every language.
UNIVERSAL = re.compile(
    r"https?://\S+|\S*@\S+|\S+\.(?:txt|pdf|ics)\b|\b(?=[\w-]*\d)[\w-]+|\b[A-Z]{11,}\b"
    r"|\b[A-Z]{5}-[A-Z]{5}\b"  # one order number in eighteen has no digit
    r"|\b(?:[A-Z]{2}|E[DS]T|CES?T|UTC|X*[SML]|HH:MM|cm|kg|PDF|IBAN)\b"
)


def garbled(text):
    parts = SYNTAX.split(text)
    return "".join(part if n % 2 else part.translate(LETTERS) for n, part in enumerate(parts))


@cache
def _extracted():
    found = (message for folder in messages.SOURCES for message in messages.extracted(folder))
    return {
        f"{message.context}\x04{text}" if message.context else text
        for message in found
        for text in forms_of(message.id)
    }


class Pseudo(trans_real.DjangoTranslation):
    """Translates what `make messages` extracts, and what Django and its apps have in Italian."""

    def gettext(self, message):
        known = message in _extracted() or message in self._catalog
        return garbled(message.rpartition("\x04")[2]) if known else message

    def ngettext(self, singular, plural, number):
        text = singular if number == 1 else plural
        known = singular in _extracted() or (singular, 0) in self._catalog
        return garbled(text.rpartition("\x04")[2]) if known else text


class Page(HTMLParser):
    """The texts of some HTML that a shopper reads, and the shop's own addresses in it."""

    def __init__(self, html):
        super().__init__()
        self.texts, self.paths, self.is_code = [], [], False
        self.hidden_depth = 0  # a hidden box carries fields for agents
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attributes):
        given = {name: value or "" for name, value in attributes}
        self.is_code = tag in ("script", "style", "code")
        if tag == "div" and (self.hidden_depth or "hidden" in given):
            self.hidden_depth += 1
        for name, value in given.items():
            if name in SPOKEN or (name.startswith("data-") and re.search(r"[a-z] .*\.$", value)):
                self.texts.append(value)
            elif value.startswith("/") and "hreflang" not in given:
                self.paths.append(value)
        if given.get("name") == "description":
            self.texts.append(given["content"])

    def handle_endtag(self, tag):
        self.is_code = False
        if tag == "div" and self.hidden_depth:
            self.hidden_depth -= 1

    def handle_data(self, text):
        if not (self.is_code or self.hidden_depth):
            self.texts.append(text)


def _texts_in(value):
    if isinstance(value, str):
        yield value
        yield from re.split(r"<[^<>]+>|\]\([^()]*\)|[\n#*\[]+", value)
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts_in(item)


def _stored_texts():
    kinds = models.CharField | models.TextField | models.JSONField
    for model in apps.get_models():
        names = [f.name for f in model._meta.fields if isinstance(f, kinds) and not f.choices]
        if names and model._meta.app_label not in NOT_DATA:
            for row in model._default_manager.values_list(*names):
                yield from _texts_in(list(row))


def _local_words():
    locale = formats.locale_of(CODE)
    yield from (*locale.months["format"]["wide"].values(), *locale.days["format"]["wide"].values())
    yield from (*languages.NAMES.values(), *list_currencies(), *locale.territories.values())
    for name in ("colors", "kinds", "materials"):
        for entry in vocabulary.load(name).values():
            yield from (entry.label(CODE), entry.label(CODE).lower())
    yield from (region.name for region in regions_of("US").values())


class Proofreader:
    """Finds the English in a text that is neither the merchant's own nor the locale's."""

    def __init__(self, *typed):
        texts = {_words(text) for text in (*_stored_texts(), *_local_words(), *typed)}
        self.data = texts - {()}
        self.longest = max(map(len, self.data))
        self.prose = "\n".join(" ".join(words) for words in self.data if len(words) > 5)

    def left_out(self, text):
        """Return the words of a text that nothing accounts for."""
        words, left = _words(text), []
        if len(words) > 3 and " ".join(words) in self.prose:  # an excerpt
            return ""
        while words:
            lengths = range(min(len(words), self.longest), 0, -1)
            length = next((n for n in lengths if words[:n] in self.data), 0)
            left += [] if length else words[:1]
            words = words[length or 1 :]
        return " ".join(left)


def _words(text):
    return tuple(re.findall(r"\b[A-Za-z]{2,}\b", UNIVERSAL.sub(" ", text)))
