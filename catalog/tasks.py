"""Background work on the catalogue."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait

from django.core.exceptions import ValidationError
from django_tasks import task

from catalog import changes, photos
from catalog.models import Photo
from catalog.transfer.download import SECONDS, download

AT_ONCE = 4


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
    pool.shutdown(wait=False)  # a server that drips its headers must not hold up the worker
    for downloaded in wait(downloads, timeout=SECONDS + 5).done:
        photo = downloads[downloaded]
        unfilled = taken.filter(pk=photo.pk, file="")
        try:
            photos.attach(photo, photos.render(downloaded.result()))
        except ValidationError as error:
            unfilled.update(problem=error.messages[0])
            continue
        with changes.changing():
            unfilled.update(file=photo.file.name, renditions=photo.renditions, problem="")
            changes.touch([photo.product_id])
