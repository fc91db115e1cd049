from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from agentia.redirects.services import import_redirects
from catalog.transfer.tables import BadFile


class Command(BaseCommand):
    help = "Import Shopify's redirect CSV. All or nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **options: Any) -> None:
        try:
            with file.open("rb") as opened:
                self.stdout.write(import_redirects(opened))
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror}.") from error
        except BadFile as error:
            raise CommandError(f"Nothing was imported.\n{error}") from error
