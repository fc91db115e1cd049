"""Background work on the catalogue."""

import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django_tasks import task

from catalog import changes, photos, picture_files
from catalog.models import Photo
from catalog.transfer.download import SECONDS, download

AT_ONCE = 4


class _Deleted(threading.local):
    def __init__(self) -> None:
        #: The files of the photos that this thread has deleted since it last queued any.
        self.names: set[str] = set()


_deleted = _Deleted()


def queue_pictures(ids: Sequence[int]) -> int:
    """Have those of the photos that have an address and no file fetched. Returns how many."""
    unfetched = Photo.objects.filter(file="").exclude(source_url="")
    count = sum(
        unfetched.filter(pk__in=ids[start : start + 5000]).update(waiting=True, problem="")
        for start in range(0, len(ids), 5000)
    )
    if count:
        fetch_pictures.enqueue()
    return count


@task(priority=-50)
def fetch_pictures() -> None:
    """Fetch a few, each product's first picture first, then queue again so mail gets its turn."""
    batch = list(Photo.objects.filter(waiting=True).order_by("position", "pk")[:AT_ONCE])
    if not batch:
        return
    # Taken off the list first: a picture that kills the worker is not met again.
    taken = Photo.objects.filter(pk__in=[photo.pk for photo in batch])
    taken.update(waiting=False, problem="The download has not finished.")
    fetch_pictures.enqueue()
    pool = ThreadPoolExecutor(AT_ONCE)
    downloads = {pool.submit(download, photo.source_url): photo for photo in batch}
    pool.shutdown(wait=False)  # a slow name server must not hold up the worker
    for downloaded in wait(downloads, timeout=SECONDS + 5).done:
        photo = downloads[downloaded]
        unfilled = taken.filter(pk=photo.pk, file="")
        try:
            photos.attach(photo, picture_files.render(downloaded.result()))
        except ValidationError as error:
            unfilled.update(problem=error.messages[0])
            continue
        with changes.changing():
            kept = unfilled.update(file=photo.file.name, renditions=photo.renditions, problem="")
            changes.touch([photo.product_id])
        if not kept:  # the photo was deleted during the download
            photos.delete_unused(photos.file_names(photo))


def photo_deleted(instance: Photo, **kwargs: Any) -> None:
    """Have a deleted photo's files removed. One task serves all that a transaction deletes."""
    _deleted.names |= photos.file_names(instance)
    transaction.on_commit(_queue_deletion)


def _queue_deletion() -> None:
    names, _deleted.names = _deleted.names, set()
    if names:
        delete_files.enqueue(sorted(names))


@task(priority=-60)
def delete_files(names: list[str]) -> None:
    """Remove these files from storage, except those that a photo still shows."""
    photos.delete_unused(names)
