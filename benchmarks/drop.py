"""A drop: every shopper has one of a few units in the bag, and then they all press Confirm."""

import argparse
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from statistics import median
from typing import Any

from benchmarks.buyers import SIZE, buyer
from benchmarks.fleet import Fleet, fleet
from benchmarks.support import BLOUSE, Visitor, save

SHOPS = {"two nodes on PostgreSQL": (2, True), "one node on SQLite": (1, False)}


def drop(shop: Fleet, shoppers: int, units: int) -> dict[str, Any]:
    shop.stock(units, size=SIZE)
    ports = [shop.nodes[n // 2 % len(shop.nodes)].port for n in range(shoppers)]
    with ThreadPoolExecutor(16) as pool:
        buyers = list(pool.map(buyer, range(shoppers), ports))
    began = time.perf_counter()
    with ThreadPoolExecutor(shoppers) as pool:
        outcomes = list(pool.map(lambda one, port: one.click(port), buyers, ports))
    seconds = time.perf_counter() - began
    stored = shop.query("SELECT number FROM orders_order WHERE email LIKE 'buyer%'")
    confirmed = [outcome.order for outcome in outcomes if outcome.order]
    refusals = [outcome.text for outcome in outcomes if not outcome.order]
    stock = Visitor(ports[0]).call("check_product_stock", productId=BLOUSE, size=SIZE)
    return {
        "shoppers": shoppers,
        "units": units,
        "confirmed": len(confirmed),
        "stored orders are those confirmed": sorted(confirmed) == sorted(row[0] for row in stored),
        "told that it sold out": sum("sold out" in text for text in refusals),
        "told something else": Counter(text for text in refusals if "sold out" not in text),
        "statuses": Counter(outcome.status for outcome in outcomes),
        "stock left": stock["variants"][0]["stock"],
        "seconds to answer everyone": round(seconds, 1),
        "median wait in seconds": round(median(o.milliseconds for o in outcomes) / 1000, 1),
        "logged": shop.logged(),
        "reconciles": shop.reconciles(),
    }


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shoppers", type=int, default=1000)
    parser.add_argument("--units", type=int, default=50)
    options = parser.parse_args(arguments)
    figures = {}
    for name, (nodes, postgres) in SHOPS.items():
        with fleet(nodes=nodes, postgres=postgres) as shop:
            figures[name] = drop(shop, options.shoppers, options.units)
        print(name, figures[name], flush=True)
    save("drop", figures)
    for run in figures.values():
        assert run["confirmed"] == options.units and run["stored orders are those confirmed"]
        assert run["reconciles"] and not run["told something else"] and not run["logged"]


if __name__ == "__main__":
    main()
