"""Generated input for every tool, form and address, in process, on both databases."""

import argparse
import os
import random
import shutil
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any

from benchmarks.support import save
from tests.operations.machines import Postgres

#: Inputs for each target in one round. An admin page costs as much as twenty tool calls.
ROUND = {
    "tools": 100,
    "remote_tools": 50,
    "remote_messages": 100,
    "shop_forms": 50,
    "admin_forms": 5,
    "addresses": 3,
}


def shard(number: int, database: str, wanted: int, deadline: float) -> dict[str, Any]:
    """In a process of its own, which inherits no key and so can reach no service."""
    path = os.environ["PATH"]
    os.environ.clear()
    os.environ.update(PATH=path, DJANGO_SETTINGS_MODULE="tests.settings", DATABASE_URL=database)
    import django
    from django.conf import settings
    from django.core.management import call_command

    django.setup()
    from agentia.demo.loading import load
    from tests.robustness.fuzzing import Fuzzer

    settings.ALLOWED_HOSTS = ["testserver"]
    call_command("migrate", verbosity=0)
    load()
    fuzzer, kinds = Fuzzer(), Counter[str]()
    targets = [(kind, target) for kind in ROUND for target in getattr(fuzzer, kind)()]
    random.Random(number).shuffle(targets)  # so that a run cut short has tried every kind
    for turn in range(wanted):
        kind, target = targets[turn % len(targets)]
        before, known = fuzzer.sent.total(), len(fuzzer.faults)
        if before >= wanted or time.time() > deadline:
            break
        fuzzer.run(target, examples=ROUND[kind], number=f"{number} {turn}")
        kinds[kind] += fuzzer.sent.total() - before
        for fault in list(fuzzer.faults.items())[known:]:
            print(f"{number}, after {before}:", *fault, flush=True)
    call_command("reconcile")
    return {
        "inputs": kinds,
        "databases": Counter({"PostgreSQL" if database else "SQLite": kinds.total()}),
        "outcomes": fuzzer.outcomes,
        "targets": {(kind, target[0]) for kind, target in targets if target[0] in fuzzer.sent},
        "faults": fuzzer.faults,
    }


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--inputs", type=int, default=100_000)
    parser.add_argument("--processes", type=int, default=2, help="every other one on PostgreSQL")
    parser.add_argument("--minutes", type=float, default=60, help="stop then, however far it is")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args(arguments)
    share, deadline = -(-options.inputs // options.processes), time.time() + options.minutes * 60
    postgres = Postgres()
    postgres.start()
    try:
        with ProcessPoolExecutor(options.processes, get_context("spawn")) as pool:
            runs = [
                pool.submit(
                    shard,
                    options.seed + n,
                    postgres.create(f"s{n}") if n % 2 else "",
                    share,
                    deadline,
                )
                for n in range(options.processes)
            ]
        shards = [run.result() for run in runs]
    finally:
        postgres.stop()
        shutil.rmtree(postgres.directory)
    figures: dict[str, Any] = {
        key: sum((one[key] for one in shards), Counter())
        for key in ("inputs", "databases", "outcomes")
    }
    reached = set().union(*(one["targets"] for one in shards))
    figures |= {"total": figures["inputs"].total(), "targets": Counter(kind for kind, _ in reached)}
    figures["faults"] = {fault: text for one in shards for fault, text in one["faults"].items()}
    save("fuzz", figures)
    print(figures["total"], "inputs")
    assert not figures["faults"], list(figures["faults"])


if __name__ == "__main__":
    main()
