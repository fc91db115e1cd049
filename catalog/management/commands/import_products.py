from functools import partial
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from tqdm import tqdm

from catalog import shelf
from catalog.transfer.importing import import_products
from catalog.transfer.tables import BadFile


class Command(BaseCommand):
    help = "Import a Shopify or WooCommerce product file, as CSV or .xlsx. All or nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--dry-run", action="store_true", help="only say what would change")
        parser.add_argument("--no-images", action="store_true", help="do not fetch pictures")
        parser.add_argument(
            "--update-stock", action="store_true", help="replace the shop's counts with the file's"
        )

    def handle(self, *, file: Path, dry_run: bool, **options: Any) -> None:
        try:
            with file.open("rb") as opened, shelf.visit():
                report = import_products(
                    opened,
                    dry_run=dry_run,
                    fetch_pictures=not options["no_images"],
                    update_stock=options["update_stock"],
                    progress=partial(
                        tqdm, desc="Importing", unit="batch", disable=None, leave=False
                    ),
                )
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror}.") from error
        except BadFile as error:
            raise CommandError(f"Nothing was imported.\n{error}") from error
        lines = list(map(str, report.adjustments))
        if dry_run:
            lines += [f"{slug}: {what}" for slug, what in report.changes]
            lines += [f"… and {report.unlisted:,} more changes."] if report.unlisted else []
        lines += [*report.summary, "A dry run: nothing was changed." if dry_run else "Imported."]
        self.stdout.write("\n".join(lines))
