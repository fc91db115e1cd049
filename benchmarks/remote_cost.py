"""What a search and an addition cost at /mcp, against the same tools called from a browser."""

import argparse
import json
import tempfile
from collections.abc import Callable
from itertools import cycle
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.support import BLOUSE, Answer, Demo, Visitor, save

VERSION = "2026-07-28"
META = {
    "io.modelcontextprotocol/protocolVersion": VERSION,
    "io.modelcontextprotocol/clientInfo": {"name": "Benchmark", "version": "1"},
    "io.modelcontextprotocol/clientCapabilities": {},
}
QUERIES = ["red silk blouse", "linen shirt", "men's jeans under $200", "cashmere vest", "white tee"]
PIECE = {"productId": BLOUSE, "size": "M"}
Call = Callable[..., Answer]


def remote_agent(port: int) -> Call:
    """Return a new guest's way to call tools. It passes on the cartId that it is given."""
    visitor, held = Visitor(port), {}

    def call(name: str, **arguments: Any) -> Answer:
        params = {"name": name, "arguments": held | arguments, "_meta": META}
        body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        headers = {"MCP-Protocol-Version": VERSION, "Mcp-Method": "tools/call", "Mcp-Name": name}
        headers |= {"Content-Type": "application/json", "Cookie": ""}
        answer = visitor.send("POST", "/mcp", json.dumps(body), **headers)
        if cart := json.loads(answer.text)["result"]["structuredContent"].get("cart"):
            held["cartId"] = cart["cartId"]
        return answer

    return call


def one_visit(call: Call, query: str) -> dict[str, float]:
    answers = {
        "search": call("search_products", query=query),
        "search for five": call("search_products", query=query, limit=5),
        "first addition": call("add_to_cart", **PIECE),
        "later addition": call("add_to_cart", **PIECE),
    }
    assert all('"success":true' in answer.text for answer in answers.values()), answers
    return {name: answer.milliseconds for name, answer in answers.items()}


def compare(port: int, rounds: int) -> dict[str, dict[str, float]]:
    """Take turns between the two ways, so that a busy machine slows both alike."""
    visits: dict[str, list[dict[str, float]]] = {"browser": [], "remote": []}
    for _, query in zip(range(rounds), cycle(QUERIES)):
        visits["browser"].append(one_visit(Visitor(port).tool, query))
        visits["remote"].append(one_visit(remote_agent(port), query))
    figures = {}
    for step in visits["browser"][0]:
        browser, remote = (median(visit[step] for visit in way) for way in visits.values())
        measured = {"browser ms": browser, "remote ms": remote, "ratio": remote / browser}
        figures[step] = {name: round(value, 2) for name, value in measured.items()}
    return figures


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=500)
    options = parser.parse_args(arguments)
    with tempfile.TemporaryDirectory() as directory:
        shop = Demo(Path(directory))
        shop.serve(workers=1)
        try:
            compare(shop.port, 20)  # to warm it
            figures = compare(shop.port, options.rounds)
        finally:
            shop.stop()
    save("remote_cost", {"rounds": options.rounds, "medians": figures})
    print(json.dumps(figures, indent=1))


if __name__ == "__main__":
    main()
