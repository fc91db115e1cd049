"""Times every report on a shop with many orders: `python -m benchmarks.reports`.

Each time is a whole request over HTTP, for a period that holds every order.
"""

import argparse
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.growth import run
from benchmarks.support import Answer, Demo, Postgres, Visitor, save

GROUPS = ("day", "month", "product", "brand", "size", "country", "channel", "agent")
SAMPLES = 3


def build(work: Path, orders: int, products: int, database: Postgres | None) -> tuple[Demo, float]:
    """A shop that is there already is kept. Also gives the seconds that its journal took."""
    name = f"reports_{'postgresql' if database else 'sqlite'}_{orders}_{products}"
    shop = Demo(work / name, **({"DATABASE_URL": database.url(name)} if database else {}))
    if (built := shop.directory / "built").exists():
        return shop, float(built.read_text())
    if database:
        database.create(name)
    shop.serve(workers=1, products=products)
    shop.stop()
    run(shop, "benchmarks.many_orders", str(orders))
    if database:
        database.query(name, "ANALYZE")
    seconds = run(shop, "agentia", "rebuild_reports")
    if database:
        database.query(name, "VACUUM ANALYZE")
    built.write_text(str(seconds))
    return shop, seconds


def requests(staff: Visitor) -> dict[str, Callable[[], Answer]]:
    today = datetime.now(UTC).date()
    days = {"from": "2000-01-01", "to": str(today + timedelta(days=1))}
    page = f"/admin/reports/?from={days['from']}&to={days['to']}&groupBy="
    past = days | {"to": str(today - timedelta(days=2))}  # it needs the stock as it was
    report = partial(staff.tool, "get_sales_report")
    return {
        **{f"page, by {group}": partial(staff.get, page + group) for group in GROUPS},
        **{f"tool, by {group}": partial(report, **past, groupBy=group) for group in GROUPS},
        "CSV, by product": partial(staff.get, f"{page}product&csv=1"),
        "reorder advice": partial(staff.get, "/admin/reports/reorder/"),
        "the admin's home": partial(staff.get, "/admin/"),
        "the desk": partial(staff.get, "/admin/merchandising/desk/"),
        "search for a client": partial(staff.get, "/admin/clients/?q=sample1234"),
        "a client with 500 orders": partial(staff.get, "/admin/clients/2/"),
    }


def measure(shop: Demo) -> dict[str, int]:
    shop.serve(workers=1)
    try:
        found = {}
        for name, ask in requests(Visitor(shop.port).sign_in("staff@example.com")).items():
            answers = [ask() for _ in range(SAMPLES)]
            assert all(a.status == 200 and '"success":false' not in a.text for a in answers), name
            found[name] = round(median(answer.milliseconds for answer in answers))
            print(f"{name:30}{found[name]:6} ms", flush=True)
        return found
    finally:
        shop.stop()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--orders", type=int, default=100_000)
    parser.add_argument("--products", type=int, default=10_000)
    parser.add_argument("--only", choices=["sqlite", "postgresql"])
    parser.add_argument("--work", type=Path, help="keep the shops here between runs")
    options = parser.parse_args()
    with ExitStack() as stack:
        work = options.work or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        work.mkdir(exist_ok=True)
        work.chmod(0o755)  # PostgreSQL may run as another user
        for kind in [options.only] if options.only else ["sqlite", "postgresql"]:
            database = Postgres(work / "postgres") if kind == "postgresql" else None
            if database:
                database.start()
                stack.callback(database.stop)
            shop, seconds = build(work, options.orders, options.products, database)
            built = {"seconds to read every order once": seconds}
            print(kind, built, flush=True)
            size = {"orders": options.orders, "products": options.products}
            save(f"reports_{kind}", size | built | {"milliseconds": measure(shop)})


if __name__ == "__main__":
    main()
