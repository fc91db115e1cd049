"""The audit log as records, for staff's downloads and for a person's copy of their data."""

import json
from collections.abc import Iterator, Sequence
from datetime import tzinfo
from typing import Any

from django.db.models import QuerySet

from webmcp.budget import compact
from webmcp.models import ToolCall

COLUMNS = ("at", "tool", "caller", "outcome", "flag", "milliseconds", "visitor", "account", "agent")


def records(
    calls: QuerySet[ToolCall], columns: Sequence[str] = ("id", *COLUMNS)
) -> Iterator[dict[str, Any]]:
    """Yield the calls, oldest first, each with those columns and its arguments as JSON text."""
    for record in calls.order_by("id").values(*columns, "arguments").iterator():
        readable = compact(json.loads(record["arguments"], parse_constant=str))
        # An argument may hold half a character, which no file can.
        yield record | {"arguments": readable.encode(errors="backslashreplace").decode()}


def json_lines(calls: QuerySet[ToolCall]) -> Iterator[str]:
    """Yield each call as one line of JSON."""
    for record in records(calls):
        record |= {"at": record["at"].isoformat(), "arguments": json.loads(record["arguments"])}
        yield json.dumps(record) + "\n"


def spreadsheet_rows(calls: QuerySet[ToolCall], zone: tzinfo) -> Iterator[list[Any]]:
    """Yield the headings, then each call with its time in that zone."""
    yield ["Id", *map(str.capitalize, COLUMNS), "Arguments"]
    for record in records(calls):
        record["at"] = f"{record['at'].astimezone(zone):%Y-%m-%d %H:%M:%S}"
        yield list(record.values())
