"""This checkout's pages beside those of an earlier commit, each with its own libraries."""

import argparse
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from benchmarks import demo_pages
from benchmarks.load import Deck, Request
from benchmarks.support import Demo, Visitor, save
from tests.operations.machines import ROOT

FIRST_RELEASE = "8d0b86e"
ROUNDS, CONNECTIONS = 5, 4


def install(commit: str, folder: Path) -> None:
    """Unpack the commit, and give it a virtual environment, unless an earlier run has."""
    if (folder / "installed").exists():
        return
    folder.mkdir(parents=True, exist_ok=True)
    files = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
    subprocess.run(["tar", "-x"], input=files, cwd=folder, check=True)
    subprocess.run(["make", ".venv/.runs", f"PYTHON={sys.executable}"], cwd=folder, check=True)
    (folder / "installed").touch()


def rate(request: Request, seconds: int) -> float:
    run = Deck([request], CONNECTIONS).run(seconds)
    Visitor(request.visitor.port).get("/healthz")  # waits behind the requests that wrk abandoned
    return run.rate


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--commit", default=FIRST_RELEASE)
    parser.add_argument("--seconds", type=int, default=2, help="of load, for each case and round")
    parser.add_argument("--keep", type=Path, help="where to keep that commit between runs")
    options = parser.parse_args(arguments)
    with ExitStack() as stack:
        work = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        shops = {"before": Demo(work / "before"), "now": Demo(work / "now")}
        folder = (options.keep or work) / options.commit
        install(options.commit, folder)
        shops["before"].python, shops["before"].root = str(folder / ".venv/bin/python"), folder
        for shop in shops.values():
            shop.serve(workers=1)
            stack.callback(shop.stop)
        sides = {side: demo_pages.requests(shop.port) for side, shop in shops.items()}
        rates = {}
        for name in sides["now"]:
            rounds = [
                [rate(own[name], options.seconds) for own in sides.values()] for _ in range(ROUNDS)
            ]
            rates[name] = [round(median(side)) for side in zip(*rounds, strict=True)]
    save("against_release", {"rates": rates})
    print(rates)


if __name__ == "__main__":
    main()
