"""What the server and each middleware add to a request: `python -m benchmarks.layers`.

Every figure is processor time, so waiting for the disk or for another process does not count.
"""

import multiprocessing
import os
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from itertools import pairwise
from multiprocessing.connection import Connection
from pathlib import Path
from statistics import median
from typing import Any

import django
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.http import HttpResponse
from django.test import RequestFactory

from benchmarks.load import Deck, Request
from benchmarks.support import BLOUSE, TOKEN, Demo, Visitor, save
from tests.operations.machines import eventually, free_port, listening

REQUESTS, WARM_UP, SECONDS = 1500, 100, 4
PROBE = f"{__name__}.probe"
DJANGO, VIEW = "Django's handler and signals", "Finding and running the view"
HEADERS = {
    "Host": "localhost",
    "Cookie": f"csrftoken={TOKEN}; visitor={TOKEN}",
    "X-CSRFToken": TOKEN,
    "Accept-Encoding": "gzip",
}
FACTORY = RequestFactory(headers=HEADERS)
KINDS = {
    "Product page": lambda: FACTORY.get(f"/products/{BLOUSE}/"),
    "Product by tool": lambda: FACTORY.post(
        "/webmcp/tools/get_product_details", {"productId": BLOUSE}, "application/json"
    ),
}

#: The running request's time inside each probe, innermost first, and in each `process_view`.
_inside: list[float] = []
_in_hooks: dict[str, float] = {}


def probe(get_response: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def middleware(request: Any) -> Any:
        began = time.thread_time()
        response = get_response(request)
        _inside.append(time.thread_time() - began)
        return response

    return middleware


def _timed(hook: Any) -> Callable[..., Any]:
    def run(*arguments: Any) -> Any:
        began = time.thread_time()
        response = hook(*arguments)
        _in_hooks[type(hook.__self__).__name__] = time.thread_time() - began
        return response

    return run


def middleware() -> dict[str, dict[str, float]]:
    """Return each layer's median microseconds for each kind of request, less a probe's own."""
    names = [path.rpartition(".")[2] for path in settings.MIDDLEWARE]
    settings.MIDDLEWARE = [PROBE, PROBE, *(p for own in settings.MIDDLEWARE for p in (own, PROBE))]
    handler: Any = WSGIHandler()
    handler._view_middleware = list(map(_timed, handler._view_middleware))
    figures = {}
    for kind, make in KINDS.items():
        spent = defaultdict(list)
        for _ in range(WARM_UP + REQUESTS):
            _inside.clear()
            environ = make().environ
            began = time.thread_time()
            response = handler(environ, lambda *_: None)
            response.close()
            nested = [time.thread_time() - began, *reversed(_inside)]
            assert response.status_code == 200
            around, own, *layers = (outer - inner for outer, inner in pairwise(nested))
            spent[DJANGO].append(around)
            for name, seconds in zip(names, layers, strict=True):
                spent[name].append(seconds - own + _in_hooks.get(name, 0))
            spent[VIEW].append(nested[-1] - sum(_in_hooks.values()))
        figures[kind] = {
            name: round(max(median(all_[WARM_UP:]), 0) * 1e6, 1) for name, all_ in spent.items()
        }
    return figures


def _serve_one_text(port: int, parent: Connection) -> None:
    from agentia.operations.server import serve_pages

    def application(environ: Any, start_response: Any) -> HttpResponse:
        response = HttpResponse("a page " * 1500)
        response.close = lambda: None  # Django's signal is counted with its handler
        start_response("200 OK", list(response.items()))
        return response

    def tell_the_time() -> None:
        while parent.recv():
            parent.send(time.process_time())
        stopping.set()

    stopping = threading.Event()
    threading.Thread(target=tell_the_time).start()
    serve_pages(application, ("127.0.0.1", port), stopping)


def server() -> float:
    """Return the microseconds of granian, the bridge and its threads, for a fixed 10 KB page."""
    port, (ours, theirs) = free_port(), multiprocessing.Pipe()
    process = multiprocessing.get_context("fork").Process(
        target=_serve_one_text, args=[port, theirs], daemon=True
    )
    process.start()

    def used() -> float:
        ours.send(True)
        return ours.recv()

    try:
        eventually(lambda: listening(port))
        deck = Deck([Request(Visitor(port), "/", ["a page"])])
        deck.run(1)
        before = used()
        answered = deck.run(SECONDS).answered
        return round((used() - before) / answered * 1e6, 1)
    finally:
        ours.send(False)
        process.join()


def main(arguments: list[str] | None = None) -> None:
    with tempfile.TemporaryDirectory() as work:
        shop = Demo(Path(work))
        shop.serve(workers=1)
        shop.stop()
        os.environ.update(shop.env, AGENTIA_TOOL_RATE="1000000")  # counted, and never refused
        os.environ["DJANGO_SETTINGS_MODULE"] = "agentia.settings"
        django.setup()
        from webmcp import audit

        figures: dict[str, Any] = {"server": server()}
        with audit.writing_in_background():
            figures["layers"] = middleware()
    save("layers", figures)
    print(figures)


if __name__ == "__main__":
    main()
