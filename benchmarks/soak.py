"""Mixed shopping at a fixed rate, watching the workers' memory and upkeep's pruning."""

import argparse
import time
from collections import Counter
from typing import Any

from benchmarks.fleet import Fleet, fleet
from benchmarks.shoppers import Shoppers
from benchmarks.support import save

#: Each table that upkeep prunes: the column that dates a row, and the rows that may go.
PRUNED = {
    "cart_bag": ("changed_at", "user_id IS NULL AND id > 2"),  # the first two stay in use
    "webmcp_consent": ("asked_at", "true"),
    "webmcp_toolcall": ("at", "true"),
}
LONG_AGO = "'2001-01-01'"


def backdate(shop: Fleet) -> dict[str, int]:
    """Retention is longer than a run, so the rows made so far are given an old date."""
    for table, (column, rows) in PRUNED.items():
        shop.query(f"UPDATE {table} SET {column} = {LONG_AGO} WHERE {rows}")
    return dated(shop, "=")


def dated(shop: Fleet, comparison: str) -> dict[str, int]:
    return {
        table: shop.count(f"{table} WHERE {column} {comparison} {LONG_AGO}")
        for table, (column, _) in PRUNED.items()
    }


def soak(shop: Fleet, minutes: int, rate: float) -> dict[str, Any]:
    node = shop.nodes[0]
    shop.stock(10_000)
    shoppers, workers = Shoppers(node.port, 62), node.worker_ids()
    actions = [*shoppers.pages().items(), *shoppers.tools().items()]
    failures: Counter[str] = Counter()
    memory, done, began = [round(node.megabytes(), 1)], 0, time.monotonic()
    for minute in range(1, minutes + 1):
        while (spent := time.monotonic() - began) < minute * 60:
            time.sleep(max(0, done / rate - spent))
            name, act = actions[done % len(actions)]
            try:
                act()
            except (AssertionError, KeyError, OSError, ValueError) as error:
                failures[f"{name}: {error}"[:200]] += 1
            done += 1
        memory.append(round(node.megabytes(), 1))
        print(f"Minute {minute}: {done} actions, {memory[-1]} MB, {dict(failures)}", flush=True)
        if minute == minutes // 2:
            aged = backdate(shop)
    return {
        "minutes": minutes,
        "actions": done,
        "actions planned": round(minutes * 60 * rate),
        "kinds of action": len(actions),
        "failures": failures,
        "largest worker's MB, each minute": memory,
        "workers replaced": len(set(workers) - set(node.worker_ids())),
        "rows backdated halfway": aged,
        "of those, left at the end": dated(shop, "="),
        "newer rows kept": dated(shop, ">"),
        "logged": shop.logged(),
        "reconciles": shop.reconciles(),
    }


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=10, choices=range(3, 1441), metavar="N")
    parser.add_argument("--rate", type=float, default=5, help="actions a second")
    options = parser.parse_args(arguments)
    with fleet(nodes=1) as shop:
        figures = soak(shop, options.minutes, options.rate)
    save("soak", figures)
    assert figures["reconciles"] and not figures["failures"], figures
    assert not any(figures["of those, left at the end"].values()), figures


if __name__ == "__main__":
    main()
