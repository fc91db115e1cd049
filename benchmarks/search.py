"""Scores the search beside Meilisearch, and times it by size: `python -m benchmarks.search`."""

import argparse
import os
import random
import shutil
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median, quantiles
from unittest.mock import patch
from urllib.parse import urlencode

import django
from django.conf import settings

from benchmarks.support import Demo, Visitor, save
from tests.operations.machines import ROOT

CASES = ROOT / "evals" / "search"
WORKERS = 2
WARM_UPS = 20
# In a process of its own, since a server that had filled the shop would hold more memory.
FILL = """
from django.conf import settings
from agentia.operations.management.commands.demo import Command
from catalog.models import VectorSpace
settings.DEMO = True
Command().fill(%d)
VectorSpace.objects.all().delete()
"""


def scores(catalogue: Path | None, program: str, model: str) -> dict:
    """Return each engine's number of cases and share of right pieces, by split and kind."""
    from agentia.agents.evaluation.sandbox import scratch_shop
    from agentia.agents.evaluation.search import running, scoring
    from agentia.agents.evaluation.search.cases import read_cases
    from benchmarks import meilisearch

    file = CASES / f"{catalogue.stem if catalogue else 'demo'}.toml"
    cases, engines = read_cases(file), {}
    for name, value in {"With the model": model, "Without": ""}.items():
        with (
            patch.dict(os.environ, AGENTIA_SEARCH_MODEL=value),
            scratch_shop(demo=not catalogue) as shop,
        ):
            run = running.Run(file, catalogue, splits=(False, True))
            engines[name], rows = shop.submit(running.execute, run).result()
    with meilisearch.serving(program, rows) as search:
        engines["Meilisearch"] = scoring.score(cases, rows, search)
    figures: dict = {}
    for split, held_out in {"tuning": False, "held out": True}.items():
        for name, results in engines.items():
            own = [r for r, case in zip(results, cases, strict=True) if case.held_out == held_out]
            for kind, group in scoring.by_kind(own).items():
                row = figures.setdefault(split, {}).setdefault(kind, {"Cases": len(group)})
                row[name] = round(scoring.share(group), 3)
    return figures


def phrases() -> list[str]:
    """Return the demo's cases, and those that hold no number again with budgets. None repeats."""
    from agentia.agents.evaluation.search.cases import read_cases

    dice = random.Random(0)
    queries = [case.query for case in read_cases(CASES / "demo.toml")]
    unpriced = [query for query in queries if not any(map(str.isdigit, query))]
    queries += [f"{q} under {price}" for q in unpriced for price in dice.sample(range(120, 240), 3)]
    return dice.sample(queries, len(queries))


def timings(shops: list[Demo]) -> dict[str, list[float]]:
    """Ask the shops in turn. Pages and tools get different phrases, since they share answers."""
    visitors, queries = [Visitor(shop.port) for shop in shops], phrases()
    spent: dict = {name: [[] for _ in shops] for name in ("listing", "page", "tool")}
    for number, query in enumerate(queries):
        for place, visitor in enumerate(visitors):
            answers = {"listing": visitor.get("/products/")}
            if number % 2:
                answers["page"] = visitor.get(f"/products/?{urlencode({'q': query})}")
            else:
                answers["tool"] = visitor.tool("search_products", query=query)
            for name, answer in answers.items():
                assert answer.status == 200, (query, answer.status)
                spent[name][place] += [answer.milliseconds] if number >= WARM_UPS else []
    return {name: [round(median(each), 2) for each in times] for name, times in spent.items()} | {
        "page, 9th decile": [round(quantiles(each, n=10)[-1], 2) for each in spent["page"]]
    }


def total_megabytes(shop: Demo) -> int:
    """Return the memory of all the shop's processes, with each shared page counted once."""
    files = (Path(f"/proc/{pid}/smaps_rollup") for pid in [shop.process.pid, *shop.worker_ids()])
    return sum(int(file.read_text().split("Pss:")[1].split()[0]) for file in files) // 1024


def measure(shops: list[Demo]) -> dict:
    with ExitStack() as stack:
        for shop in shops:
            shop.serve(workers=WORKERS)
            stack.callback(shop.stop)
        time.sleep(3)  # for the workers to read the vectors
        return timings(shops) | {
            "worker": [round(shop.megabytes()) for shop in shops],
            "shop": list(map(total_megabytes, shops)),
        }


def build(work: Path, sizes: list[int]) -> list[Demo]:
    """Return a shop of each size, without vectors. One that is there already is kept."""
    work.mkdir(parents=True, exist_ok=True)
    hub = {name: value for name, value in os.environ.items() if name.startswith("HF_")}
    shops = [Demo(work / f"search_{size}", **hub) for size in sizes]
    for shop, size in zip(shops, sizes, strict=True):
        command = [shop.python, "-m", "agentia", "shell", "--command", FILL % size]
        subprocess.run(command, cwd=ROOT, env=shop.env, check=True, stdout=subprocess.DEVNULL)
    return shops


def speed(shops: list[Demo], sizes: list[int], model: str) -> dict:
    figures: dict = {"sizes": sizes, "without": measure(shops), "index": []}
    for shop in shops:
        shop.env["AGENTIA_SEARCH_MODEL"] = model
        began = time.perf_counter()
        shop.must("index")
        figures["index"].append(round(time.perf_counter() - began, 1))
    return figures | {"with": measure(shops)}


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["scores", "build", "speed"])
    parser.add_argument("--work", type=Path, help="keep the shops here between runs")
    parser.add_argument("--catalogue", type=Path, nargs="*", default=[], help="besides the demo")
    parser.add_argument("--meilisearch", default="meilisearch", help="the program")
    parser.add_argument("--sizes", type=int, nargs="+", default=[62, 1_000, 10_000, 100_000])
    options = parser.parse_args(arguments)
    steps = {options.only} if options.only else {"scores", "speed"}
    program = shutil.which(options.meilisearch)
    if "scores" in steps and not program:
        parser.error("Install Meilisearch, and name the program with --meilisearch.")
    with tempfile.TemporaryDirectory() as work:
        os.environ.update(AGENTIA_DATA_DIR=work, DJANGO_SETTINGS_MODULE="agentia.settings")
        django.setup()
        model = settings.SEARCH_MODEL
        if "scores" in steps:
            program = os.path.abspath(program)
            files = {file.name: file for file in options.catalogue} | {"The demo": None}
            found = {name: scores(file, program, model) for name, file in files.items()}
            version = subprocess.check_output([program, "--version"], text=True).split()[-1]
            save("search_scores", {"meilisearch": version, "catalogues": found})
        if steps & {"build", "speed"}:
            shops = build((options.work or Path(work)).resolve(), options.sizes)
        if "speed" in steps:
            save("search_speed", speed(shops, options.sizes, model))


if __name__ == "__main__":
    main()
