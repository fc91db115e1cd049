"""Does the lab predict where the shop saturates? `python -m benchmarks.saturation`.

Measures each kind of request alone, and two mixes that the lab's model is not calibrated on.
"""

import argparse
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path
from random import Random
from statistics import median
from timeit import repeat

from agentia.staff.lab.deployment import MIXES, ROUTES, graph_of
from agentia.staff.lab.graph import Component, Connection, Graph, Scenario
from agentia.staff.lab.simulation.run import Run
from benchmarks import demo_pages
from benchmarks.load import CONNECTIONS, Deck, Request
from benchmarks.support import RESULTS, Demo, Visitor, save

TOLERANCE = 25  # percent


def requests_of(port: int) -> dict[str, Request]:
    pages = {name.lower().replace(" ", "_"): r for name, r in demo_pages.requests(port).items()}
    path, query = "/webmcp/tools/search_products", {"query": "silk blouse"}
    return pages | {"tool_call": Request.json(Visitor(port), path, ['"success":true'], query)}


def rate(requests: dict[str, Request], shares: dict[str, float], seconds: int) -> float:
    """Requests a second with every connection busy. One wrong response fails the run."""
    dice, chosen = Random(0), [requests[key] for key, n in shares.items() for _ in range(int(n))]
    # Each connection is dealt every eighth request, and must get the whole mix in its own order.
    hands = [dice.sample(chosen, len(chosen)) for _ in range(CONNECTIONS)]
    deck = Deck([request for turn in zip(*hands, strict=True) for request in turn])
    run = deck.run(seconds)
    Visitor(deck.port).get("/healthz")  # waits behind the requests that wrk abandoned
    return round(run.rate, 1)


def measure(folder: Path, seconds: int, rounds: int) -> dict[str, list[float]]:
    loads: dict[str, dict[str, float]] = {key: {key: 1} for key in ROUTES} | MIXES
    rates: dict[str, list[float]] = {name: [] for name in loads}
    shop = Demo(folder / "shop")
    shop.serve()
    try:
        requests = requests_of(shop.port)
        rate(requests, dict.fromkeys(ROUTES, 1), seconds)  # warms both workers
        for _ in range(rounds):  # in turns, so that a slow moment falls on every load
            for name, shares in loads.items():
                rates[name].append(rate(requests, shares, seconds))
    finally:
        shop.stop()
    # A refused add redirects too, so count the bags themselves.
    with closing(sqlite3.connect(next((folder / "shop").rglob("*.sqlite3")))) as database:
        (bags,) = database.execute("SELECT count(*) FROM cart_bag").fetchone()
    assert bags >= sum(rates["add_to_bag"]) * seconds
    return rates


def simulator_milliseconds(size: int = 100) -> float:
    """For a graph in which each component calls two later ones."""
    components = [Component(str(n), str(n), "service", 900, 25, attempts=2) for n in range(size)]
    pairs = [(n, later) for n in range(size) for later in (2 * n + 1, n + 10) if later < size]
    connections = [Connection(str(a), str(b), calls=0.7) for a, b in dict.fromkeys(pairs)]
    graph, scenario = Graph(800, components, connections, []), Scenario("timed", "Timed")
    runs = repeat(lambda: Run(graph, scenario, graph.by_id).chain(), number=1, repeat=7)
    return round(median(runs) * 1000, 1)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=2, help="of each load, in each round")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args(arguments)
    with tempfile.TemporaryDirectory() as folder:
        rates = measure(Path(folder), options.seconds, options.rounds)
    capacities = {key: median(rates[key]) for key in ROUTES}
    measured = {name: median(rates[name]) for name in MIXES}
    graph = graph_of({"capacities": capacities, "machine": ""})
    predicted = {
        scenario.id: round(Run(graph, scenario, graph.by_id).saturation, 1)
        for scenario in graph.scenarios
        if scenario.id in MIXES
    }
    errors = {name: round(100 * (predicted[name] / measured[name] - 1), 1) for name in MIXES}
    figures = {"capacities": capacities, "saturation": measured, "predicted": predicted}
    figures["milliseconds"] = {"100 components": simulator_milliseconds()}
    save("saturation", figures | {"error_percent": errors, "rounds": rates})
    print(figures, f"\nErrors in percent: {errors}\nWritten to {RESULTS / 'saturation.json'}")
    if max(map(abs, errors.values())) > TOLERANCE:
        raise SystemExit(f"A prediction is off by more than {TOLERANCE}%.")


if __name__ == "__main__":
    main()
