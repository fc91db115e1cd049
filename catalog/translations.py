"""The merchant's own texts in the shopper's language, falling back to the main one."""

from django.utils.translation import gettext, gettext_noop

from catalog.models.translations import Phrase, phrase_key
from shop import languages
from shop.current import setting

#: Texts that stand among the merchant's own, but that the shop has filled in for her.
SUPPLIED = {gettext_noop("The new collection"), gettext_noop("One size"), gettext_noop("Standard")}


def content_language() -> str:
    """Return the language to show the merchant's texts in, or "" to show them as written.

    Those are the languages with a prefix. The main language and staff's pages have none.
    """
    return languages.active_prefix().strip("/")


@setting
def _by_language() -> dict[str, dict[str, str]]:
    return {}


def phrases(language: str) -> dict[str, str]:
    """Return a language's translations by `phrase_key`. They are read when first needed."""
    known = _by_language()
    if language not in known:
        rows = Phrase.objects.filter(language=language).values_list("source", "text")
        known[language] = {phrase_key(source): text for source, text in rows}
    return known[language]


def translated(text: object) -> str:
    """Return a category, an option's value, a detail or another short text as she reads it."""
    source, language = str(text or ""), content_language()
    own = language and source and phrases(language).get(phrase_key(source))
    return own or (gettext(source) if source in SUPPLIED else source)
