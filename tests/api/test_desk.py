"""The desk's tools by token. Each result is held to the API's document."""

from datetime import timedelta

from django.utils import timezone

from agentia.operations.queue import drain
from tests.api.clients import Program
from tests.helpers import BLOUSE
from tests.remote.client import path_of


def test_a_price_changes_only_after_her_approval_at_the_desk(staff, mailoutbox):
    program = Program(email=staff.user.email)

    def call(tool, **arguments):
        result = program.call(tool, **arguments)
        assert result["success"], result
        return result

    def price():
        return staff.call("get_available_product_variants", productId=BLOUSE)["variants"][0][
            "price"
        ]

    for tool in ("get_store_policies", "get_changeset"):
        call(tool)
    call("list_products", limit=50)
    call("begin_changeset", title="Weekend", goal="Sell")
    call("stage_markdown", percent=90, seller="slow")
    assert not call("validate_changeset")["valid"]
    call("stage_markdown", percent=10, seller="slow")
    assert any("breakEven" in change for change in call("get_changeset")["changes"])
    call("discard_changeset")

    changeset = call("begin_changeset", title="Dearer", goal="Earn")["changesetId"]
    call("stage_price_change", productId=BLOUSE, newPrice="190.00", reason="Silk is dearer")
    call("stage_featured_product", productId=BLOUSE)
    days = [str(timezone.localdate() + timedelta(days=n)) for n in (-1, 2)]
    call("stage_campaign", name="Silk", starts=days[0], ends=days[1])
    call("get_changeset")
    call("unstage_change", kind="campaign")
    call("get_store_summary")
    asked, _ = call("request_commit"), call("request_commit")
    refused = program.post("commit_approved_changes")
    assert (refused.status_code, refused.json()["error"]) == (409, "APPROVAL_REQUIRED")
    assert price() == "185.00"

    drain()
    (mail,) = (mail for mail in mailoutbox if "Dearer" in mail.subject)
    assert asked["approvalUrl"] in mail.body
    desk = path_of(asked["approvalUrl"])
    assert desk in staff.client.get("/admin/agent/").text
    click = {"do": "approve", "changesetId": changeset, "revision": asked["revision"]}
    assert program.client.post(desk, click).status_code == 403
    staff.client.post(desk, click)
    assert desk not in staff.client.get("/admin/agent/").text

    commit = call("commit_approved_changes", key="a")
    assert call("commit_approved_changes", key="a") == commit
    assert price() == "190.00"
    call("get_commit_history"), call("get_commit_history", commitId=commit["commitId"])
    call("list_campaigns"), call("begin_rollback", commitId=commit["commitId"])
