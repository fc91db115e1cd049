from typing import Any

from django.core.management.base import BaseCommand

from agentia.staff.reports.services import journal
from shop.current import visit


class Command(BaseCommand):
    help = "Work out the reports' figures again from every order. The shop may stay open."

    def handle(self, *args: Any, **options: Any) -> None:
        with visit():
            self.stdout.write(f"Orders read again: {journal.rebuild()}.")
