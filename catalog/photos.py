"""A photo's files: attaching them and deleting them."""

from collections.abc import Iterable

from django.core.files.storage import default_storage
from django.db.models import QuerySet

from catalog import picture_files
from catalog.models import Photo

LAST_POSITION = 2**15 - 1
NAMES_PER_QUERY = 5000


def attach(photo: Photo, copies: dict[int, bytes]) -> None:
    """Store the copies, and point the photo at them. The caller saves it."""
    names = picture_files.save(copies)
    photo.file, photo.renditions = names[str(max(copies))], names
    photo.waiting, photo.problem = False, ""


def file_names(photo: Photo) -> set[str]:
    """Return the names of a photo's own files. The demo's drawings are not its own."""
    names = {photo.file.name or "", *photo.renditions.values()}
    return {name for name in names if name.startswith(f"{picture_files.FOLDER}/")}


def shown_names(photos: QuerySet[Photo]) -> set[str]:
    """Return the names of all the files that these photos show."""
    rows = photos.order_by().values_list("file", "renditions").iterator()
    return {name for file, renditions in rows for name in (file, *renditions.values())}


def delete_unused(names: Iterable[str]) -> None:
    """Delete the files of former photos, except those that another photo still shows.

    Photos that share a smaller copy share the largest too, which is indexed. So `names` must hold
    all of a photo's files or none.
    """
    listed, shown = list(names), set()
    for start in range(0, len(listed), NAMES_PER_QUERY):
        batch = listed[start : start + NAMES_PER_QUERY]
        shown |= shown_names(Photo.objects.filter(file__in=batch))
    for name in set(listed) - shown:
        default_storage.delete(name)


def thumbnail_url(photo: Photo) -> str:
    name = photo.renditions[min(photo.renditions, key=int)] if photo.renditions else photo.file.name
    return default_storage.url(name) if name else ""
