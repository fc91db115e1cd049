"""Lays out the mix's results for the manual and the README, and marks each missed target."""

from statistics import median

from benchmarks import chart
from benchmarks.mix.shops import ORDERS_A_SECOND
from benchmarks.support import table

NAMES = {
    "listing": "Filtered, sorted listing",
    "product": "Product page",
    "details": "Product details by tool",
    "search": "Search page",
    "find": "Search by tool",
    "bag": "Bag",
    "add": "First addition to the bag",
    "mix": "The whole mix",
    "browsing": "The mix without searches",
}
PEERS = {"vendure": "Vendure", "oscar": "Oscar", "oscar_load_all": "Oscar, `load_all()`"}
VENDURE_TARGETS = {"listing": 10, "product": 6, "details": 10, "add": 10}
OSCAR_TARGET = 10
Rates = dict[str, dict[str, float]]


def _target(peer: str, kind: str) -> int:
    """Return the least ratio that is aimed at, or 0 where there is none."""
    return VENDURE_TARGETS.get(kind, 0) if peer == "vendure" else OSCAR_TARGET


def _medians(rounds: dict[str, dict[str, list[float]]]) -> Rates:
    return {shop: {kind: median(r) for kind, r in own.items()} for shop, own in rounds.items()}


def _ratios(rates: Rates, peer: str) -> dict[str, float]:
    """Round down, so that a miss never shows as its target. Vendure has one query for a product."""
    theirs = rates[peer] | ({"details": rates[peer]["product"]} if peer == "vendure" else {})
    kinds = (kind for kind in NAMES if kind in theirs)
    return {kind: rates["agentia"][kind] * 10 // theirs[kind] / 10 for kind in kinds}


def _against_faster_oscar(rates: Rates) -> dict[str, float]:
    tuned = _ratios(rates, "oscar_load_all")
    return {kind: min(r, tuned.get(kind, r)) for kind, r in _ratios(rates, "oscar").items()}


def _number(rate: float) -> str:
    return f"{rate:,.0f}" if rate >= 100 else f"{rate:.1f}"


def _rate_table(title: str, rates: Rates, *, judged: bool) -> str:
    ratios = {peer: _ratios(rates, peer) for peer in PEERS}

    def cell(peer: str, kind: str) -> str:
        if (ratio := ratios[peer].get(kind)) is None:
            return ""
        theirs = _number(rates[peer]["product" if kind == "details" else kind])
        if (peer, kind) == ("vendure", "search"):
            return f"{theirs} (unindexed)"
        missed = f", **misses {_target(peer, kind)}×**" if ratio < _target(peer, kind) else ""
        return f"{theirs} ({ratio:.1f}×{missed if judged else ''})"

    rows = (
        [name, _number(rates["agentia"][kind]), *(cell(peer, kind) for peer in PEERS)]
        for kind, name in NAMES.items()
        if kind in rates["agentia"]
    )
    return table([title, "Agentia", *PEERS.values()], rows)


def _bars(rates: Rates) -> dict[str, list[chart.Bar]]:
    groups = {"vendure": _ratios(rates, "vendure"), "oscar": _against_faster_oscar(rates)}
    del groups["vendure"]["search"]
    return {
        PEERS[peer]: [chart.Bar(NAMES[kind], r, _target(peer, kind)) for kind, r in ratios.items()]
        for peer, ratios in groups.items()
    }


def _shop(figures: dict) -> str:
    model = "with" if figures["search model"] else "without"
    return f"Measured on {figures['catalogue']}, {model} the search model"


def _shortfall(orders: float) -> str:
    """Say so if our shop did not take the orders that the benchmark is about."""
    if orders >= 0.9 * ORDERS_A_SECOND:
        return ""
    return (
        f"**Under some loads it took only {orders:.1f} orders a second, of {ORDERS_A_SECOND}.**\n"
    )


def picture(figures: dict) -> str:
    return chart.draw(_bars(_medians(figures["rate"])))


def mix(figures: dict) -> str:
    orders, distinct = _medians(figures["orders"]), figures["distinct"]
    spans = (
        f"{min(own.values()):.1f}–{max(own.values()):.1f}"
        for own in (orders[shop] for shop in ("agentia", *PEERS))
    )
    return (
        "![Requests a second as a multiple of Vendure's and of django-oscar's](images/mix.svg)\n\n"
        + _rate_table("Requests a second", _medians(figures["rate"]), judged=True)
        + f"| Orders a second meanwhile | {' | '.join(spans)} |\n\n"
        f"{_shop(figures)}: {figures['products']:,} products, and Oscar with "
        f"{figures['oscar searches with']}.\nAgentia answered {distinct['listing']:,} distinct "
        f"listings, {distinct['search']:,} searches, {distinct['product']:,} product pages and "
        f"{distinct['details'] + distinct['find']:,} tool calls,\ncounting each language and "
        f"market apart. A figure is the median of {figures['rounds']} rounds.\n"
    )


def mix_warm(figures: dict) -> str:
    return _rate_table("Warm requests a second", figures["warm"], judged=False)


def mix_headline(figures: dict) -> str:
    rates = _medians(figures["rate"])
    vendure, oscar = _ratios(rates, "vendure"), _against_faster_oscar(rates)
    shortfall = _shortfall(min(_medians(figures["orders"])["agentia"].values()))
    missed = [
        f"- {bar.name}: {bar.ratio:.1f}× {peer}, for a target of {bar.target}×"
        for peer, bars in _bars(rates).items()
        for bar in bars
        if bar.is_missed
    ]
    verdict = (
        "\n".join(["It misses these targets:", "", *missed]) if missed else "It meets every target."
    )
    return (
        f"On two cores, while it sells, Agentia answers **{rates['agentia']['mix']:,.0f} varied "
        f"requests a second** on {figures['catalogue']}\n({figures['products']:,} products). That "
        f"is **{oscar['mix']:.1f}× django-oscar** and, with searches left out, "
        f"**{vendure['browsing']:.1f}× Vendure**.\nOne listing asked again and again gets "
        f"{figures['warm']['agentia']['listing']:,.0f} a second.\n{shortfall}{verdict}\n"
    )


def _limit(kind: str, size: int) -> int:
    """Return how many warm listings a varied request may cost."""
    return 2 if kind != "search" else 3 if size <= 10_000 else 5


def mix_sizes(figures: dict) -> str:
    shops = _medians(dict(zip(figures["sizes"], figures["milliseconds"], strict=True)))

    def cell(kind: str, size: int) -> str:
        spent = shops[size][kind]
        ratio, limit = -(-spent * 10 // shops[size]["warm"]) / 10, _limit(kind, size)
        missed = f", **misses {limit}×**" if kind in NAMES and ratio > limit else ""
        return f"{spent:.1f} ({ratio:.1f}×{missed})"

    names = {"warm beside sales": "The same beside sales"}
    names |= {kind: NAMES[kind] for kind in ("listing", "product", "search")}
    rows = [
        ["A warm listing, with no sales", *(f"{own['warm']:.1f}" for own in shops.values())],
        *([name, *(cell(kind, size) for size in shops)] for kind, name in names.items()),
    ]
    head = ["Milliseconds", *(f"{size:,} products" for size in shops)]
    return f"{table(head, rows)}\n{_shop(figures)}.\n{_shortfall(figures['orders'])}"
