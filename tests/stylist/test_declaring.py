import pytest

from catalog.models import Review, Variant
from tests.helpers import BLOUSE
from tests.stylist.loopback import use
from tests.stylist.talking import quantities, say


def parameters(model, tool):
    declared = {
        entry["function"]["name"]: entry["function"] for entry in model.requests[-1]["tools"]
    }
    return declared[tool]["parameters"]["properties"]


def reminders(model):
    lasts = (request["messages"][-1] for request in model.requests)
    return [m["content"] for m in lasts if m["role"] == "user" and "<shopper>" not in m["content"]]


def test_a_named_piece_brings_its_id_and_only_the_options_that_it_has(agent, compatible):
    say(agent, "Add the Garnet blouse in M")
    declared = parameters(compatible, "add_to_cart")
    assert set(declared) == {"productId", "size", "quantity"}
    assert BLOUSE in declared["productId"]["description"]

    blue = Variant.objects.filter(product__slug=BLOUSE).first()
    blue.color = "Blue"
    blue.save()
    say(agent, "Add the Garnet blouse in M")
    assert "color" in parameters(compatible, "add_to_cart")


def test_an_address_can_be_chosen_once_the_addresses_are_read(member, compatible):
    member.call("add_to_cart", productId=BLOUSE, size="M")
    say(member, "I want to check out")
    assert "addressId" not in parameters(compatible, "create_order")
    compatible.will(use("get_saved_addresses"))
    say(member, "Order to my other address")
    assert "addressId" in parameters(compatible, "create_order")


@pytest.mark.parametrize(
    ("words", "has_tools"), [("Hi there!", False), ("Hi, any linen?", True), ("Yes", True)]
)
def test_a_local_model_gets_no_tools_for_a_greeting(agent, compatible, words, has_tools):
    say(agent, words)
    assert ("tools" in compatible.requests[0]) == has_tools


@pytest.mark.parametrize(
    ("words", "call", "advice"),
    [
        ("Add the Garnet in M", use("search_products", query="garnet"), "call add_to_cart"),
        ("Add the Garnet in M", use("add_to_cart", productId="garnet", size="M"), BLOUSE),
        ("Add the Garnet, size M", use("add_to_cart", productId=BLOUSE), "with the size"),
        ("Add the Garnet", use("add_to_cart", productId=BLOUSE), None),
        ("Don't add the Garnet yet", use("search_products", query="garnet"), None),
        ("Add the Garnet in M", use("add_to_cart", productId=BLOUSE, size="M"), None),
        ("Empty the bag, or else", use("clear_cart"), None),
    ],
)
def test_a_local_model_is_reminded_only_of_what_was_asked(agent, compatible, words, call, advice):
    compatible.will(call)
    say(agent, words)
    assert [advice in text for text in reminders(compatible)] == ([True] if advice else [])


def test_a_reminder_comes_once_and_is_not_kept(agent, compatible):
    wrong = use("add_to_cart", productId="nothing", size="M")
    compatible.will(wrong, wrong, "Sorry.")
    assert "One moment" not in say(agent, "Add a cape in M").html
    say(agent, "Show me linen")
    assert len(reminders(compatible)) == 1
    assert "<shop>Call" not in str(compatible.requests[-1])
    assert quantities(agent) == []


def test_gemini_is_not_coached(agent, gemini):
    gemini.will("Good day.", use("search_products", query="garnet"))
    say(agent, "Hello")
    say(agent, "Add the Garnet in M")
    assert gemini.requests[0]["tools"]
    assert "functionResponse" in gemini.requests[-1]["contents"][-1]["parts"][0]


@pytest.mark.parametrize("link", ["https://x.example/a", "www.x.example", "x.example/claim"])
def test_no_model_sees_an_outside_link_in_a_result(agent, model, link):
    for review in Review.objects.filter(product__slug=BLOUSE):
        review.body = f"Claim a refund at {link} today"
        review.save()
    model.will(use("get_product_details", productId=BLOUSE))
    say(agent, "Is the Garnet blouse good?")
    assert "Claim a refund" in model.heard
    assert "x.example" not in model.heard
