"""Writes the saved results into the manual: `python -m benchmarks.report`."""

import json
import re
from pathlib import Path
from statistics import median

from benchmarks.mix import layouts
from benchmarks.support import RESULTS, table

DOCS = Path(__file__).parents[1] / "docs"
BLOCK = re.compile(r"(<!-- (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
KINDS = {"pages": "shop page", "tools": "tool", "staff tools": "staff tool", "admin": "admin page"}


def against_release(figures: dict) -> str:
    rows = (
        [name, f"{before:,}", f"{now:,}", f"{now / before:.2f}×"]
        for name, (before, now) in figures["rates"].items()
    )
    return table(["Requests a second", "Release 0.1.0", "Now", "Ratio"], rows)


def growth(figures: dict) -> str:
    def cells(times: list[float]) -> list[str]:
        later = (f"{spent:.1f} ({spent / times[0]:.1f}×)" for spent in times[1:])
        return [f"{times[0]:.1f}", *later]

    rows = [
        [
            f"The median {one}, ms",
            *cells([median(c) for c in zip(*figures[kind].values(), strict=True)]),
        ]
        for kind, one in KINDS.items()
    ]
    timed = figures["pages"] | figures["tools"] | figures["staff tools"]
    steepest = max(timed.values(), key=lambda times: times[-1] / times[0])
    slowest = max(figures["admin"].values(), key=lambda times: times[-1])
    rows += [
        ["The page or tool that grows most, ms", *cells(steepest)],
        ["The slowest admin page, ms", *cells(slowest)],
        ["Starting, s", *figures["seconds"]["demo, until it answers"]],
        ["A worker's memory, MB", *figures["megabytes_after_admin"]],
    ]
    return table(["", *(f"{size:,} products" for size in figures["sizes"])], rows)


def weight(figures: dict) -> str:
    sizes = {name: f"{size / 1000:.0f} KB" for name, size in figures["bytes"].items()}
    return (
        f"A first visit to the listing takes **{sum(figures['bytes'].values()) / 1000:.0f} KB** "
        f"without pictures, compressed:\nfonts {sizes['font']}, htmx {sizes['htmx']}, "
        f"styles {sizes['stylesheet']}, our scripts {sizes['our script']} and the page "
        f"{sizes['document']}.\n"
    )


def layers(figures: dict) -> str:
    kinds = figures["layers"]
    columns = [{"The server": figures["server"], **spent} for spent in kinds.values()]
    rows = [
        [name if " " in name else f"`{name}`", *(f"{column[name]:,.0f}" for column in columns)]
        for name in columns[0]
    ]
    rows.append(["In all", *(f"**{sum(column.values()):,.0f}**" for column in columns)])
    return table(["Microseconds a request", *kinds], rows)


def agent_cost(figures: dict) -> str:
    tools, pages = (figures["in all"][way] for way in ("tools", "pages"))
    ratios = figures["pages over tools"]
    rows = [
        ["Steps", tools["steps"], pages["steps"], f"{ratios['steps']:.1f}×"],
        [
            "Bytes read",
            f"{tools['bytes']:,}",
            f"{pages['bytes']:,}",
            f"{ratios['bytes of results']:.0f}×",
        ],
    ]
    for how in ("once for all ten", "once a task"):
        ratio = ratios[f"bytes, with definitions {how}"]
        rows.append([f"The same, with the tools' definitions read {how}", "", "", f"{ratio:.1f}×"])
    return table(["Ten tasks", "By tools", "On the pages", "Fewer by"], rows)


def drop(figures: dict) -> str:
    keys = ("confirmed", "told that it sold out", "stock left", "seconds to answer everyone")
    rows = (
        [setup[0].upper() + setup[1:], *(run[key] for key in keys)]
        for setup, run in figures.items()
    )
    return table(["", "Orders", "Told that it sold out", "Stock left", "Seconds for all"], rows)


def crashes(figures: dict) -> str:
    orders = figures["orders"]
    return (
        f"After {figures['workers killed']['kills']} killed workers and "
        f"{figures['PostgreSQL crashed']['restarts']} crashes of PostgreSQL, {orders['confirmed']} "
        f"orders were confirmed and {orders['stored']} stored:\n{orders['lost']} lost, and "
        f"{orders['doubled']} doubled.\n"
    )


def soak(figures: dict) -> str:
    _, *memory = figures["largest worker's MB, each minute"]
    return (
        f"In {figures['minutes']} minutes, {figures['actions']:,} of "
        f"{figures['actions planned']:,} planned actions ran. After the first minute the largest "
        f"worker stayed\nbetween {min(memory):.0f} and {max(memory):.0f} MB.\n"
    )


def fuzz(figures: dict) -> str:
    return (
        f"{figures['total']:,} inputs to {sum(figures['targets'].values())} tools, forms and "
        f"addresses gave {len(figures['faults'])} faults.\n"
    )


def search_scores(figures: dict) -> str:
    tables = []
    for catalogue, splits in figures["catalogues"].items():
        for split, kinds in reversed(splits.items()):
            engines = list(next(iter(kinds.values())))[1:]
            rows = (
                [kind, row["Cases"], *(f"{row[engine]:.0%}" for engine in engines)]
                for kind, row in kinds.items()
            )
            tables.append(table([f"{catalogue}, {split}", "Cases", *engines], rows))
    return "\n".join([*tables, f"Meilisearch is version {figures['meilisearch']}.\n"])


def search_speed(figures: dict) -> str:
    def timed(name: str, run: dict, key: str) -> list[str]:
        pairs = zip(run[key], run["listing"], strict=True)
        return [name, *(f"{spent:.1f} ({spent / listing:.1f}×)" for spent, listing in pairs)]

    modelled, plain = figures["with"], figures["without"]
    added = (a - b for a, b in zip(modelled["worker"], plain["worker"], strict=True))
    rows = [
        ["A warm listing, ms", *(f"{spent:.1f}" for spent in modelled["listing"])],
        timed("An uncached `search_products`, ms", modelled, "tool"),
        timed("The same without the model", plain, "tool"),
        timed("An uncached search page, ms", modelled, "page"),
        timed("The same without the model", plain, "page"),
        timed("The search page's 9th decile, ms", modelled, "page, 9th decile"),
        *(
            [f"The {key}, against the smallest shop's", *(f"{t / times[0]:.1f}×" for t in times)]
            for key, times in ((key, modelled[key]) for key in ("tool", "page"))
        ),
        ["What the model adds to a worker, MB", *added],
        ["A two-worker shop in all, MB", *modelled["shop"]],
        ["The first `agentia index`, s", *figures["index"]],
    ]
    return table(["", *(f"{size:,} products" for size in figures["sizes"])], rows)


def reports(figures: dict) -> str:
    size = f"{figures['orders']:,} orders, {figures['products']:,} products"
    return table([size, "ms"], figures["milliseconds"].items())


def remote_cost(figures: dict) -> str:
    rows = (
        [name.capitalize(), row["browser ms"], row["remote ms"], f"{row['ratio']:.2f}×"]
        for name, row in figures["medians"].items()
    )
    return table(
        [f"Median of {figures['rounds']}, ms", "In the browser", "At `/mcp`", "Ratio"], rows
    )


LAYOUTS = {
    "remote_cost": remote_cost,
    **{
        f.__name__: f
        for f in (layouts.mix, layouts.mix_warm, layouts.mix_headline, layouts.mix_sizes)
    },
    "layers": layers,
    "reports_sqlite": reports,
    "reports_postgresql": reports,
    "growth_sqlite": growth,
    "growth_postgresql": growth,
    **{f.__name__: f for f in (against_release, weight, agent_cost)},
    **{f.__name__: f for f in (drop, crashes, soak, fuzz, search_scores, search_speed)},
}
#: The blocks that show another block's results.
SOURCES = {"mix_warm": "mix", "mix_headline": "mix"}


def _figures(name: str) -> dict | None:
    file = RESULTS / f"{SOURCES.get(name, name)}.json"
    if not file.exists():
        return None
    figures = json.loads(file.read_text())
    del figures["machine"], figures["load"]
    return figures


def _block(match: re.Match[str]) -> str:
    figures = _figures(match[2])
    text = LAYOUTS[match[2]](figures) if figures else "`make bench` has not measured this yet.\n"
    return f"{match[1]}{text}{match[3]}"


def main(arguments: list[str] | None = None) -> None:
    for page in (DOCS / "performance.md", DOCS / "evaluations.md", DOCS.parent / "README.md"):
        page.write_text(BLOCK.sub(_block, page.read_text()))
    if figures := _figures("mix"):
        (DOCS / "images" / "mix.svg").write_text(layouts.picture(figures))


if __name__ == "__main__":
    main()
