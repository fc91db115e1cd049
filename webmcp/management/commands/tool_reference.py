from typing import Any

from django.core.management.base import BaseCommand

from webmcp.reference import reference


class Command(BaseCommand):
    help = "Print every tool and its parameters as Markdown. It needs no database."

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(reference())
