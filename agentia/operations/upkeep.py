"""Drops records that have had their time."""

from datetime import timedelta

from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from agentia.operations.models import Round
from shop import changelog
from webmcp import audit, consent, handover


def run() -> None:
    audit.prune()
    consent.prune()
    handover.prune()
    changelog.prune()
    now = timezone.now()
    # A task may hold a whole e-mail, so it goes soon. A failed one stays for staff to see.
    DBTaskResult.objects.successful().filter(finished_at__lt=now - timedelta(hours=1)).delete()
    DBTaskResult.objects.failed().filter(finished_at__lt=now - timedelta(days=14)).delete()
    Round.objects.filter(minute__lt=now - timedelta(hours=1)).delete()
