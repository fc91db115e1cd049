"""The options and the database that both of the mix's commands share."""

import argparse
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from benchmarks.mix.ours import Agentia
from benchmarks.mix.shops import ORDERS_A_SECOND
from benchmarks.support import Postgres


def parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--catalogue", type=Path, help="a Shopify product file")
    parser.add_argument("--work", type=Path, help="keep the shops here between runs")
    parser.add_argument("--build-only", action="store_true")
    parser.add_argument("--seconds", type=int, default=3, help="of each load, in each round")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--orders", type=float, default=ORDERS_A_SECOND, help="in a second")
    return parser


def workplace(options: argparse.Namespace, stack: ExitStack) -> tuple[Path, Postgres]:
    """Return the folder for the shops, and the one PostgreSQL that they use."""
    if not options.catalogue:
        print("No --catalogue was given, so this runs on generated pieces.", flush=True)
    work = (options.work or Path(stack.enter_context(tempfile.TemporaryDirectory()))).resolve()
    work.mkdir(parents=True, exist_ok=True)
    work.chmod(0o755)  # PostgreSQL may run as another user
    postgres = Postgres(work / "postgres")
    postgres.start()
    stack.callback(postgres.stop)
    return work, postgres


def setting(options: argparse.Namespace, shop: Agentia) -> dict[str, Any]:
    """Return what a run's figures must be read with."""
    return {
        "catalogue": options.catalogue.name if options.catalogue else "generated pieces",
        "search model": shop.has_model(),
        "rounds": options.rounds,
        "seconds": options.seconds,
        "orders aimed at": options.orders,
    }
