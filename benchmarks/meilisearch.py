"""Meilisearch on loopback, holding a catalogue's rows, as a peer for the search."""

import subprocess
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory

import requests

from catalog.search.words import FILLER
from tests.operations.machines import eventually, free_port, listening

SEARCHED = "name type color brand sku barcode fabric size tags fit origin sleeve description"
OF_VARIANTS = ("color", "size", "sku", "barcode", "price")
SETTINGS = {
    "searchableAttributes": SEARCHED.split(),  # the most telling first
    "filterableAttributes": ["type", "brand", "color", "size", "price", "in_stock"],
    "rankingRules": ["words", "typo", "proximity", "attribute", "exactness", "in_stock:desc"],
    "stopWords": sorted(FILLER),
}


def documents(rows: list[dict]) -> list[dict]:
    """Return one document for each product, with the sizes that are in stock."""
    products = defaultdict(list)
    for row in rows:
        products[row["id"]].append(row if row["stock"] > 0 else row | {"size": ""})
    return [
        variants[0]
        | {key: sorted({each[key] for each in variants}) for key in OF_VARIANTS}
        | {"number": number, "in_stock": int(any(each["stock"] > 0 for each in variants))}
        for number, variants in enumerate(products.values())
    ]


@contextmanager
def serving(program: str, rows: list[dict]) -> Iterator[Callable[[str], list[str]]]:
    """Yield a function that gives a phrase's first products."""
    port = free_port()

    def ask(method: str, path: str, body: object = None) -> dict:
        answer = requests.request(method, f"http://127.0.0.1:{port}{path}", json=body, timeout=60)
        answer.raise_for_status()
        return answer.json()

    def complete(method: str, path: str, body: object) -> None:
        task = f"/tasks/{ask(method, path, body)['taskUid']}"
        eventually(lambda: ask("GET", task)["finishedAt"])
        assert ask("GET", task)["status"] == "succeeded", ask("GET", task)

    def search(query: str) -> list[str]:
        return [hit["id"] for hit in ask("POST", "/indexes/shop/search", {"q": query})["hits"]]

    command = [program, "--no-analytics", "--http-addr", f"127.0.0.1:{port}"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with (
        TemporaryDirectory() as folder,
        subprocess.Popen(command, cwd=folder, env={}, **quiet) as process,
    ):
        try:
            eventually(lambda: listening(port))
            complete("PATCH", "/indexes/shop/settings", SETTINGS)
            complete("POST", "/indexes/shop/documents?primaryKey=number", documents(rows))
            yield search
        finally:
            process.terminate()
