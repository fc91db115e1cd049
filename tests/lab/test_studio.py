import json

import pytest
from django.contrib.auth import get_user_model
from django.contrib.auth.models import Permission
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from agentia.lab.models import Architecture, Proposal
from agentia.lab.services.library import DATA
from tests.helpers import race
from tests.lab.studio import OUTAGE, REPLICAS, STUDIO, Studio

SHIPPED = json.loads((DATA / "saturation.json").read_text())


def statuses():
    return [proposal.status for proposal in Proposal.objects.order_by("pk")]


def upload(content):
    return SimpleUploadedFile("saturation.json", content.encode())


def test_applying_a_proposal_makes_a_revision_and_the_others_stale(selected):
    first, second = (selected.propose(REPLICAS, title=title)["proposalId"] for title in "ab")
    for _ in range(2):
        selected.press("apply", proposalId=first)
    assert "has changed since" in selected.press("apply", proposalId=second).text
    assert (selected.revision, statuses()) == (2, ["applied", "stale"])
    assert selected.simulate()["errorPercent"] == 0
    assert selected.simulate(withProposal=second)["error"] == "STALE_REVISION"
    assert selected.propose(REPLICAS | {"replicas": 5})["error"] == "STALE_REVISION"


def test_of_two_proposals_applied_at_once_one_wins(transactional_db, selected):
    ids = [selected.propose(REPLICAS | {"replicas": n})["proposalId"] for n in (4, 5)]
    other = Studio().sign_in("owner@example.com")
    race(
        lambda: selected.press("apply", proposalId=ids[0]),
        lambda: other.press("apply", proposalId=ids[1]),
    )
    assert (selected.revision, sorted(statuses())) == (2, ["applied", "stale"])


def test_a_rejected_proposal_cannot_be_applied(selected):
    proposal = selected.propose(REPLICAS, title="<script>x</script>")["proposalId"]
    assert "<script>x" not in selected.press("reject", proposalId=proposal).text
    assert "already rejected" in selected.press("apply", proposalId=proposal).text
    assert selected.revision == 1


def test_the_inspector_saves_a_revision_and_an_old_form_keeps_what_was_typed(selected):
    selected.propose(REPLICAS)
    selected.press("edit", baseRevision=1, componentId="product_db", capacity=400)
    assert (selected.simulate()["bottleneck"]["utilization"], statuses()) == (200, ["stale"])
    late = selected.press("edit", baseRevision=1, componentId="checkout", notes="Mine")
    assert "now at revision 2" in late.text and "Mine</textarea>" in late.text
    selected.press("restore", number=1)
    assert (selected.revision, selected.simulate()["bottleneck"]["utilization"]) == (3, 320)


def test_a_person_can_draft_and_apply_by_hand(selected):
    new = {"op": "add_component", "componentId": "fraud", "kind": "service", "capacity": 40}
    joined = {"op": "add_connection", "source": "checkout", "target": "fraud"}
    for revision, change in enumerate([new, joined], start=1):
        selected.press("draft", baseRevision=revision, **change)
        selected.press("apply", proposalId=Proposal.objects.first().pk)
    assert "fraud gets 80" in selected.press("run", scenarioId="baseline").text
    assert selected.simulate("baseline")["bottleneck"]["utilization"] == 200


def test_staff_need_one_permission_to_study_and_another_to_change(selected):
    proposal = selected.propose(REPLICAS)["proposalId"]
    user = get_user_model().objects.create(email="junior@example.com", is_staff=True)
    junior = Studio().sign_in(user.email)
    assert junior.client.get(STUDIO).status_code == 403
    assert junior.call("get_architecture_summary")["error"] == "UNAUTHORIZED_ACCESS"
    user.user_permissions.add(Permission.objects.get(codename="view_architecture"))
    assert "320%" in junior.press("run", scenarioId=OUTAGE).text
    assert junior.press("apply", proposalId=proposal).status_code == 403


def test_a_real_shop_has_only_its_own_model(studio, settings):
    settings.DEMO = False
    assert "no such model" in studio.press("open", slug="example").text
    assert [item.slug for item in Architecture.objects.all()] == ["shop"]


@pytest.mark.parametrize("mix", ["baseline", "flash_sale"])
def test_the_shops_model_predicts_the_recorded_saturation_of_an_unseen_mix(studio, mix):
    studio.press("open", slug="shop")
    studio.press("flow", flow="Browsing flow")
    predicted = studio.simulate(mix)["saturatesAt"]
    assert predicted == pytest.approx(SHIPPED["saturation"][mix], rel=0.25)


def test_staff_load_their_own_benchmark_and_an_edit_makes_a_figure_assumed(studio):
    studio.press("open", slug="shop")
    studio.press("flow", flow="Bag flow")
    for bad in ("", "[]", "{", " " * 70_000, json.dumps(SHIPPED | {"capacities": {"bag": 1}})):
        assert "Nothing was changed" in studio.press("load", benchmark=upload(bad)).text
    theirs = SHIPPED | {"machine": "Ours", "capacities": dict.fromkeys(SHIPPED["capacities"], 100)}
    studio.press("load", benchmark=upload(json.dumps(theirs)))
    result = studio.simulate("baseline")
    assert (result["saturatesAt"], result["bottleneck"]["utilization"]) == (100, 50)
    assert "(Ours): capacity of 1 of 4 components, cost of 2 kinds" in result["assumptions"]
    studio.press("edit", baseRevision=2, componentId="web", capacity=90)
    assert "(Ours): cost of 2 kinds" in studio.simulate("baseline")["assumptions"]
    studio.press("edit", baseRevision=3, componentId="web", replicas=10)
    assert studio.simulate("baseline")["saturatesAt"] == 900


def test_the_studios_queries_do_not_grow_with_its_proposals(selected):
    def queries(title):
        selected.propose(REPLICAS, title=title)
        selected.client.get(STUDIO)
        with CaptureQueriesContext(connection) as made:
            selected.client.get(STUDIO)
        return len(made)

    assert len({queries(title) for title in "abc"}) == 1


@pytest.mark.parametrize("model", ["architecture", "revision", "proposal", "selection"])
def test_the_admin_lists_the_records_and_cannot_add_any(selected, model):
    selected.propose(REPLICAS)
    assert "Worked example" in selected.client.get(f"/admin/lab/{model}/").text
    assert selected.client.get(f"/admin/lab/{model}/add/").status_code == 403
