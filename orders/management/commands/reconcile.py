from typing import Any

from django.core.management.base import BaseCommand, CommandError

from cart import coupons
from catalog.services import stock
from orders.documents import reconciliation as documents
from orders.giftcards import reconciliation as gift_cards
from orders.services import reconciliation


class Command(BaseCommand):
    help = "Check stock, totals, coupons, payments, refunds, returns, invoices and gift cards."

    def handle(self, *args: Any, **options: Any) -> None:
        found = [*stock.discrepancies(), *coupons.discrepancies(), *reconciliation.discrepancies()]
        found += [*documents.discrepancies(), *gift_cards.discrepancies()]
        for line in found:
            self.stderr.write(line)
        if found:
            raise CommandError(f"The books do not balance: {len(found)} found.")
        self.stdout.write("The books balance.")
