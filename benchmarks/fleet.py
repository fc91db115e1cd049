"""What the stress runs share: nodes on one database, which must balance its books at the end."""

import re
import shutil
import sqlite3
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from benchmarks import support
from benchmarks.support import BLOUSE, Demo
from tests.operations.machines import Cache


class Postgres(support.Postgres):
    def crash(self) -> None:
        """No checkpoint is written, so the next start has to recover from the log."""
        self._run("pg_ctl", "stop", "-m", "immediate")


@dataclass
class Fleet:
    nodes: list[Demo] = field(default_factory=list)
    postgres: Postgres | None = None
    cache: Cache | None = None

    def query(self, sql: str) -> Any:
        if self.postgres:
            return self.postgres.query("shop", sql)
        with closing(sqlite3.connect(self.nodes[0].directory / "shop.sqlite3")) as database:
            return database.execute(sql).fetchall()

    def count(self, rows: str) -> int:
        return self.query(f"SELECT count(*) FROM {rows}")[0][0]

    def stock(self, units: int, *, size: str = "") -> None:
        """Through the ledger: the blouse in that size, or else every variant."""
        which = {"product__slug": BLOUSE, "size": size} if size else {}
        script = (
            "from catalog.services import stock\n"
            f"for variant in Variant.objects.filter(**{which}):\n"
            f"    stock.count(variant.pk, stock={units})"
        )
        self.nodes[0].must("shell", "-c", script)

    def logged(self) -> dict[str, int]:
        """The warnings and errors in the nodes' logs, by their opening words."""
        logs = "".join(node.log.read_text() for node in self.nodes)
        found = re.findall(r"\b((?:WARNING|ERROR)\]? [^\d\n]{1,70})", logs)
        return dict(Counter(line.strip() for line in found))

    def reconciles(self) -> bool:
        return self.nodes[0].run("reconcile").returncode == 0


@contextmanager
def fleet(*, nodes: int, workers: int = 2, postgres: bool = True, **shared: str) -> Iterator[Fleet]:
    shop = Fleet()
    shared["AGENTIA_SECRET_KEY"] = "for this run only, the same on every node"
    with ExitStack() as stack:
        directory = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        if postgres:
            shop.postgres, shop.cache = Postgres(), Cache()
            stack.callback(shutil.rmtree, shop.postgres.directory)
            for server in (shop.postgres, shop.cache):
                server.start()
                stack.callback(server.stop)
            shared |= {"DATABASE_URL": shop.postgres.create("shop"), "REDIS_URL": shop.cache.url}
        shop.nodes = [Demo(directory / str(number)) for number in range(nodes)]

        def start(node: Demo) -> None:
            node.env |= shared
            try:
                node.serve(workers=workers)
            finally:
                stack.callback(node.stop)

        with ThreadPoolExecutor() as pool:
            list(pool.map(start, shop.nodes))
        yield shop
