"""Times every page, tool, admin list and command as the shop grows: `python -m benchmarks.growth`.

The shops run side by side and are asked in turn, so that the ratios come from the same minutes.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from benchmarks.shoppers import Shoppers, Timed
from benchmarks.support import Demo, Postgres, save
from tests.operations.machines import ROOT

SAMPLES = {"pages": 21, "tools": 15, "admin": 3}


def run(shop: Demo, *arguments: str) -> float:
    began = time.perf_counter()
    command = [sys.executable, "-m", *arguments]
    subprocess.run(command, cwd=ROOT, env=shop.env, check=True, stdout=subprocess.DEVNULL)
    return round(time.perf_counter() - began, 1)


def in_turns(shops: list[dict[str, Timed]], samples: int) -> dict[str, list[float]]:
    found = {}
    for name in shops[0]:
        rounds = [[shop[name]() for shop in shops] for _ in range(samples + 1)][1:]
        found[name] = [round(median(times), 2) for times in zip(*rounds, strict=True)]
        print(f"{name:45}", *found[name], flush=True)
    return found


def measure(work: Path, sizes: list[int], database: Postgres | None) -> dict:
    """Each shop has as many orders as products, or the demo's own if those are more."""
    figures: dict = {"sizes": sizes, "seconds": {}}
    with ExitStack() as stack:
        shops = []
        for size in sizes:
            variables = {"DATABASE_URL": database.create(f"shop_{size}")} if database else {}
            shop = Demo(work / f"{'postgres' if database else 'sqlite'}-{size}", **variables)
            first = shop.serve(workers=1, products=size)
            shop.stop()
            run(shop, "benchmarks.many_orders", str(size))
            if database:
                database.query(f"shop_{size}", "VACUUM ANALYZE")
            seconds = {
                "demo, first start": round(first, 1),
                "demo, next start": round(shop.serve(workers=1), 1),
            }
            stack.callback(shop.stop)
            for command in ("reconcile", "export_products"):
                seconds[command] = run(shop, "agentia", command)
            for name, spent in seconds.items():
                figures["seconds"].setdefault(name, []).append(spent)
            shops.append(shop)
        people = [Shoppers(shop.port, size) for shop, size in zip(shops, sizes, strict=True)]
        for kind, samples in SAMPLES.items():
            if kind == "admin":
                figures["megabytes"] = [round(shop.megabytes()) for shop in shops]
            figures[kind] = in_turns([getattr(one, kind)() for one in people], samples)
        figures["megabytes_after_admin"] = [round(shop.megabytes()) for shop in shops]
    print({key: value for key, value in figures.items() if key not in SAMPLES})
    return figures


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[62, 10_000, 100_000])
    parser.add_argument("--only", choices=["sqlite", "postgresql"])
    parser.add_argument("--work", type=Path, help="keep the SQLite shops here between runs")
    options = parser.parse_args(arguments)
    with ExitStack() as stack:
        work = options.work or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        work.mkdir(exist_ok=True)
        if options.only != "postgresql":
            save("growth_sqlite", measure(work, options.sizes, None))
        if options.only != "sqlite":
            database = Postgres()
            stack.callback(shutil.rmtree, database.directory)
            database.start()
            stack.callback(database.stop)
            save("growth_postgresql", measure(work, options.sizes, database))


if __name__ == "__main__":
    main()
