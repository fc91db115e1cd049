"""The official notice on the legal guarantee, which the merchant uploads."""

from catalog.models import GuaranteeNotice
from shop import languages
from shop.current import setting


@setting
def notices() -> dict[str, GuaranteeNotice]:
    return {notice.language: notice for notice in GuaranteeNotice.objects.all()}


def notice() -> GuaranteeNotice | None:
    """Return the notice in the language in use, or else in the main one, or else in any."""
    known = notices()
    codes = (languages.active(), languages.main(), *known)
    return next((known[code] for code in codes if code in known), None)
