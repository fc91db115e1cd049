from typing import IO, Any

from django.core.management.base import CommandParser

from catalog.transfer.commands import ImportCommand
from orders.giftcards.importing import import_cards


class Command(ImportCommand):
    help = "Import gift cards with their balances. One without its full code is mailed a new one."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--dry-run", action="store_true", help="only say what would change")

    def import_file(self, file: IO[bytes], options: dict[str, Any]) -> list[str]:
        report = import_cards(file=file, dry_run=options["dry_run"], encoding=options["encoding"])
        dry = ["This was a dry run, so nothing was changed or sent."] if options["dry_run"] else []
        return [*map(str, report.adjustments), report.summary, *dry]
