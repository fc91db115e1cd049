"""The forms that are tools, in a browser with declarative support and in one without."""

import json

import pytest
from playwright.sync_api import expect

from agentia.accounts.signin import COOKIE
from catalog.models import Review
from orders.models import OrderLine
from tests.helpers import BLOUSE, call, outcome, start, tool_names
from tests.storefront.reading import size_answer

# As in a browser that has registerTool alone.
NO_DECLARATIVE = """
delete SubmitEvent.prototype.agentInvoked;
new MutationObserver(() => {
  for (const form of document.querySelectorAll("[toolname]")) form.removeAttribute("toolname");
}).observe(document, { childList: true, subtree: true });
"""


@pytest.fixture(params=["declarative", "imperative"])
def either(request, page):
    if request.param == "imperative":
        page.add_init_script(NO_DECLARATIVE)
    return page


def test_an_agent_filters_the_listing(either):
    either.goto("/products/")
    result = call(either, "filter_listing", color="Red", maxPrice=190, inStockOnly=True)
    assert result["filters"] == {"color": "Red", "maxPrice": "190.00", "inStockOnly": True}
    expect(either.get_by_role("link", name="Remove Red")).to_be_visible()
    expect(either.locator("main .card")).to_have_count(result["total"])
    assert tool_names(either).count("filter_listing") == 1


def test_the_form_names_the_filters_that_stay_in_force(page):
    page.goto("/products/?color=Red")
    assert call(page, "filter_listing", size="M")["filters"] == {"color": "Red", "size": "M"}
    expect(page.get_by_role("link", name="Remove Size M")).to_be_visible()
    assert call(page, "filter_listing", color="")["filters"] == {"size": "M"}


def test_a_bad_filter_is_shown_to_the_agent_and_the_person(page):
    page.goto("/products/")
    result = call(page, "filter_listing", minPrice=200, maxPrice=100)
    assert result["fields"][0]["field"] == "minPrice"
    expect(page.get_by_text("The lowest price is above the highest.")).to_be_visible()


def test_an_agent_finds_a_size_by_loading_the_answer(page):
    page.goto(f"/size-guide/?productId={BLOUSE}")
    for measurement, size in (({"bust": 40}, "L"), ({"waist": 26}, "S")):
        with page.expect_navigation():
            start(page, "find_my_size", **measurement)
        blocks = page.locator('script[type="application/ld+json"]').all_text_contents()
        answer = size_answer(map(json.loads, blocks))
        assert (answer["recommendedSize"], answer["measurements"]) == (size, measurement)


def test_find_my_size_answers_without_declarative_support(page):
    page.add_init_script(NO_DECLARATIVE)
    page.goto("/size-guide/")
    assert call(page, "find_my_size", category="WomensTops", bust=36)["recommendedSize"] == "M"
    expect(page.get_by_text("Your size is M")).to_be_visible()


@pytest.fixture
def bought(page, member):
    """The page of a piece that the signed-in member has received."""
    page.goto("/")
    page.context.add_cookies(
        [{"name": COOKIE, "value": member.client.cookies[COOKIE].value, "url": page.url}]
    )
    line = OrderLine.objects.filter(order__user=member.user, order__status="DELIVERED").first()
    return f"/products/{line.product.slug}/"


def test_an_agent_drafts_a_review_and_the_person_publishes_it(page, bought):
    page.goto(bought)
    start(page, "write_review", rating=4, body="Hangs well.")
    expect(page.locator("#toast")).to_contain_text("Your assistant has filled in a form")
    expect(page.locator("[toolname=write_review]")).to_have_css("outline-style", "solid")
    assert not Review.objects.filter(body="Hangs well.").exists()
    page.get_by_role("button", name="Publish review").click()
    assert outcome(page)["rating"] == 4
    expect(page.locator(".review").first).to_contain_text("Hangs well.")


def test_without_declarative_support_a_review_waits_for_consent(page, bought):
    page.add_init_script(NO_DECLARATIVE)
    page.goto(bought)
    start(page, "write_review", rating=5, body="Hangs well.")
    page.get_by_role("button", name="Confirm").click()
    assert outcome(page)["success"]
    expect(page.locator(".review").first).to_contain_text("Hangs well.")


def test_only_a_buyer_is_offered_the_review_form(client, member, coat):
    for visitor in (client, member.client):
        assert "write_review" not in visitor.get("/products/coat/").text
