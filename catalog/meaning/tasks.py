"""Keeps the vectors up with the catalogue, in the background."""

import logging
from hashlib import sha256

from django.conf import settings
from django.core.cache import cache
from django_tasks import task

from catalog.models import VectorSpace
from shop import changelog

logger = logging.getLogger(__name__)
RETRY_SECONDS = 15 * 60


def _turn() -> str:
    return f"embedding:{sha256(settings.SEARCH_MODEL.encode()).hexdigest()}"


def queue_embedding() -> None:
    """Queue the work if there is any, unless it is under way or has lately failed."""
    if not settings.SEARCH_MODEL:
        return
    spaces = VectorSpace.objects.filter(model_name=settings.SEARCH_MODEL)
    is_current = spaces.filter(revision=changelog.latest()).exists()
    if not is_current and cache.add(_turn(), True, RETRY_SECONDS):
        embed_products.enqueue()


@task(priority=-40)
def embed_products() -> None:
    from catalog.meaning import encoding, indexing  # with NumPy, which only a model needs

    try:
        indexing.catch_up()
    except encoding.ModelUnavailableError as error:
        logger.info("%s", error)  # a shop may well have no network, and searches by words
    else:
        cache.delete(_turn())
