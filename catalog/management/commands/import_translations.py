from typing import IO, Any

from django.core.management.base import CommandParser

from catalog.transfer.commands import ImportCommand
from catalog.transfer.translations import import_translations


class Command(ImportCommand):
    help = "Import Shopify's translation CSV. One bad row stops it before anything changes."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--dry-run", action="store_true", help="only say what would change")

    def import_file(self, file: IO[bytes], options: dict[str, Any]) -> list[str]:
        return import_translations(file, encoding=options["encoding"], dry_run=options["dry_run"])
