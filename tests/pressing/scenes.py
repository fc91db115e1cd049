"""The pages to start from, each with the shop set up so that all of its controls show.

A scene is a function that makes the browser a new visitor, sets the shop up and gives an address.
"""

from itertools import count

from django.contrib import admin
from django.core.cache import cache
from django.urls import reverse

from agentia.fittings import sample as fittings
from agentia.fittings.models import Fitting
from agentia.staff.lab.services import library
from agentia.staff.merchandising.models import ChangeSet
from agentia.storefront.pages.models import HOME, Page
from agentia.storefront.pages.published import automatic_home
from cart.models import Bag
from catalog import changes
from catalog.models import Product, Review, SizeChart, SizeRow, Synonym, Variant
from catalog.services import reviews
from orders.models import Order
from orders.services import fulfilment, paying
from shop.current import visit
from tests.helpers import Agent
from tests.lab.studio import STUDIO, Studio
from tests.merchandising import desk
from tests.untidy import COAT, SCARF, TOP

ADDRESS = {
    "fullName": "Émile O’Hara",
    "street": "2 rue Exemple",
    "city": "Paris",
    "zipCode": "75001",
}
PIECE = {"productId": TOP, "size": "M", "color": "White"}
ORDER_STEPS = {
    "paid": paying.mark_paid,
    "shipped": fulfilment.ship,
    "delivered": fulfilment.deliver,
}
numbers = count(1)


def furnish():
    """Give the untidy shop what it lacks, so that no kind of control is missing from it."""
    fittings.load()
    with changes.changing():
        chart = SizeChart.objects.create(name="Femmes", code="Femmes", gender="Women", unit="cm")
        SizeChart.objects.create(name="Hommes", code="Hommes", gender="Men")
        SizeRow.objects.create(chart=chart, size="M", bust="88–92")
        more = Product.objects.bulk_create(Product(slug=f"n{n}", name=f"N° {n}") for n in range(24))
        Variant.objects.bulk_create(Variant(product=p, price=900, tracked=False) for p in more)
        changes.touch([product.pk for product in more], settings=True)
        coat = Product.objects.get(slug=COAT)
        Review.objects.bulk_create(
            Review(product=coat, rating=4, body="Très chaud.") for _ in range(reviews.PER_PAGE + 1)
        )
        reviews.recount(coat.pk)


def done(result):
    assert result["success"], result
    return result


class Scenes:
    def __init__(self, tab, email=None):
        self.page, self.origin, self.email = tab.page, tab.origin, email

    def scene(self, prepare, *arguments):
        """Return a scene that runs `prepare` with an agent who has the browser's cookies."""

        def scene():
            cache.clear()  # which holds the limits on how often a thing may be done
            Bag.objects.filter(user__email=self.email or "").delete()
            agent = Studio().sign_in(self.email) if self.email else Studio()
            agent.call("get_page_context")
            url = prepare(agent, *arguments)
            cookies = [
                (name, c.value) for name, c in agent.client.cookies.items() if name != "messages"
            ]
            self.page.context.clear_cookies()
            self.page.context.add_cookies(
                [{"name": name, "value": value, "url": self.origin} for name, value in cookies]
            )
            return url

        return scene

    def at(self, *urls):
        return [self.scene(lambda agent, url: url, url) for url in urls]

    def of_a_shopper(self):
        """The pages that guests and members both have."""
        return [
            *(self.scene(shopping, url) for url in (f"/products/{COAT}/", "/cart/", "/checkout/")),
            self.scene(shopping, "/wishlist/"),
            self.scene(order),
            self.scene(order, "paid", "shipped", "delivered"),
            self.scene(fitting),
        ]

    def of_a_guest(self):
        return [
            *self.of_a_shopper(),
            *self.at("/", "/products/?gender=Women&color=Blue", "/products/?q=zzz"),
            *self.at(f"/compare/?ids={COAT},{TOP}", "/size-guide/?bust=90&unit=cm"),
            *self.at("/account/login/", "/policies/retours/", "/stylist/", "/inspector/"),
        ]

    def of_a_member(self):
        return [*self.of_a_shopper(), self.scene(addresses), *self.at("/account/")]

    def of_staff(self, *, every_model):
        """Django draws all models' pages alike, so one width is enough for most of them."""
        steps = list(ORDER_STEPS)
        models = admin.site._registry if every_model else [Product, Order]
        return [
            self.scene(throwaway_record),  # first, so that it is what Delete deletes
            *(self.scene(order_in_admin, *steps[:n]) for n in range(len(steps) + 1)),
            self.scene(return_in_admin),
            self.scene(page_draft),
            *self.at("/admin/"),
            *(self.scene(admin_list, model) for model in models),
            *(self.scene(admin_form, model) for model in models),
            self.scene(change_set),
            self.scene(proposal),
            *self.at("/account/"),
        ]


def shopping(agent, url):
    done(agent.call("add_items_to_cart", items=[PIECE | {"quantity": 2}, {"productId": SCARF}]))
    done(agent.call("add_to_wishlist", productId=TOP))
    return url


def _place(agent, *steps):
    done(agent.call("add_to_cart", **PIECE))
    email = {} if hasattr(agent, "user") else {"email": f"guest{next(numbers)}@example.com"}
    number = done(agent.confirm("create_order", **ADDRESS, **email))["order"]["orderId"]
    with visit():
        for step in steps:
            ORDER_STEPS[step](Order.objects.get(number=number))
    return Order.objects.get(number=number)


def order(agent, *steps):
    return reverse("order", args=[_place(agent, *steps).number])


def order_in_admin(agent, *steps):
    return reverse("admin:orders_order_change", args=[_place(Agent(), *steps).pk])


def return_in_admin(agent):
    buyer = Agent()
    placed = _place(buyer, *ORDER_STEPS)
    done(buyer.confirm("request_return", lineId=str(placed.lines.get().pk), reason="Trop grand"))
    return reverse("admin:orders_order_change", args=[placed.pk])


def fitting(agent):
    Fitting.objects.update(user=None)  # a member may hold only so many
    number = next(numbers)
    slot = agent.call("get_fitting_slots", offset=20 + number % 50)["slots"][0]
    who = {"name": "Émile", "email": f"guest{number}@example.com"}
    done(agent.call("book_fitting", **who, date=slot["date"], time=slot["time"]))
    return reverse("fitting")


def addresses(agent):
    done(agent.confirm("update_shipping_address", **ADDRESS | {"street": f"{next(numbers)} quai"}))
    return reverse("addresses")


def throwaway_record(agent):
    return reverse("admin:catalog_synonym_change", args=[Synonym.objects.create(words="a, b").pk])


def _admin_url(model, view, *arguments):
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_{view}", args=arguments)


def admin_list(agent, model):
    return _admin_url(model, "changelist")


def admin_form(agent, model):
    """The page of a model's first record, or else its page for a new one, if it has either."""
    if not any(
        url.name.endswith("_add") for url in admin.site.get_model_admin(model).urls if url.name
    ):
        return None  # its rows are edited on its list
    if first := model._default_manager.order_by("pk").first():
        return _admin_url(model, "change", first.pk)
    url = _admin_url(model, "add")
    return url if agent.client.get(url).status_code == 200 else None


def page_draft(agent):
    home = Page.objects.get(slug=HOME)
    home.draft, home.published = automatic_home().to_json(), None
    home.save()
    return _admin_url(Page, "change", home.pk)


def change_set(agent):
    ChangeSet.objects.filter(status="open").update(status="discarded")
    desk.begin(agent, {"n0": 10 + next(numbers) % 2})
    return desk.DESK


def proposal(agent):
    flow = library.architectures()[0].graph.flows[0]
    agent.press("flow", flow=flow.name)
    change = {
        "op": "update_component",
        "componentId": flow.components[-1],
        "capacity": 9000 + next(numbers),
    }
    done(agent.propose(change, revision=agent.revision))
    return STUDIO
