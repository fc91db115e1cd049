from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from catalog.transfer.translations import translation_rows
from shop import languages
from webmcp.spreadsheets import csv_lines


class Command(BaseCommand):
    help = "Write every text and its translations to standard output as Shopify's translation CSV."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--language",
            action="append",
            choices=list(languages.NAMES),
            help="by default, all that are turned on beside the main one",
        )

    def handle(self, *, language: list[str] | None, **options: Any) -> None:
        if not (codes := language or languages.offered()[1:]):
            raise CommandError("The shop has one language. Name another with --language.")
        for line in csv_lines(translation_rows(codes)):
            self.stdout.write(line, ending="")
