"""Varied pages beside sales, against a warm one, by size: `python -m benchmarks.mix.sizes`."""

import argparse
from collections import defaultdict
from contextlib import ExitStack
from statistics import median

from benchmarks.mix import running
from benchmarks.mix.ours import Agentia
from benchmarks.mix.shops import DRAWN, Round
from benchmarks.support import save

KINDS = ("listing", "product", "search")


def measure(shop: Agentia, options: argparse.Namespace) -> dict[str, list[Round]]:
    """Return each load's rounds, of one request at a time."""
    demand, rounds = shop.demand(), defaultdict(list)
    shop.open(demand)
    shop.warm_up(demand)
    repeated = [demand.repeated("listing")]
    for turn in range(options.rounds):
        loads = {"warm": (repeated, 0), "warm beside sales": (repeated, options.orders)}
        for kind in KINDS:
            loads[kind] = demand.wishes(kind, turn, DRAWN * options.seconds // 2), options.orders
        for name, (wishes, sales) in loads.items():
            done = shop.measure(wishes, options.seconds, sales=sales, connections=1)
            rounds[name].append(done)
            print(f"{shop.size:7} {name:17}", done, flush=True)
    return rounds


def summary(shops: list[dict[str, list[Round]]]) -> dict:
    selling = (rounds[kind] for rounds in shops for kind in KINDS)
    return {
        "orders": round(min(median(each.orders for each in done) for done in selling), 1),
        "milliseconds": [
            {name: [round(1000 / each.rate, 2) for each in done] for name, done in rounds.items()}
            for rounds in shops
        ],
    }


def main(arguments: list[str] | None = None) -> None:
    parser = running.parser(__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1_000, 10_000, 100_000])
    options, measured = parser.parse_args(arguments), []
    with ExitStack() as stack:
        work, postgres = running.workplace(options, stack)
        for size in options.sizes:
            with ExitStack() as serving:
                shop = Agentia(work, options.catalogue, size, postgres, serving)
                shop.build_once()
                if not options.build_only:
                    measured.append(measure(shop, options))
        if measured:
            figures = {"sizes": options.sizes, **summary(measured)}
            save("mix_sizes", running.setting(options, shop) | figures)


if __name__ == "__main__":
    main()
