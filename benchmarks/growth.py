"""Times every page, tool, admin list and command as the shop grows: `python -m benchmarks.growth`.

The shops run side by side and are asked in turn, so that the ratios come from the same minutes.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from benchmarks.aftercare import Aftercare
from benchmarks.shoppers import Shoppers, Timed
from benchmarks.staff import Staff
from benchmarks.support import Demo, Postgres, save
from tests.operations.machines import ROOT

SAMPLES = {"pages": 21, "tools": 15, "admin": 3, "staff tools": 5}


def run(shop: Demo, *arguments: str) -> float:
    began = time.perf_counter()
    command = [sys.executable, "-m", *arguments]
    subprocess.run(command, cwd=ROOT, env=shop.env, check=True, stdout=subprocess.DEVNULL)
    return round(time.perf_counter() - began, 1)


def in_turns(shops: list[dict[str, Timed]], samples: int) -> dict[str, list[float]]:
    found = {}
    for name in (name for name in shops[0] if all(name in shop for shop in shops)):
        rounds = [[shop[name]() for shop in shops] for _ in range(samples + 1)][1:]
        found[name] = [round(median(times), 2) for times in zip(*rounds, strict=True)]
        print(f"{name:45}", *found[name], flush=True)
    return found


def build(work: Path, size: int, database: Postgres | None) -> Demo:
    """A shop with as many orders as products. One that is there already is kept."""
    name = f"{'postgresql' if database else 'sqlite'}_{size}"
    stored = {"DATABASE_URL": database.url(name)} if database else {}
    shop = Demo(work / name, AGENTIA_PROXIES="1", **stored)
    if not (shop.directory / "built").exists():
        if database:
            database.create(name)
        shop.serve(workers=1, products=size)
        shop.stop()
        (shop.directory / "built").touch()
    run(shop, "agentia", "migrate")
    run(shop, "benchmarks.many_orders", str(size))
    run(shop, "agentia", "rebuild_reports")
    if database:
        database.query(name, "VACUUM ANALYZE")
    return shop


def timed(people: Shoppers, kind: str) -> dict[str, Timed]:
    if kind in ("pages", "tools"):
        return getattr(people, kind)() | getattr(Aftercare(people), kind)()
    return Staff(people).admin() if kind == "admin" else Staff(people).tools()


def commands(shops: list[Demo]) -> dict[str, list[float]]:
    """The import is of the smallest shop's own file."""
    with tempfile.TemporaryDirectory() as folder:
        file, archive = Path(folder, "products.csv"), Path(folder, "backup")
        file.write_text(shops[0].run("export_products").stdout)
        lines = {
            "reconcile": ["reconcile"],
            "export_products": ["export_products"],
            "import_products, 62 of them": ["import_products", str(file), "--no-images"],
        }
        seconds = {n: [run(shop, "agentia", *line) for shop in shops] for n, line in lines.items()}
        seconds["backup"] = [
            run(shop, "agentia", "backup", f"{archive}{n}") for n, shop in enumerate(shops)
        ]
    return seconds


def measure(shops: list[Demo], sizes: list[int]) -> dict:
    figures: dict = {"sizes": sizes}
    with ExitStack() as stack:
        seconds = figures["seconds"] = {"demo, until it answers": []}
        for shop in shops:
            seconds["demo, until it answers"].append(round(shop.serve(workers=1), 1))
            stack.callback(shop.stop)
        people = [Shoppers(shop.port, size) for shop, size in zip(shops, sizes, strict=True)]
        for kind, samples in SAMPLES.items():
            if kind == "admin":
                figures["megabytes"] = [round(shop.megabytes()) for shop in shops]
            figures[kind] = in_turns([timed(one, kind) for one in people], samples)
        figures["megabytes_after_admin"] = [round(shop.megabytes()) for shop in shops]
        seconds |= commands(shops)
    print({key: value for key, value in figures.items() if key not in SAMPLES})
    return figures


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[62, 10_000, 100_000])
    parser.add_argument("--only", choices=["sqlite", "postgresql"])
    parser.add_argument("--work", type=Path, help="keep the shops here between runs")
    parser.add_argument("--build-only", action="store_true")
    options = parser.parse_args(arguments)
    with ExitStack() as stack:
        work = options.work or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        work.mkdir(exist_ok=True)
        work.chmod(0o755)  # PostgreSQL may run as another user
        for kind in [options.only] if options.only else ["sqlite", "postgresql"]:
            database = Postgres(work / "postgres") if kind == "postgresql" else None
            if database:
                database.start()
                stack.callback(database.stop)
            shops = [build(work, size, database) for size in options.sizes]
            if not options.build_only:
                save(f"growth_{kind}", measure(shops, options.sizes))


if __name__ == "__main__":
    main()
