"""What a search and an addition cost by UCP's REST binding, against the browser's tools."""

import argparse
import json
import tempfile
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import cycle
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.remote_cost import QUERIES, one_visit
from benchmarks.support import BLOUSE, Answer, Demo, Visitor, save

VERSION = "2026-08-25"
CAPABILITIES = {
    f"dev.ucp.shopping.{name}": [{"version": VERSION}]
    for name in ("catalog.search", "catalog.lookup", "cart")
}


class Profile(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.send_response(200)
        self.end_headers()
        profile = {"ucp": {"version": VERSION, "capabilities": CAPABILITIES}}
        self.wfile.write(json.dumps(profile).encode())

    def log_message(self, *args: Any) -> None:
        pass


class Platform:
    def __init__(self, port: int, profile_url: str) -> None:
        self.visitor, self.profile_url = Visitor(port), profile_url
        in_m = [{"name": "Size", "label": "M"}]
        found = self.send("POST", "catalog/product", id=BLOUSE, selected=in_m)
        self.item = {"id": json.loads(found.text)["product"]["variants"][0]["id"]}

    def send(self, method: str, path: str, **body: Any) -> Answer:
        headers = {"UCP-Agent": f'profile="{self.profile_url}"', "Cookie": ""}
        headers |= {"Content-Type": "application/json", "Idempotency-Key": str(uuid.uuid4())}
        answer = self.visitor.send(method, f"/ucp/{path}", json.dumps(body), **headers)
        assert '"status":"success"' in answer.text, answer
        return answer

    def visit(self, query: str) -> dict[str, float]:
        one, two = ([{"item": self.item, "quantity": n}] for n in (1, 2))
        five = {"limit": 5}
        answers = {
            "search": self.send("POST", "catalog/search", query=query),
            "search for five": self.send("POST", "catalog/search", query=query, pagination=five),
            "first addition": self.send("POST", "carts", line_items=one),
        }
        cart_id = json.loads(answers["first addition"].text)["id"]
        answers["later addition"] = self.send("PUT", f"carts/{cart_id}", line_items=two)
        return {name: answer.milliseconds for name, answer in answers.items()}


def compare(port: int, platform: Platform, rounds: int) -> dict[str, dict[str, float]]:
    """Take turns between the two ways, so that a busy machine slows both alike."""
    queries = zip(range(rounds), cycle(QUERIES))
    turns = [(one_visit(Visitor(port).tool, query), platform.visit(query)) for _, query in queries]
    figures = {}
    for step in turns[0][0]:
        browser, ucp = (median(turn[way][step] for turn in turns) for way in (0, 1))
        measured = {"browser ms": browser, "ucp ms": ucp, "ratio": ucp / browser}
        figures[step] = {name: round(value, 2) for name, value in measured.items()}
    return figures


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=500)
    options = parser.parse_args(arguments)
    server = ThreadingHTTPServer(("127.0.0.1", 0), Profile)
    with server, tempfile.TemporaryDirectory() as directory:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        shop = Demo(Path(directory))
        shop.serve(workers=1)
        try:
            platform = Platform(shop.port, f"http://127.0.0.1:{server.server_port}/profile")
            compare(shop.port, platform, 20)  # to warm it
            figures = compare(shop.port, platform, options.rounds)
        finally:
            shop.stop()
    save("ucp_cost", {"rounds": options.rounds, "medians": figures})
    print(json.dumps(figures, indent=1))


if __name__ == "__main__":
    main()
