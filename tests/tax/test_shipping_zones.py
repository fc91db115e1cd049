from agentia.accounts import signin
from cart.models import ShippingZone
from tests.helpers import Agent, assert_accessible
from tests.orders.counter import said
from tests.tax.house import House, text_of

ZONES = "/admin/cart/shippingzone/"


def add_zone(shop, name, countries, price, name_of_rate="Standard", **rate):
    fields = {"name": name_of_rate, "price": price, "min_days": 3, "max_days": 5, **rate}
    data = {"name": name, "countries": countries, "rates-TOTAL_FORMS": 1, "rates-INITIAL_FORMS": 0}
    data |= {f"rates-0-{key}": value for key, value in fields.items()}
    return shop.owner.client.post(f"{ZONES}add/", data)


def test_a_bag_that_cannot_be_shipped_does_not_say_free(open_shop):
    shop, shopper = open_shop("FR", "EUR", included=True), Agent()
    shopper.call("add_to_cart", productId=shop.piece(120), size="M")
    assert "ShippingFree" in text_of(shopper.client.get("/cart/").text)
    ShippingZone.objects.get().delete()
    for path in ("/cart/", "/checkout/"):
        assert "ShippingNotavailable" in text_of(shopper.client.get(path).text)


def test_reversed_delivery_days_are_refused(paris):
    page = add_zone(paris, "Italy", ["IT"], 9, min_days=9, max_days=2).text
    assert "Delivery cannot take from 9 to 2 days." in page
    assert add_zone(paris, "Italy", ["IT"], 9, min_days="x").context["errors"]
    assert ShippingZone.objects.count() == 1


def test_a_zone_that_another_hides_is_pointed_out(paris):
    assert "cover" not in said(add_zone(paris, "Europe", ["DE", "FR", "IT"], 10))
    hidden = "both cover France. “Europe” is never dearer, so it hides “Home” there."
    assert hidden in said(add_zone(paris, "Home", ["FR"], 15))
    assert hidden in paris.owner.client.get(ZONES).text
    assert "it hides “Europe” there" in said(add_zone(paris, "Germany", ["DE"], 5))
    assert "rates of both" in said(add_zone(paris, "Fast", ["DE"], 30, name_of_rate="Express"))
    assert "get the cheaper" in said(add_zone(paris, "Italy", ["IT"], 15, free_above=200))
    assert "both cover every other country" in said(add_zone(paris, "Rest", [], 30))


def test_choosing_one_more_country_keeps_the_others(open_browser, live_server, settings):
    settings.DEMO = False
    token = signin.issue_token(House("FR", "EUR", included=True).owner.user)
    zone = ShippingZone.objects.create(name="Europe", countries=["DE", "FR"])
    zone.rates.create(price=900)
    page = open_browser()
    page.context.add_cookies([{"name": signin.COOKIE, "value": token, "url": live_server.url}])
    page.goto(f"{ZONES}{zone.pk}/change/")
    page.locator("#id_countries_to").get_by_role("option", name="France").click()
    page.locator("#id_countries_from").get_by_role("option", name="Austria").click()
    page.get_by_role("button", name="Choose selected countries").click()
    page.get_by_role("button", name="Save", exact=True).click()
    page.get_by_text("was changed").wait_for()
    zone.refresh_from_db()
    assert sorted(map(str, zone.countries)) == ["AT", "DE", "FR"]
    page.goto("/admin/cart/taxrate/")
    assert_accessible(page)
