"""What the three shops have in common: how each is put under load while it sells."""

import os
import shutil
import subprocess
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from benchmarks.load import CONNECTIONS, Deck, Request
from benchmarks.mix.demand import MIXES, SHARES, Demand, Shopper, Variant, Wish
from benchmarks.support import Postgres, Visitor
from tests.operations.machines import eventually, listening

WORKERS = 2
ORDERS_A_SECOND = 10
QUIET = 0.15  # of a core
MAX_SETTLING_SECONDS = 30
MIN_ANSWERS = 16  # that a load leaves time for, if they came one after another
#: Requests drawn for each second of a run, which is more than any shop answers.
DRAWN = 4000
WARM_UP_REQUESTS, WARM_UP_SECONDS, MAX_WARM_UPS = 6000, 4, 4


class Round(NamedTuple):
    answered: int
    rate: float
    orders: float  # a second
    cpu: float  # the shop's milliseconds for each request, with its orders but not its database

    def __str__(self) -> str:
        return f"{self.rate:7.1f} a second, {self.cpu:6.2f} ms of CPU, {self.orders:4.1f} orders"


def page(visitor: Visitor, shopper: Shopper, path: str, *expected: str) -> Request:
    """Return a request for a page, which must be in the shopper's language and currency."""
    symbol = "€" if shopper.currency == "EUR" else shopper.currency
    return Request(visitor, path, [f'<html lang="{shopper.language}"', symbol, *expected])


def cpu_seconds(pid: int) -> float:
    """Return the time that a process and its descendants have used."""
    with suppress(FileNotFoundError, ProcessLookupError):
        ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]
        lists = [file.read_text() for file in Path(f"/proc/{pid}/task").glob("*/children")]
        below = sum(cpu_seconds(int(child)) for child in " ".join(lists).split())
        return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK") + below
    return 0


def install_once(folder: Path, pins: Path, *commands: list[Any]) -> None:
    """Run the commands in the folder, unless they have installed these versions there."""
    folder.mkdir(exist_ok=True)
    done = folder / "installed"
    if not done.exists() or done.read_text() != pins.read_text():
        shutil.copy(pins, folder)
        for command in commands:
            subprocess.run(command, cwd=folder, check=True)
        shutil.copy(pins, done)


class Shop:
    """A subclass builds and serves one shop, and has a method for each kind of wish."""

    #: What is measured, of the kinds of request and the mixes. The last warms it up.
    KINDS: tuple[str, ...] = (*SHARES, *MIXES)
    #: Orders under way at once. With more, a peer would spend most of its time on them.
    BUYERS: ClassVar[int] = 1
    #: Count the orders that have taken stock, and the lines ever put in a bag.
    ORDERS: ClassVar[str]
    LINES: ClassVar[str]
    port: int

    def __init__(self, name: str, folder: Path, postgres: Postgres, stack: ExitStack) -> None:
        self.name, self.postgres, self.stack = name, postgres, stack
        self.folder, self.database = folder / name, f"{name}_{folder.name}"
        self.processes: list[subprocess.Popen] = []
        self.visitors: dict[int, Visitor] = {}

    def build(self) -> None:
        """Fill `self.database` and `self.folder`."""
        raise NotImplementedError

    def serve(self) -> None:
        raise NotImplementedError

    def visitor(self, shopper: Shopper) -> Visitor:
        """Return a browser that has not been here before."""
        raise NotImplementedError

    def sign_in(self, visitor: Visitor, shopper: Shopper) -> None:
        raise NotImplementedError

    def add(self, visitor: Visitor, shopper: Shopper, variant: Variant) -> Request:
        raise NotImplementedError

    def check_out(self, visitor: Visitor, shopper: Shopper) -> None:
        raise NotImplementedError

    def build_once(self) -> None:
        if not (self.folder / "built").exists():
            print(f"Building {self.database}", flush=True)
            shutil.rmtree(self.folder, ignore_errors=True)
            self.folder.mkdir(parents=True)
            self.postgres.query("postgres", f"DROP DATABASE IF EXISTS {self.database}")
            self.postgres.create(self.database)
            self.build()
            self.postgres.query(self.database, "VACUUM ANALYZE")
            (self.folder / "built").touch()

    def open(self, demand: Demand) -> None:
        """Serve a copy of the built shop, so that each run starts with the same stock."""
        built, self.database = self.database, f"{self.database}_run"
        self.postgres.query("postgres", f"DROP DATABASE IF EXISTS {self.database}")
        self.postgres.query("postgres", f"CREATE DATABASE {self.database} TEMPLATE {built}")
        self.postgres.query("postgres", "CHECKPOINT")  # now, and not during a load
        self.serve()
        self.purchases = demand.purchases()
        with ThreadPoolExecutor(WORKERS) as pool:
            self.visitors = dict(enumerate(pool.map(self.arrive, demand.shoppers)))

    def arrive(self, shopper: Shopper) -> Visitor:
        visitor = self.visitor(shopper)
        if shopper.member:
            self.sign_in(visitor, shopper)
        for variant in shopper.bag:
            self.add(visitor, shopper, variant).send()
        return visitor

    def start(self, command: list[Any], env: dict[str, str], port: int) -> Path:
        """Run a server until the benchmark ends, and return its log."""
        log = self.folder / f"{len(self.processes)}.log"
        with log.open("w") as output:
            process = subprocess.Popen(
                command, env=env, cwd=self.folder, stdout=output, stderr=output
            )
        self.processes.append(process)
        self.stack.callback(process.wait)
        self.stack.callback(process.terminate)

        def ready() -> bool:
            assert process.poll() is None, log.read_text()
            return listening(port)

        eventually(ready, 600)
        return log

    def request(self, wish: Wish) -> Request:
        kind, shopper, subject = wish
        visitor = self.visitor(shopper) if kind == "add" else self.visitors[shopper.number]
        return getattr(self, kind)(visitor, shopper, subject)

    def count(self, sql: str) -> int:
        return self.postgres.query(self.database, sql)[0][0]

    def cpu(self) -> float:
        return sum(cpu_seconds(process.pid) for process in self.processes)

    def settle(self) -> None:
        """Wait for abandoned requests and queued work, which would slow the next run."""
        deadline, pause = time.monotonic() + MAX_SETTLING_SECONDS, 0.4
        database = int(Path(self.postgres.directory, "postmaster.pid").read_text().split()[0])
        while time.monotonic() < deadline:
            before = self.cpu() + cpu_seconds(database)
            time.sleep(pause)
            if self.cpu() + cpu_seconds(database) - before < QUIET * pause:
                return

    @contextmanager
    def selling(self, rate: float) -> Iterator[list[float]]:
        """Have new guests order this often in a second, or as often as the buyers can.

        The list fills with the time at which each order was confirmed.
        """
        placed: list[float] = []
        lock, stop, due = threading.Lock(), threading.Event(), time.monotonic()

        def keep_buying() -> None:
            nonlocal due
            while True:
                with lock:
                    if stop.wait(due - time.monotonic()):
                        return
                    due += 1 / rate
                    shopper, variant = next(self.purchases)
                visitor = self.visitor(shopper)
                self.add(visitor, shopper, variant).send()
                self.check_out(visitor, shopper)
                placed.append(time.monotonic())

        before = self.count(self.ORDERS)
        with ThreadPoolExecutor(self.BUYERS) as pool:
            buyers = [pool.submit(keep_buying) for _ in range(self.BUYERS)]
            try:
                yield placed
            finally:
                stop.set()
        for buyer in buyers:
            buyer.result()
        assert self.count(self.ORDERS) - before == len(placed), "An order took no stock."

    def measure(
        self, wishes: list[Wish], seconds: int, *, sales: float, connections: int = CONNECTIONS
    ) -> Round:
        """Send the wishes beside `sales` orders a second. A slow request gets longer."""
        probe = self.request(wishes[-1]).send().milliseconds / 1000
        seconds = max(seconds, round(probe * MIN_ANSWERS))
        deck = Deck([self.request(wish) for wish in wishes], connections)
        lines, cpu = self.count(self.LINES), self.cpu()
        with ExitStack() as stack:
            placed = stack.enter_context(self.selling(sales)) if sales else []
            run = deck.run(seconds)
            orders, cpu = len(placed), self.cpu() - cpu
        self.settle()
        if all(wish.kind == "add" for wish in wishes):
            assert self.count(self.LINES) - lines >= run.answered, "An addition stored nothing."
        # Those still under way count as half done, which matters to a slow shop.
        rate = (run.answered + connections / 2) / run.seconds
        return Round(run.answered, rate, orders / run.seconds, cpu * 1000 / run.answered)

    def warm_up(self, demand: Demand) -> None:
        """Compile code and fill caches, with other draws than are measured."""
        self.rehearse(demand, self.KINDS[-1], WARM_UP_REQUESTS)

    def rehearse(self, demand: Demand, kind: str, requests: int) -> None:
        for turn in range(-MAX_WARM_UPS, 0):
            wishes = demand.wishes(kind, turn, DRAWN * WARM_UP_SECONDS)
            requests -= self.measure(wishes, WARM_UP_SECONDS, sales=1).answered
            if requests <= 0:
                return
