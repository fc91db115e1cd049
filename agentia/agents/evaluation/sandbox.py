"""A process with a shop of its own, which cannot reach the real one's data or services."""

import multiprocessing
import os
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from tempfile import TemporaryDirectory

import django
from django.conf import settings
from django.core.management import call_command

SHOPS_OWN = ("AGENTIA_", "DATABASE_URL", "REDIS_URL", "EMAIL_URL", "STRIPE_")
MODELS_OWN = ("AGENTIA_STYLIST_", "AGENTIA_SEARCH_MODEL")


def _open_shop(folder: str, demo: bool) -> None:
    for name in list(os.environ):
        if name.startswith(SHOPS_OWN) and not name.startswith(MODELS_OWN):
            del os.environ[name]
    os.environ.update(
        AGENTIA_DATA_DIR=folder, AGENTIA_TOOL_RATE="0", DJANGO_SETTINGS_MODULE="agentia.settings"
    )
    settings.DEMO = demo
    django.setup()
    from agentia.demo.loading import load  # models can be imported only now

    call_command("migrate", interactive=False, verbosity=0)
    if demo:
        load()


@contextmanager
def scratch_shop(*, demo: bool = True) -> Iterator[ProcessPoolExecutor]:
    # Spawned, since a fork would inherit this process's settings and connections.
    spawning = multiprocessing.get_context("spawn")
    with (
        TemporaryDirectory(prefix="agentia-evals-") as folder,
        ProcessPoolExecutor(1, spawning, _open_shop, (folder, demo)) as process,
    ):
        yield process
