"""The production server: gunicorn, with one more process for background work."""

import gc
import os
import socket
import time
from argparse import ArgumentTypeError
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError, CommandParser
from django.core.wsgi import get_wsgi_application
from django.db import connection
from django.test import RequestFactory
from gunicorn.app.base import BaseApplication
from gunicorn.workers.gthread import ThreadWorker

from agentia.operations.background import Background
from catalog import shelf

PAGE_THREADS = 12  # in each process, besides those that may be waiting for the stylist's model
GRACE_SECONDS = 20


def between(least: int, most: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not least <= int(text) <= most:
            raise ArgumentTypeError(f"use a number from {least} to {most}")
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


def reserve(host: str, port: int) -> socket.socket:
    """Take the port before any slow work, so that a taken one is reported at once."""
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
    except OSError as error:
        listener.close()
        raise CommandError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Choose another with --port."
        ) from error
    shown = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
    settings.LOCAL_URL = f"http://{shown}:{listener.getsockname()[1]}"
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, shown]
    return listener


class Worker(ThreadWorker):
    """Gunicorn restarts a worker that dies, so the background process is one of its workers."""

    in_background = False

    def run(self) -> None:
        if not self.in_background:
            return super().run()
        background = Background()
        background.start()
        while self.alive and self.ppid == os.getppid():
            self.notify()
            time.sleep(0.2)
        background.stop(grace=GRACE_SECONDS - 1)


def _cast(arbiter: Any, worker: Worker) -> None:
    worker.in_background = not any(other.in_background for other in arbiter.WORKERS.values())


def _recast(arbiter: Any) -> None:
    """A reload starts the new workers while the old ones still live."""
    for worker in arbiter.WORKERS.values():
        worker.in_background = False


class Server(BaseApplication):
    def __init__(self, listener: socket.socket, *, workers: int, ready: Callable[[], None]) -> None:
        self.options = {
            "bind": f"fd://{listener.detach()}",
            "workers": workers + 1,
            "worker_class": Worker,
            "threads": settings.STYLIST_AT_ONCE + PAGE_THREADS,
            "preload_app": True,
            "timeout": 120,
            "graceful_timeout": GRACE_SECONDS,
            "keepalive": 75,  # longer than a proxy keeps an idle connection
            "limit_request_line": 8190,
            "forwarded_allow_ips": "",  # the settings say which proxy headers to believe
            "control_socket_disable": True,
            "loglevel": "error",  # its warnings name the client's address
            "pre_fork": _cast,
            "on_reload": _recast,
            "when_ready": lambda arbiter: ready(),
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        """What is built here is built once, and shared by the forked workers."""
        application = get_wsgi_application()
        with shelf.visit():
            shelf.current().index  # noqa: B018
        for path in ("/", "/products/"):
            application.get_response(RequestFactory().get(path, secure=True, HTTP_HOST="localhost"))
        connection.close()
        if connection.vendor == "postgresql":
            connection.close_pool()  # type: ignore[attr-defined]
        gc.freeze()  # or the collector would touch, and so copy, every shared page
        return application
