"""The share of a search's first five pieces that are right."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from statistics import mean
from typing import Any

from django.core.management import CommandError

from agentia.agents.evaluation.search.cases import Case

FIRST = 5
ALL = "all that is sold"


@dataclass(frozen=True)
class Scored:
    query: str
    kind: str
    right: set[str]
    found: list[str]

    @property
    def score(self) -> float:
        if not self.right:
            return float(not self.found)
        return len(self.right.intersection(self.found)) / min(FIRST, len(self.right))


def score(
    cases: list[Case], rows: list[dict[str, Any]], search: Callable[[str], list[str]]
) -> list[Scored]:
    rights = [case.right_ids(rows) for case in cases]
    for case, right in zip(cases, rights, strict=True):
        if case.rule and not right:
            raise CommandError(
                f"No piece is right for “{case.query}”. Are these cases for this catalogue?"
            )
    return [
        Scored(case.query, case.kind, right, search(case.query)[:FIRST])
        for case, right in zip(cases, rights, strict=True)
    ]


def by_kind(results: list[Scored]) -> dict[str, list[Scored]]:
    """Group results. The total leaves out what is not sold, which finding nothing would win."""
    kinds = defaultdict(list)
    for result in results:
        kinds[result.kind].append(result)
    sold = [result for result in results if result.right]
    return {**kinds, ALL: sold} if sold else kinds


def share(results: list[Scored]) -> float:
    return mean(result.score for result in results)


def summary(results: list[Scored]) -> Iterator[str]:
    yield f"{'Kind':<18}{'Cases':>6}{'Right':>8}{'Found nothing':>15}"
    for kind, group in by_kind(results).items():
        empty = sum(not result.found for result in group)
        yield f"{kind:<18}{len(group):>6}{share(group):>8.1%}{empty:>15}"


def misses(results: list[Scored], rows: list[dict[str, Any]]) -> Iterator[str]:
    described = {
        row["id"]: f"{row['id']} ({row['name']}, {row['type']}, {row['color']}, {row['price']:g})"
        for row in rows
    }
    for result in results:
        if result.score == 1:
            continue
        counts = f"{len(result.found)} shown, {len(result.right)} right in the catalogue"
        yield f"{result.score:.0%} {result.kind}: “{result.query}” ({counts})"
        wrong = [each for each in result.found if each not in result.right]
        yield from (f"    wrong   {described.get(each, each)}" for each in wrong)
        missed = sorted(result.right.difference(result.found))[:2]
        yield from (f"    missed  {described[each]}" for each in missed)
