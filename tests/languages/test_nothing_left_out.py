"""All that a shopper reads goes through gettext, and every address keeps her language."""

import ast
import re
from functools import partial

import pytest
from django.contrib.auth import get_user_model
from django_tasks_db.models import DBTaskResult

from agentia.fittings.models import Fitting
from orders.documents import typefaces
from orders.models import Order, PaymentMethod
from orders.services import fulfilment, refunds
from shop.mail import deliver
from tests.helpers import BLOUSE, GUEST_ORDER, Agent
from tests.languages.pseudo import CODE, UNIVERSAL, Page, Proofreader
from tests.languages.touring import PREFIX, TYPED, Tour
from tests.manual import ROOT
from tests.robustness.world import World

STAFF_TEMPLATES = re.compile(
    r"/(admin|api|clients|counter|discovery|inventory|lab|merchandising|reports|toolkit|webhooks)/"
    r"|/oauth/staff_|inspector/(?!badge)|owner\.txt|/stylesheet\.txt"
)
TEMPLATE_SYNTAX = re.compile(
    r"{% (blocktranslate|comment)\b.*?{% end\1 %}|{#.*?#}|{%.*?%}|{{.*?}}", re.DOTALL
)
ATTRIBUTES = re.compile(r"""\A\s*[\w-]+=["'].*""", re.DOTALL)  # a template of attributes alone
WORDS_IN_TAG = re.compile(r"""\b(?:yesno|default|pluralize):["'][^"']*[A-Z]|\|pluralize|\|date:""")
ASSET = re.compile(r"""{% static ['"]((?!django_htmx|inspector/(?!badge))[^'"]+\.(?:css|js))""")
STAFF_CODE = re.compile(r"/(admin|staff|management|transfer|bulk|operations|evaluation)\b")


def assert_none(faults):
    if faults:
        pytest.fail("\n".join(["Left out:", *sorted(faults)]), pytrace=False)


@pytest.fixture
def tour(demo, pseudo, monkeypatch):
    def drawn(text, font, markup=typefaces.markup):
        for line in text.splitlines():
            tour.texts[line].add("a document")
        return markup(text, font)

    tour = Tour(World())
    for model in (Order, Fitting, get_user_model()):
        model.objects.update(language=CODE)
    DBTaskResult.objects.filter(task_path=deliver.module_path).delete()  # written in English
    monkeypatch.setattr(typefaces, "markup", drawn)
    tour.read_mail("the first order's mail")
    return tour


def buy_from_abroad(tour):
    """A guest in Berlin has more to read: the law's texts, duty, and a transfer to make."""
    guest = tour.world.guest
    PaymentMethod.objects.create(code="BANK_TRANSFER", instructions=TYPED)
    guest.client.get(f"{PREFIX}?country=DE")
    for path in (f"/products/{BLOUSE}/", "/cart/", "/checkout/"):
        tour.open(guest, path)
    berlin = GUEST_ORDER | {"country": "DE", "city": TYPED, "zipCode": "10115", "state": ""}
    for method in ("BANK_TRANSFER", "DEMO_CARD"):
        with tour.trying(method, guest):
            tour.call(guest, "create_order", berlin | {"paymentMethod": method})
            order = Order.objects.get(country="DE")
            for path in ("", "terms/"):
                tour.open(guest, order.get_absolute_url() + path)


def follow_an_order(tour):
    order = Order.objects.get(number=tour.world.arguments["orderId"])
    for step in (fulfilment.ship, fulfilment.deliver, partial(refunds.whole, restock=True)):
        step(order)  # as staff do, in English
        order.refresh_from_db()
        tour.open(tour.world.member, order.get_absolute_url())


def test_a_tour_in_a_pseudo_language_meets_no_english_and_never_leaves_it(tour):
    world = tour.world
    for agent in (world.member, world.guest, Agent()):
        tour.open_every_page(agent)
    for path in (
        "/products/?q=zzzz",
        "/products/?size=M&maxPrice=200&page=2",
        "/products/zzzz/",
        f"/compare/?ids={','.join(world.arguments['productIds'])}",
        "/size-guide/?category=WomensTops&bust=35",
    ):
        tour.open(world.guest, path)
    tour.call_every_tool(world.member)
    buy_from_abroad(tour)
    follow_an_order(tour)
    reader = Proofreader(TYPED, TYPED.upper(), "zzzz", GUEST_ORDER["street"])
    faults = [
        f"{min(places)}: [{words[:60]}] {' '.join(text.split())[:80]}"
        for text, places in tour.texts.items()
        if (words := reader.left_out(text))
    ]
    faults += [f"{min(places)}: leads to {path}" for path, places in tour.strays.items()]
    assert len(tour.texts) > 500 and len(tour.forms) > 20
    assert {"a document"} in tour.texts.values()
    assert_none(faults)


def unmarked_in(source):
    yield from WORDS_IN_TAG.findall(source)
    page = Page(ATTRIBUTES.sub(r"<a \g<0>>", TEMPLATE_SYNTAX.sub(" ", source)))
    yield from (text for text in page.texts if re.search("[A-Za-z]{2}", UNIVERSAL.sub("", text)))
    yield from (path for path in page.paths if path != "/llms.txt")


def shoppers_templates():
    for folder in ("templates", "webmcp/templates"):
        for path in (ROOT / folder).rglob("*.*"):
            name, source = f"/{path.relative_to(ROOT).as_posix()}", path.read_text()
            if not STAFF_TEMPLATES.search(name + source.partition("\n")[0]):
                yield name, source


def test_no_shoppers_template_has_bare_words_or_addresses():
    """This reaches the states that the tour does not."""
    found = [
        f"{name}: {' '.join(text.split())}"
        for name, source in shoppers_templates()
        for text in unmarked_in(source)
    ]
    assert_none(found)


def shown_texts(call):
    """Return the arguments of a call that a shopper may read."""
    name = ast.unparse(call.func)
    if name == "Summary":
        return [*call.args[:1], *(word.value for word in call.keywords if word.arg == "note")]
    return call.args[1:2] if re.fullmatch(r"messages\.[a-z_]+|page\.announce", name) else []


def test_no_dialog_or_notice_is_made_of_bare_words():
    found = [
        f"{path.relative_to(ROOT)}:{text.lineno}"
        for package in ("agentia", "cart", "catalog", "orders")
        for path in (ROOT / package).rglob("*.py")
        if not STAFF_CODE.search(f"/{path.relative_to(ROOT).as_posix()}")
        for call in ast.walk(ast.parse(path.read_text()))
        if isinstance(call, ast.Call)
        for text in shown_texts(call)
        if isinstance(text, ast.Constant | ast.JoinedStr)
    ]
    assert_none(found)


def test_no_shoppers_script_or_stylesheet_holds_a_sentence():
    loaded = {name for _, source in shoppers_templates() for name in ASSET.findall(source)}
    found = [
        f"{name}: {text}"
        for name in loaded
        for text in re.findall(r'["`][A-Z][a-z]+ [a-z]+', (ROOT / "static" / name).read_text())
    ]
    assert {"css/shop.css", "stylist/voice.js"} <= loaded
    assert_none(found)
