"""Forgets the suppliers' sheets that were uploaded and never imported."""

from datetime import timedelta

from django.utils import timezone

from catalog.models import SupplierSheet

KEPT = timedelta(days=30)


def run() -> None:
    waiting = SupplierSheet.objects.filter(imported_at=None).only("pk")
    waiting.filter(uploaded_at__lt=timezone.now() - KEPT).delete()
