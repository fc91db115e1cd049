"""Reads search cases: a phrase, and a rule that says which pieces are right for it."""

import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.core.management import CommandError

Rule = Callable[[dict[str, Any]], bool]

TEXTS = {"id", "name", "type", "brand", "tags", "description", "color", "size", "sku", "barcode"}
TEXTS |= {"fabric", "fit", "sleeve", "origin"}
NUMBERS = {"price", "saving", "stock"}


@dataclass(frozen=True)
class Case:
    query: str
    kind: str
    held_out: bool
    #: Tells whether a variant's row is right. None when the shop does not sell the thing.
    rule: Rule | None

    def right_ids(self, rows: list[dict[str, Any]]) -> set[str]:
        return {row["id"] for row in filter(self.rule, rows)} if self.rule else set()


def _condition(key: str, value: Any, named: dict[str, Any]) -> Rule:
    if key == "any":
        options = [_rule(part, named) for part in value]
        return lambda row: any(option(row) for option in options)
    if key == "not":
        unwanted = _rule(value, named)
        return lambda row: not unwanted(row)
    if key in NUMBERS:
        low, high = map(float, value)
        return lambda row: low <= row[key] <= high
    if key not in TEXTS:
        raise KeyError(key)
    pattern = re.compile(rf"(?<!\w)(?:{value})(?!\w)", re.IGNORECASE)
    return lambda row: bool(pattern.search(row[key]))


def _rule(written: Any, named: dict[str, Any]) -> Rule:
    """Compile a named rule, a list of rules or a table of conditions. All its parts must hold."""
    if isinstance(written, str):
        return _rule(named[written], named)
    if isinstance(written, list):
        parts = [_rule(part, named) for part in written]
    else:
        parts = [_condition(key, value, named) for key, value in written.items()]
    return lambda row: all(part(row) for part in parts)


def read_cases(path: Path) -> list[Case]:
    cases, where = [], str(path)
    try:
        document = tomllib.loads(path.read_text("utf-8-sig"))
        for kind, entries in document["cases"].items():
            for number, entry in enumerate(entries, 1):
                where = f"{path}, {kind} {number}"
                right = entry["right"]
                rule = None if right is False else _rule(right, document.get("rules", {}))
                cases.append(Case(str(entry["query"]), kind, entry.get("heldOut", False), rule))
    except OSError as error:
        raise CommandError(f"Cannot read {path}: {error.strerror}.") from error
    except KeyError as error:
        raise CommandError(f"{where}: {error} is missing or unknown.") from error
    except (ValueError, TypeError, AttributeError, RecursionError, re.error) as error:
        raise CommandError(f"{where} is not in the format of search cases: {error}.") from error
    return cases
