"""Writes the saved results into docs/performance.md: `python -m benchmarks.report`."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any

from benchmarks import chart
from benchmarks.support import RESULTS

DOCS = Path(__file__).parents[1] / "docs"
BLOCK = re.compile(r"(<!-- (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
ALLOWED = (2, 5)  # times the smallest shop's, at the second size and at the third


def table(head: Iterable[str], rows: Iterable[Iterable[Any]]) -> str:
    head = list(head)
    lines = [head, ["---", *["--:"] * (len(head) - 1)], *rows]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def against_oscar(figures: dict) -> str:
    rates, times = figures["rates"], figures["milliseconds"]
    ours, oscar, floor = rates["agentia"], rates["oscar"], rates["floor"]["24 rows"]
    tuned = oscar | rates["oscar_load_all"]
    ratios = {name: ours[name] / oscar[name] for name in ours}
    (DOCS / "images" / "against-oscar.svg").write_text(chart.draw(ratios))
    rows = [
        [
            name,
            f"{rate:,.0f}",
            oscar[name],
            f"{ratios[name]:.1f}×",
            f"{rate / tuned[name]:.1f}×",
            f"{rate / floor:.0%}",
        ]
        for name, rate in ours.items()
    ]
    means = (geometric_mean(ours[name] / peer[name] for name in ours) for peer in (oscar, tuned))
    rows.append(["Geometric mean", "", "", *(f"**{mean:.1f}×**" for mean in means), ""])
    head = [
        "Requests a second",
        "Agentia",
        "Oscar",
        "Ratio",
        "To `load_all()`",
        f"Of the floor ({floor:,.0f})",
    ]
    single = [
        [name, row["oscar"], row["warm"], row["cold"], f"{row['oscar'] / row['cold']:.1f}×"]
        for name, row in times.items()
    ]
    second = ["One request, ms", "Oscar", "Agentia, warm", "Agentia, cold", "Oscar ÷ cold"]
    return f"{table(head, rows)}\n{table(second, single)}"


def growth(figures: dict) -> str:
    head = ["", *(f"{size:,} products" for size in figures["sizes"])]

    def cells(times: list[float]) -> list[str]:
        return [
            f"{times[0]:.1f}",
            *(f"{spent:.1f} ({spent / times[0]:.1f}×)" for spent in times[1:]),
        ]

    timed = figures["pages"] | figures["tools"] | figures["staff tools"]
    rows = []
    for kind in ("pages", "tools", "staff tools", "admin"):
        columns = list(zip(*figures[kind].values(), strict=True))
        rows.append(
            [
                f"{kind.capitalize()}, median of {len(figures[kind])}, ms",
                *cells([median(c) for c in columns]),
            ]
        )
    over = [
        n
        for n, t in timed.items()
        if any(b > t[0] * most for b, most in zip(t[1:], ALLOWED, strict=False))
    ]
    steepest = sorted(timed, key=lambda name: timed[name][-1] / timed[name][0])[-3:]
    for name in dict.fromkeys([*over, *reversed(steepest)]):
        rows.append(
            [f"{name}, ms" + (" **(missed)**" if name in over else ""), *cells(timed[name])]
        )
    for name in sorted(figures["admin"], key=lambda name: -figures["admin"][name][-1])[:4]:
        rows.append([f"{name}, ms", *cells(figures["admin"][name])])
    rows += [[f"{name}, s", *seconds] for name, seconds in figures["seconds"].items()]
    rows.append(["Worker after pages and tools, MB", *figures["megabytes"]])
    rows.append(["Worker after the admin too, MB", *figures["megabytes_after_admin"]])
    return table(head, rows)


def weight(figures: dict) -> str:
    parts = {**figures["bytes"], "**all**": sum(figures["bytes"].values())}
    return table(
        ["Compressed", "KB"], ([name, f"{size / 1000:.1f}"] for name, size in parts.items())
    )


def agent_cost(figures: dict) -> str:
    tasks = {**figures.pop("tasks"), "**All ten**": figures.pop("in all")}
    rows = [
        [
            name,
            *(f"{task[way][what]:,}" for what in ("steps", "bytes") for way in ("tools", "pages")),
        ]
        for name, task in tasks.items()
    ]
    head = ["Task", "Steps by tools", "On pages", "Bytes by tools", "On pages"]
    return f"{table(head, rows)}\n{plain(figures)}"


def _flat(value: Any, path: tuple[str, ...] = ()) -> Iterator[list[Any]]:
    if isinstance(value, dict):
        for key, part in value.items():
            if key not in ("logged", "outcomes", "faults"):  # these stay in the results file
                yield from _flat(part, (*path, key.replace("_", " ")))
    else:
        yield [": ".join(path), ", ".join(map(str, value)) if isinstance(value, list) else value]


def plain(figures: dict) -> str:
    return table(["", "Measured"], _flat(figures))


LAYOUTS = {
    "against_oscar": against_oscar,
    "growth_sqlite": growth,
    "growth_postgresql": growth,
    "weight": weight,
    "agent_cost": agent_cost,
}


def _block(match: re.Match[str]) -> str:
    figures = json.loads((RESULTS / f"{match[2]}.json").read_text())
    where = f"{figures.pop('machine')}; load average {figures.pop('load')} at the end of the run."
    return f"{match[1]}{LAYOUTS.get(match[2], plain)(figures)}\n{where}\n{match[3]}"


def main(arguments: list[str] | None = None) -> None:
    page = DOCS / "performance.md"
    page.write_text(BLOCK.sub(_block, page.read_text()))


if __name__ == "__main__":
    main()
