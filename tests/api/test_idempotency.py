from datetime import timedelta

import pytest
from django.contrib.auth.models import Group
from django.utils import timezone

from agentia.agents.idempotency.models import UsedKey
from agentia.agents.idempotency.services import KeyReused, once, prune
from tests.helpers import race


def write():
    number = Group.objects.filter(name__startswith="Row").count() + 1
    return {"name": Group.objects.create(name=f"Row {number}").name}


def send(owner="till", key="k", request="a", work=write, **options):
    return once(owner=owner, key=key, request=request, work=work, **options)


def test_a_key_writes_once_for_its_owner_and_request(db):
    assert send() == ({"name": "Row 1"}, False)
    assert send() == ({"name": "Row 1"}, True)
    assert "Row" not in UsedKey.objects.get().answer
    with pytest.raises(KeyReused):
        send(request="b")
    assert send(owner="warehouse") == ({"name": "Row 2"}, False)

    UsedKey.objects.update(used_at=timezone.now() - timedelta(hours=49))
    prune()
    assert send(request="b") == ({"name": "Row 3"}, False)


def test_a_key_stays_unused_when_its_work_breaks_or_is_not_kept(db):
    with pytest.raises(ZeroDivisionError):
        send(work=lambda: (write(), 1 / 0))
    assert send(work=lambda: "busy", keep=lambda value: False) == ("busy", False)
    assert send() == ({"name": "Row 1"}, False)


def test_senders_that_race_share_one_answer(transactional_db):
    answers = race(*[send] * 6)
    assert [answer.value for answer in answers] == [{"name": "Row 1"}] * 6
    assert sum(not answer.is_repeat for answer in answers) == 1
