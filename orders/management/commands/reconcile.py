from importlib import import_module
from typing import Any

from django.apps import apps
from django.core.management.base import BaseCommand, CommandError
from django.utils.module_loading import module_has_submodule

from cart import coupons
from catalog.services import bookings, stock
from orders.documents import reconciliation as documents
from orders.giftcards import reconciliation as gift_cards
from orders.services import reconciliation, work_reconciliation
from shop.current import visit


class Command(BaseCommand):
    help = "Check stock, orders, parcels, payments, refunds, invoices, gift cards and reports."

    @visit()
    def handle(self, *args: Any, **options: Any) -> None:
        found = [*stock.discrepancies(), *coupons.discrepancies(), *reconciliation.discrepancies()]
        found += bookings.discrepancies()
        found += [*documents.discrepancies(), *gift_cards.discrepancies()]
        found += work_reconciliation.discrepancies()
        for app in apps.get_app_configs():
            if module_has_submodule(app.module, "reconciliation"):
                found += import_module(f"{app.name}.reconciliation").discrepancies()
        for line in found:
            self.stderr.write(line)
        if found:
            raise CommandError(f"The books do not balance: {len(found)} found.")
        self.stdout.write("The books balance.")
