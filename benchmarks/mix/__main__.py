"""Varied requests while orders are placed, here and in the peers: `python -m benchmarks.mix`."""

from contextlib import ExitStack

from benchmarks.mix import running
from benchmarks.mix.demand import MIXES, SHARES
from benchmarks.mix.ours import Agentia
from benchmarks.mix.shops import DRAWN

KINDS = [*SHARES, *MIXES]


def main(arguments: list[str] | None = None) -> None:
    parser = running.parser(__doc__)
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS)
    parser.add_argument("--size", type=int, default=0, help="repeat the catalogue to this many")
    options = parser.parse_args(arguments)
    with ExitStack() as stack:
        work, postgres = running.workplace(options, stack)
        ours = Agentia(work, options.catalogue, options.size, postgres, stack)
        ours.build_once()
        if options.build_only:
            return
        demand = ours.demand()
        ours.open(demand)
        print(f"Serving at port {ours.port}, from process {ours.processes[0].pid}", flush=True)
        ours.warm_up(demand)
        for turn in range(options.rounds):
            for kind in options.kinds:
                wishes = demand.wishes(kind, turn, DRAWN * options.seconds)
                print(f"{kind:14}", ours.measure(wishes, options.seconds, sales=options.orders))
        for kind in (kind for kind in options.kinds if kind in SHARES):
            print(f"warm {kind:9}", ours.measure([demand.repeated(kind)], 2, sales=0))


if __name__ == "__main__":
    main()
