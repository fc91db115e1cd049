"""The production server: granian in each web process, and one process for background work."""

import asyncio
import gc
import os
import resource
import socket
import threading
import time
from argparse import ArgumentTypeError
from collections.abc import Callable

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.core.management.base import CommandError, CommandParser
from django.core.wsgi import get_wsgi_application
from django.db import connection
from django.test import RequestFactory
from granian.constants import HTTPModes, Interfaces
from granian.http import HTTP1Settings
from granian.log import LogLevels
from granian.server.embed.asyncio import Server

from agentia.operations import supervisor
from agentia.operations.background import Background
from agentia.operations.bridge import Bridge
from catalog import meaning, shelf
from catalog.search import missed
from catalog.search.finding import find
from catalog.search.query import Query
from shop import languages
from shop.current import visit
from webmcp import audit

PAGE_THREADS = 12  # in each process, besides those that may be waiting for the stylist's model
BACKLOG = 2048
# For a request's headers, and so for an idle connection. deploy/Caddyfile keeps one for less.
IDLE_SECONDS = 60
MAX_HEADER_BYTES = 64 * 1024
START_SECONDS = 60
#: New objects before the collector runs. Python's 700 would run it several times in each page.
COLLECT_AFTER = 20_000


def between(minimum: int, maximum: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not minimum <= int(text) <= maximum:
            raise ArgumentTypeError(f"use a number from {minimum} to {maximum}")
        return int(text)

    return number


def add_arguments(parser: CommandParser) -> None:
    parser.add_argument("--port", type=between(0, 65535), default=8000, help="8000 by default")
    parser.add_argument(
        "--workers",
        type=between(1, 256),
        default=min(os.cpu_count() or 1, 4),
        help="web processes; by default one for each core, up to 4",
    )


def _bind(host: str, port: int) -> socket.socket:
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
    except OSError as error:
        listener.close()
        raise CommandError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Choose another with --port."
        ) from error
    return listener


def reserve(host: str, port: int) -> socket.socket:
    """Take the port before any slow work, so that a taken one is reported at once."""
    listener = _bind(host, port)
    shown = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
    settings.LOCAL_URL = f"http://{shown}:{listener.getsockname()[1]}"
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, shown]
    return listener


def run(reserved: socket.socket, *, workers: int, ready: Callable[[], None]) -> None:
    """Serve at the reserved address until the process is told to stop."""
    address = reserved.getsockname()[:2]
    _, max_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max_files, max_files))  # one for each connection
    application = _load()

    def web(stopping: threading.Event) -> None:
        shelf.follow_in_background(stopping, also=meaning.refresh)
        missed.write_in_background(stopping)
        with audit.writing_in_background():
            serve_pages(application, address, stopping)

    # Another shop may have begun to listen meanwhile, and granian would share the port with it.
    _bind(*address).close()

    def started() -> None:
        _wait_until_listening(reserved.family, address)
        ready()

    supervisor.supervise([*[web] * workers, _work_in_background], started=started)


def _load() -> WSGIHandler:
    """Load and warm the application once, for the forked processes to share."""
    application = get_wsgi_application()
    with visit():
        shelf.current().fresh_index()
        paths = ["/", "/products/", *(piece.url for piece in find(Query(), limit=1).pieces)]
        paths = [languages.path_in(code, path) for code in languages.offered() for path in paths]
    for path in paths:
        application.get_response(RequestFactory().get(path, secure=True, HTTP_HOST="localhost"))
    connection.close()
    if connection.vendor == "postgresql":
        connection.close_pool()  # type: ignore[attr-defined]
    gc.freeze()  # or the collector would touch, and so copy, every shared page
    gc.set_threshold(COLLECT_AFTER)
    return application


def _wait_until_listening(family: int, address: tuple[str, int]) -> None:
    for _ in range(START_SECONDS * 20):
        with socket.socket(family) as probe:
            if not probe.connect_ex(address):
                return
        time.sleep(0.05)
    raise CommandError("No web process has started. The log above says why.")


def serve_pages(
    application: WSGIHandler, address: tuple[str, int], stopping: threading.Event
) -> None:
    """Answer requests until the event is set, and then finish those under way."""

    async def serve() -> None:
        server = Server(
            Bridge(application, threads=settings.STYLIST_AT_ONCE + PAGE_THREADS),
            *address,
            interface=Interfaces.ASGINL,
            http=HTTPModes.http1,
            http1_settings=HTTP1Settings(IDLE_SECONDS * 1000, max_buffer_size=MAX_HEADER_BYTES),
            websockets=False,
            backlog=BACKLOG,
            backpressure_timeout=10_000,
            log_level=LogLevels.error,  # its warnings name the client's address
            log_dictconfig={"loggers": {"_granian": {"propagate": True}}},
        )
        told = asyncio.create_task(asyncio.to_thread(stopping.wait))
        told.add_done_callback(lambda _: server.stop())
        try:
            await server.serve()
        finally:
            stopping.set()

    asyncio.run(serve())


def _work_in_background(stopping: threading.Event) -> None:
    background = Background()
    background.start()
    stopping.wait()
    background.stop(grace=supervisor.GRACE_SECONDS - 1)
