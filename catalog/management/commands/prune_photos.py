from datetime import timedelta
from typing import Any

from django.core.files.storage import default_storage
from django.core.management.base import BaseCommand, CommandParser
from django.utils import timezone

from catalog import photos, picture_files, pictures
from catalog.admin.photos import KEPT
from catalog.models import Photo

#: A newer file may belong to a form that is still open.
MIN_AGE = KEPT + timedelta(days=1)


class Command(BaseCommand):
    help = f"Delete stored pictures that nothing shows, once they are {MIN_AGE.days} days old."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--dry-run", action="store_true", help="only count them")

    def handle(self, *, dry_run: bool, **options: Any) -> None:
        try:
            _, stored = default_storage.listdir(picture_files.FOLDER)
        except FileNotFoundError:  # nothing has been uploaded yet
            stored = []
        before = timezone.now() - MIN_AGE
        shown = photos.shown_names(Photo.objects.all()) | pictures.names_in_use()
        unused = {f"{picture_files.FOLDER}/{name}" for name in stored} - shown
        old = [name for name in unused if default_storage.get_modified_time(name) < before]
        if not dry_run:
            photos.delete_unused(old)
        self.stdout.write(f"Unused files {'found' if dry_run else 'deleted'}: {len(old):,}.")
