"""Varied requests while orders are placed, here and in the peers: `python -m benchmarks.mix`."""

import argparse
import shutil
from collections import defaultdict
from contextlib import ExitStack

from benchmarks.mix import running
from benchmarks.mix.demand import SHARES, Demand
from benchmarks.mix.oscar import Oscar
from benchmarks.mix.ours import Agentia
from benchmarks.mix.shops import DRAWN, Round, Shop
from benchmarks.mix.vendure import Vendure
from benchmarks.support import save

PEERS = ["vendure", "oscar"]


def varied(shops: dict[str, Shop], demand: Demand, options: argparse.Namespace) -> dict:
    """Load the shops in turn, so that a slow minute falls on all of them."""
    rounds: dict[str, dict[str, list[Round]]] = {name: defaultdict(list) for name in shops}
    asked = defaultdict(set)
    for turn in range(options.rounds):
        for kind in options.kinds:
            wishes = demand.wishes(kind, turn, DRAWN * options.seconds)
            for name, shop in shops.items():
                if kind in shop.KINDS:
                    done = rounds[name][kind]
                    done.append(shop.measure(wishes, options.seconds, sales=options.orders))
                    print(f"{kind:14} {name:15}", done[-1], flush=True)
            answered = wishes[: rounds["agentia"][kind][-1].answered]
            asked[kind] |= {wish.identity for wish in answered}
    figures = {
        field: {
            name: {kind: [round(getattr(r, field), 2) for r in done] for kind, done in own.items()}
            for name, own in rounds.items()
        }
        for field in ("rate", "orders", "cpu")
    }
    return figures | {"distinct": {kind: len(wishes) for kind, wishes in asked.items()}}


def warm(shops: dict[str, Shop], demand: Demand, options: argparse.Namespace) -> dict:
    rates: dict[str, dict[str, float]] = {name: {} for name in shops}
    for kind in (kind for kind in options.kinds if kind in SHARES):
        wish = demand.repeated(kind)
        for name, shop in shops.items():
            if kind in shop.KINDS:
                done = shop.measure([wish], options.seconds, sales=0)
                rates[name][kind] = round(done.rate, 2)
                print(f"warm {kind:9} {name:15}", done, flush=True)
    return rates


def read_options(arguments: list[str] | None) -> argparse.Namespace:
    parser = running.parser(__doc__)
    parser.add_argument("--kinds", nargs="+", choices=Shop.KINDS, default=Shop.KINDS)
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=PEERS)
    parser.add_argument("--size", type=int, default=0, help="repeat the catalogue to this many")
    parser.add_argument("--solr", default=shutil.which("solr"), help="Solr 9's program, for Oscar")
    options = parser.parse_args(arguments)
    needed = ["wrk", *(["node", "npm"] if "vendure" in options.peers else [])]
    if missing := [program for program in needed if not shutil.which(program)]:
        parser.error(f"Install {' and '.join(missing)}.")
    if options.solr and not shutil.which(options.solr):
        parser.error(f"{options.solr} is not a program.")
    if "oscar" in options.peers and not options.solr:
        print("No --solr was given, so Oscar searches with Whoosh, which is slower.")
    return options


def main(arguments: list[str] | None = None) -> None:
    options = read_options(arguments)
    with ExitStack() as stack:
        work, postgres = running.workplace(options, stack)
        ours = Agentia(work, options.catalogue, options.size, postgres, stack)
        oscar = Oscar(ours.folder.parent, options.solr, postgres, stack)
        peers = {"vendure": Vendure(ours.folder.parent, postgres, stack), "oscar": oscar}
        shops: dict[str, Shop] = {"agentia": ours} | {name: peers[name] for name in options.peers}
        for shop in shops.values():
            shop.build_once()
        if options.build_only:
            return
        demand = ours.demand()
        for shop in shops.values():
            shop.open(demand)
        if "oscar" in shops:
            shops["oscar_load_all"] = oscar.loading_all()
        print(f"Agentia is at port {ours.port}, in process {ours.processes[0].pid}", flush=True)
        for shop in shops.values():
            shop.warm_up(demand)
        figures = running.setting(options, ours) | {"products": len(demand.pieces)}
        figures["oscar searches with"] = "Solr" if options.solr else "Whoosh"
        figures |= varied(shops, demand, options)
        figures["warm"] = warm(shops, demand, options)
    if set(options.peers) == set(PEERS) and set(options.kinds) == set(Shop.KINDS):
        save("mix", figures)


if __name__ == "__main__":
    main()
