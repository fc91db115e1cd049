"""The admin's home: what is waiting, and figures that are the reports' own."""

from datetime import timedelta

from django.contrib.auth.models import Group
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from agentia.accounts.models import User
from agentia.fittings.models import Fitting
from agentia.staff.dashboard import waiting
from agentia.staff.reports import upkeep
from agentia.webhooks.models import Delivery
from orders.models import Order, Refund
from orders.services import fulfilment, payouts, refunds, returns
from shop import mail
from tests.helpers import Agent
from tests.markets.milan import words
from tests.reports.boutique import ZONE, move_to, pick


def colleague(group):
    user = User.objects.create_user(f"colleague{User.objects.count()}@example.com", is_staff=True)
    user.groups.set(Group.objects.filter(name=group))
    return Agent().sign_in(user.email)


def test_each_count_links_to_exactly_its_rows(shop):
    scarf, now = shop.stocked("Scarf", 108), timezone.now()
    whole, partly, sent, disputed = (shop.buy((scarf, "M", 2)) for _ in range(4))
    shop.buy(scarf, paid=False, paymentMethod="ON_COLLECTION")
    fulfilment.ship(partly, {partly.lines.get().pk: 1})
    fulfilment.ship(sent)
    line = sent.lines.get()
    returns.decline(returns.request(line, reason="Worn", quantity=1), reason="Worn")
    returns.request(line, reason="Fit", quantity=1)
    for order in (sent, whole):
        refunds.by_line(order, {order.lines.get().pk: 1}, restock=True)
    payouts.mark_sent(Refund.objects.first())
    for status in ("won", "needs_response"):
        payment = disputed.payments.get()
        disputed.disputes.create(
            payment=payment, reference=status, amount=1, status=status, stated_at=now
        )
    for cancelled_at in (None, now):
        Fitting.objects.create(starts=now, ends=now, cancelled_at=cancelled_at)
    for status in Delivery.Status:
        Delivery.objects.create(status=status)
    mail.deliver.using(run_after=now + timedelta(hours=1)).enqueue({"to": "late@example.com"}, 1)
    lost = mail.deliver.enqueue({"to": "lost@example.com"})
    others = DBTaskResult.objects.exclude(task_path=mail.deliver.module_path)
    (others | DBTaskResult.objects.filter(pk=lost.id)).update(status="FAILED")

    result = shop.owner.call("get_waiting_work")

    counts = {row["kind"]: row["count"] for row in result["waiting"]}
    ones = (
        "toCollect unpaid fittings returns refunds disputes failedMail delayedMail failedWebhooks"
    )
    assert counts == {"toShip": 2} | dict.fromkeys(ones.split(), 1)
    assert "withdrawals" in result["clear"]
    home = shop.owner.client.get("/admin/")
    assert "Partly shipped" in home.text
    assert [count.queue.url for count in home.context["waiting"]] == [
        row["url"] for row in result["waiting"]
    ]
    for queue in (queue for queue in waiting.QUEUES if queue.page.endswith("changelist")):
        listed = shop.owner.client.get(queue.url)
        assert set(listed.context["cl"].result_list) == set(queue.rows(shop.owner.user)), queue.key
        assert ("lost@example.com" in listed.text) == (queue.key == "failedMail")


def test_staff_are_told_only_of_what_they_may_open(shop):
    shop.buy(shop.stocked("Scarf", 108))
    packer = colleague("Fulfilment")
    result = packer.call("get_waiting_work")
    assert pick(result["waiting"], "kind", "count") == [("toShip", 1)]
    assert {"returns", "fittings", "failedMail"} & set(result["clear"]) == {"returns"}
    assert "/admin/reports/" not in packer.client.get("/admin/").text
    assert packer.client.get("/admin/reports/").status_code == 403
    assert packer.call("get_reorder_advice")["error"] == "UNAUTHORIZED_ACCESS"
    buyer = colleague("Merchandiser")
    assert "Orders to ship" not in buyer.client.get("/admin/").text
    assert buyer.client.get("/admin/reports/").status_code == 200


def test_a_manager_sees_failed_mail_and_tries_it_again_but_cannot_read_it(shop):
    lost = mail.deliver.enqueue({"to": "lost@example.com", "body": "A secret link"})
    DBTaskResult.objects.filter(pk=lost.id).update(status="FAILED")
    manager, page = colleague("Manager"), "/admin/django_tasks_database/dbtaskresult/"
    assert pick(manager.call("get_waiting_work")["waiting"], "kind") == [("failedMail",)]
    shown = manager.client.get(f"{page}{lost.id}/change/")
    assert shown.status_code == 200 and "A secret link" not in shown.text
    manager.client.post(page, {"action": "try_again", "_selected_action": lost.id})
    assert DBTaskResult.objects.get(pk=lost.id).status == "READY"


def test_the_home_and_the_desk_show_the_reports_figures(shop):
    scarf = shop.stocked("Scarf", 108)
    midnight = timezone.localtime(timezone=ZONE).replace(hour=0, minute=0, second=0)
    orders = [shop.buy(scarf) for _ in range(5)]
    shop.buy(scarf, paid=False)
    for order, channel, agent in zip(
        orders, ("page", "mcp", "mcp"), ("", "Ada", "<b>"), strict=False
    ):
        Order.objects.filter(pk=order.pk).update(channel=channel, agent=agent)
    move_to(midnight, orders[0])
    move_to(midnight - timedelta(seconds=1), orders[3])
    move_to(midnight - timedelta(days=70), orders[4])
    upkeep.run()
    refunds.by_line(orders[4], {}, shipping=True, restock=False)

    home = words(shop.owner.client.get("/admin/"))

    for phrase in (
        "Today’s sales €348.00 3 paid orders, €290.00 without tax After €12.00 in refunds",
        "Net, 30 days €390.00 4 orders",
        "75% 3 of 4 orders",
        "Assistant, by MCP 2 orders €200.00 Website 1 order €100.00",
        "<b> 1 order €100.00 Ada 1 order €100.00",
    ):
        assert phrase in home
    today = str(midnight.date())
    assert shop.report(**{"from": today})["net"] == "290.00"
    weeks = shop.report("product", **{"from": str(midnight.date() - timedelta(days=55))})
    desk = shop.owner.call("get_store_summary")
    assert pick([desk], "revenue", "unitsSold") == pick(weeks["rows"][:1], "net", "units")
    assert "agent" in shop.report("agent")["untrusted"]
