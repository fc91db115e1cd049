"""With a gateway, confirming goes on to its page."""

from cart.models import Bag
from orders.models import Order
from tests.helpers import BLOUSE
from tests.orders import stripe_server
from tests.orders.conftest import boutique, stripe  # noqa: F401  (fixtures)
from tests.orders.counter import details
from tests.remote.client import Remote, answer


def test_she_pays_on_the_gateways_page_or_gets_her_bag_back(stripe, browser):  # noqa: F811
    agent, order = Remote(), details(paymentMethod="STRIPE")
    agent.add(BLOUSE, size="M")
    pay = answer(browser, agent.ask("create_order", **order)).url
    assert browser.get(pay).url == f"{stripe.url}/pay/cs_0"
    assert agent.call("create_order", **order)["order"]["status"] == "PENDING"

    assert "Garnet" in browser.get(pay.replace("/pay/", "/back/"), follow=True).text
    assert agent.call("get_cart")["cart"]["lines"]
    browser.get(answer(browser, agent.ask("create_order", **order)).url)
    assert stripe_server.deliver(stripe_server.COMPLETED, stripe.pay("cs_1")) == 200
    assert agent.call("create_order", **order)["order"]["status"] == "PROCESSING"
    assert not any(bag.lines for bag in Bag.objects.all())
    came_by = Order.objects.filter(is_sample=False).values_list("channel", "agent")
    assert list(came_by) == [("mcp", "Sample Assistant")] * 2
