from typing import Any

from django.core.management.base import BaseCommand, CommandError

from cart import coupons
from catalog.services import stock
from orders.documents import reconciliation as documents
from orders.services import reconciliation


class Command(BaseCommand):
    help = (
        "Check stock, totals, coupons, payments, refunds, returns and invoices against each other."
    )

    def handle(self, *args: Any, **options: Any) -> None:
        found = [*stock.discrepancies(), *coupons.discrepancies(), *reconciliation.discrepancies()]
        found += documents.discrepancies()
        for line in found:
            self.stderr.write(line)
        if found:
            raise CommandError(f"The books do not balance: {len(found)} found.")
        self.stdout.write("The books balance.")
