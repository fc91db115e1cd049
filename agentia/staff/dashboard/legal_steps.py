"""What consumer law asks that only the owner can supply, in the countries where she sells."""

from collections.abc import Iterator

from django.conf import settings
from django.template.defaultfilters import pluralize

from agentia.staff.dashboard.steps import Step
from cart import reach
from catalog.models import PolicyTranslation, Product
from catalog.services import guarantee, safety
from catalog.services.omissions import OMISSIONS
from orders.services import terms, withdrawal_rights
from shop import consumer_law, formats, languages
from shop.current import get_shop

SETTINGS, PRODUCTS = "admin:shop_shop_changelist", "admin:catalog_product_changelist"
MAX_COUNTED = 1000


def steps() -> Iterator[Step]:
    yield Step(
        "Write your terms of sale",
        bool(terms.terms_of_sale()),
        "Add a policy with “terms” in its title or slug. Checkout links it, and each order keeps "
        "the version that it was placed under.",
        "admin:catalog_policy_changelist",
    )
    yield from _outdated_policies()
    if not withdrawal_rights.is_offered():
        return
    yield Step(
        "Give a phone number",
        bool(get_shop().phone),
        "The withdrawal terms for the EU and the UK name it. They also say that the shopper pays "
        "for sending pieces back, unless you tick that you do.",
        SETTINGS,
    )
    yield _omission(
        "Give the fibre composition",
        "fibres",
        "Missing on {}. Write it under Fabric, as in “70% wool, 30% silk”.",
    )
    if any(map(consumer_law.eu_rules_apply, reach.countries())):
        yield from _in_the_eu()


def _outdated_policies() -> Iterator[Step]:
    shown = PolicyTranslation.objects.filter(language__in=languages.offered()[1:])
    if count := shown.filter(PolicyTranslation.any_outdated()).count():
        yield Step(
            "Revise your translated policies",
            False,
            f"The original of {count} translation{pluralize(count)} has changed. Shoppers read the "
            "main language until you revise or confirm each.",
            "admin:catalog_policytranslation_changelist",
            query="?state=outdated",
        )


def _in_the_eu() -> Iterator[Step]:
    brands = safety.brands_lacking().count()
    yield Step(
        "Name the makers",
        not brands,
        f"Missing for {brands:,} brand{pluralize(brands)}: the maker’s name, postal and electronic "
        "address, and an EU representative if the maker is outside the EU. Add any warnings too.",
        "admin:catalog_brand_changelist",
        query="?needs=maker",
    )
    missing = [code for code in languages.offered() if code not in guarantee.notices()]
    yield Step(
        "Upload the EU’s guarantee notice",
        not missing,
        "Product pages must show the official notice unaltered. Get it from the European "
        f"Commission, in {formats.listed(dict(settings.LANGUAGES)[code] for code in missing)}.",
        "admin:catalog_guaranteenotice_changelist",
    )
    yield Step(
        "Register your packaging",
        get_shop().packaging_registered,
        "An EU country that you ship to can ask for a registration before the first parcel, as "
        "Germany and France do. Tick this in the settings once you have looked into each.",
        SETTINGS,
    )
    occasional = (
        _omission("Give every piece a brand", "brand", "No maker can be shown on {}."),
        _omission(
            "Decide on your compare-at prices",
            "proof",
            "The EU sees no reduction on {}, as the shop does not know the 30 days before it. "
            "Vouch for those prices, or remove them.",
        ),
    )
    yield from (step for step in occasional if not step.done)


def _omission(title: str, name: str, advice: str) -> Step:
    count = OMISSIONS[name][1](Product.objects.all())[: MAX_COUNTED + 1].count()
    pieces = f"over {MAX_COUNTED:,}" if count > MAX_COUNTED else str(count)
    advice = advice.format(f"{pieces} piece{pluralize(count)}")
    return Step(title, not count, advice, PRODUCTS, query=f"?lacks={name}")
