from functools import partial
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from tqdm import tqdm

from catalog.meaning import indexing
from catalog.meaning.encoding import ModelUnavailableError
from catalog.models import ProductVector


class Command(BaseCommand):
    help = "Fetch the search's model, and return once every product is ready for search."

    def handle(self, **options: Any) -> None:
        if not settings.SEARCH_MODEL:
            self.stdout.write("AGENTIA_SEARCH_MODEL is empty, so the shop searches by words alone.")
            return
        try:
            indexing.catch_up(partial(tqdm, desc="Embedding", disable=None, leave=False))
        except ModelUnavailableError as error:
            raise CommandError(
                f"{error}\nCheck the network and AGENTIA_SEARCH_MODEL. Search by words still works."
            ) from error
        count = ProductVector.objects.count()
        self.stdout.write(f"Ready for search with {settings.SEARCH_MODEL}: {count:,} products.")
