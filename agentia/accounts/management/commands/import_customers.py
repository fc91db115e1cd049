from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from agentia.accounts.services.importing import import_customers
from catalog import shelf
from catalog.transfer.tables import BadFile


class Command(BaseCommand):
    help = "Import Shopify's customer file, with addresses and without passwords."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="CSV or .xlsx")
        parser.add_argument("--dry-run", action="store_true", help="Report, and change nothing.")

    def handle(self, *, file: Path, dry_run: bool, **options: Any) -> None:
        try:
            with file.open("rb") as opened, shelf.visit():
                report = import_customers(file=opened, dry_run=dry_run)
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror}.") from error
        except BadFile as error:
            raise CommandError(f"Nothing was imported.\n{error}") from error
        for adjustment in report.adjustments:
            self.stdout.write(str(adjustment))
        self.stdout.write(
            f"Customers: {report.created} new, {report.updated} updated, "
            f"{report.unchanged} unchanged. Addresses: {report.addresses} new."
        )
        if dry_run:
            self.stdout.write("This was a dry run, so nothing was changed.")
        elif report.created:
            self.stdout.write("Each sets a password at /account/reset/. No mail was sent.")
