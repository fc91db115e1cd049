import pytest

from tests.accounts.people import sign_in
from tests.helpers import BLOUSE, GUEST_ORDER, Agent


def quantities(agent):
    return {line["size"]: line["quantity"] for line in agent.call("get_cart")["cart"]["lines"]}


@pytest.mark.parametrize("tool", ["login", "register"])
def test_the_person_is_asked_and_no_password_is_taken(agent, tool):
    reply = agent.reply(tool, email="ada@example.com")
    assert reply["result"]["error"] == "CONFIRMATION_REQUIRED"
    assert 'value="ada@example.com"' in reply["prompt"]
    assert agent.call(tool, password="password123")["error"] == "INVALID_INPUT"
    sign_in(agent.client, "demo@example.com", "password123")
    assert agent.call(tool) == {"success": True, "signedIn": True, "email": "d***@example.com"}


def test_a_prefilled_name_stays_text(agent):
    assert "&quot;&gt;&lt;b&gt;" in agent.reply("register", name='"><b>')["prompt"]


def test_saved_sizes_reach_the_agent(agent, member):
    assert agent.call("get_account_info")["signedIn"] is False
    details = {"name": "Ada Sample", "tops": "M", "bust": "91.5", "unit": "cm"}
    member.client.post("/account/", details)
    assert 'aria-invalid="true"' in member.client.post("/account/", details | {"hips": "NaN"}).text
    assert member.call("get_account_info") == {
        "success": True,
        "signedIn": True,
        "name": "Ada",
        "email": "d***@example.com",
        "sizes": {"tops": "M", "bust": 91.5, "unit": "cm"},
    }
    assert 'value="91.5"' in member.client.get("/account/").text


def test_logout_waits_for_the_click(member):
    url = member.reply("logout")["confirm"]["url"]
    assert member.call("get_account_info")["signedIn"]
    assert member.click(url) == {"success": True, "signedIn": False}
    assert member.call("logout")["error"] == "AUTHENTICATION_REQUIRED"


def test_a_guest_bag_and_the_accounts_are_both_kept(agent, member):
    member.call("add_to_cart", productId=BLOUSE, size="S")
    member.call("add_to_cart", productId=BLOUSE, size="M")
    agent.call("add_to_cart", productId=BLOUSE, size="M", quantity=2)
    agent.call("add_to_cart", productId=BLOUSE, size="L")
    for _ in range(2):
        sign_in(agent.client, "demo@example.com", "password123")
        assert quantities(agent) == quantities(member) == {"S": 1, "M": 2, "L": 1}


def test_a_merged_line_is_capped_by_stock(agent, member):
    member.call("add_to_cart", productId=BLOUSE, size="M")
    agent.call("add_to_cart", productId=BLOUSE, size="M", quantity=3)
    stock = agent.call("check_product_stock", productId=BLOUSE, size="M")["variants"][0]["stock"]
    buyer = Agent()
    buyer.call("add_to_cart", productId=BLOUSE, size="M", quantity=stock - 2)
    assert buyer.confirm("create_order", **GUEST_ORDER)["success"]
    sign_in(agent.client, "demo@example.com", "password123")
    assert quantities(agent) == {"M": 2}


@pytest.mark.parametrize("next_person", [None, "staff@example.com"])
def test_the_next_person_gets_no_bag_and_no_pending_dialog(agent, next_person):
    agent.call("add_to_cart", productId=BLOUSE, size="M")
    sign_in(agent.client, "demo@example.com", "password123")
    pending = agent.reply("clear_cart")["confirm"]["url"]
    if next_person:
        sign_in(agent.client, next_person, "password123")
    else:
        agent.client.post("/account/logout/")
    assert quantities(agent) == {}
    assert agent.click(pending)["error"] == "CONFIRMATION_STALE"
    assert quantities(Agent().sign_in("demo@example.com")) == {"M": 1}
