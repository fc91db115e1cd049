from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from orders.documents.exports import REPORTS
from orders.forms.accounts import PeriodForm
from shop.current import get_shop, visit
from webmcp.spreadsheets import csv_lines


class Command(BaseCommand):
    help = "Write payments and refunds, daily takings or invoice requests as CSV."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("report", nargs="?", choices=REPORTS, default="payments")
        parser.add_argument("--from", dest="first", metavar="DATE", help="The first day.")
        parser.add_argument("--to", dest="last", metavar="DATE", help="The last day.")

    def handle(self, *args: Any, report: str, **options: Any) -> None:
        form = PeriodForm(options)
        if not form.is_valid():
            raise CommandError(next(iter(form.errors.values()))[0])
        with visit():
            for line in csv_lines(REPORTS[report](form.period(), get_shop().currency)):
                self.stdout.write(line, ending="")
