"""Weighs the listing as Chromium receives it, without pictures: `python -m benchmarks.weight`."""

import os
import shutil
import tempfile
from collections import Counter
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.support import Demo, save

FLAGS = [
    "--enable-features=WebMCP",
    "--disable-background-networking",
    "--disable-component-update",
]


def weigh(url: str) -> dict[str, int]:
    """Bytes of each kind, compressed as the server sent them."""
    with sync_playwright() as playwright:
        path = os.environ.get("AGENTIA_CHROMIUM") or shutil.which("chromium")
        page = playwright.chromium.launch(executable_path=path, args=FLAGS).new_page()
        requests = []
        page.on("requestfinished", lambda request: requests.append(request))
        page.goto(url, wait_until="networkidle")
        weights: Counter[str] = Counter()
        for request in requests:
            if request.resource_type != "image":
                kind = "our script" if request.resource_type == "script" else request.resource_type
                kind = "htmx" if "htmx" in request.url else kind
                kind = "tool definitions" if "/definitions/" in request.url else kind
                weights[kind] += request.sizes()["responseBodySize"]
        return dict(weights)


def main(arguments: list[str] | None = None) -> None:
    with tempfile.TemporaryDirectory() as work:
        shop = Demo(Path(work))
        shop.serve(workers=1)
        try:
            weights = weigh(f"{shop.url}/products/")
        finally:
            shop.stop()
    save("weight", {"bytes": weights})
    print(weights, sum(weights.values()))


if __name__ == "__main__":
    main()
