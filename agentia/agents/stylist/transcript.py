"""What the shopper sees of a conversation: its entries, and the updates that a drawer follows.

An update holds `add` or `replace` (HTML), `text` (more of it) or `retract`, which change the
reply's last entry; `put`, which replaces the entry with its id or else is added; `say`, to be read
aloud; `call`, for the badge's log; and `follow`, a reply for the shim. An empty one does nothing.
"""

import secrets
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import nullcontext
from typing import Any

from django.template.loader import render_to_string
from django.utils.functional import Promise

from agentia.agents.stylist import wording
from agentia.agents.stylist.safety import storable
from catalog import shelf
from shop.current import visit
from webmcp.dispatch import Reply
from webmcp.errors import Result
from webmcp.models import Consent
from webmcp.registry import tools

Entry = dict[str, Any]
Update = dict[str, Any]

MAX_CARDS = 8
ASKING = "asks you"  # the state of a call whose dialog is open
#: A server learns that a browser has gone only when it has something to send.
PULSE: Update = {}


def render(entries: Sequence[Entry]) -> str:
    """Render entries as HTML. Cards come from the live catalogue, never from a model's text."""
    # Text arrives while the model is still writing, when no connection may be taken.
    with visit() if any("slugs" in entry for entry in entries) else nullcontext():
        shown = [_with_details(entry) for entry in entries]
        return render_to_string("stylist/entries.html", {"entries": shown})


def _with_details(entry: Entry) -> Entry:
    return entry | {
        "label": wording.activity(entry.get("name", "")),
        "progress": wording.STATES.get(entry.get("state", "")),
        "pieces": _pieces(entry.get("slugs", ())),
    }


def _pieces(slugs: Iterable[str]) -> list[shelf.Piece]:
    return [piece for slug in slugs if (piece := shelf.current().piece(slug))]


class Transcript:
    """Appends to `entries` during one turn, and gives the updates that show it."""

    def __init__(self, entries: list[Entry]) -> None:
        self.entries = entries
        self.pictured: set[str] = set()
        self.dialogs: list[str] = []
        self.is_writing = False

    @property
    def asking(self) -> list[Entry]:
        """The calls that are shown as waiting for the shopper's answer."""
        return [entry for entry in self.entries if entry.get("state") == ASKING]

    def add(self, kind: str, **details: Any) -> Update:
        self.entries.append({"kind": kind, **details})
        return {"add": render(self.entries[-1:])}

    def notice(self, text: str | Promise) -> Update:
        return self.add("notice", text=str(text)) | {"say": str(text)}

    def write(self, text: str) -> Update:
        if not self.is_writing:
            self.is_writing = True
            return self.add("stylist", text=text)
        self.entries[-1]["text"] += text
        return {"text": text}

    def end_text(self, text: str) -> Iterator[Update]:
        """Mark what has been written as whole, so that it stays and may be read aloud."""
        self.is_writing = False
        if text.strip():
            yield {"say": text}

    def retract(self) -> list[Update]:
        """Take back text that the model did not finish. Half a sentence can say the opposite."""
        if not self.is_writing:
            return []
        self.is_writing = False
        self.entries.pop()
        return [{"retract": True}]

    def begin_call(self, name: str) -> Update:
        return self.add("tool", name=name if name in tools else "", state="running")

    def end_call(self, name: str, arguments: Any, reply: Reply) -> Iterator[Update]:
        result = reply["result"]
        logged = {"call": storable({"name": name, "input": arguments, "result": result})}
        if "confirm" in reply:
            yield from self._ask(reply, logged)
            return
        if "repeat" in reply:
            self.entries[-1]["state"] = "already done"
            yield {"replace": render(self.entries[-1:])}
            return
        self.entries[-1]["state"] = wording.state_of(result)
        yield {"replace": render(self.entries[-1:])}
        yield logged | ({"follow": reply} if len(reply) > 1 else {})
        if result["success"]:
            named = dict.fromkeys(_slugs(arguments, result))
            if slugs := [slug for slug in named if slug not in self.pictured][:MAX_CARDS]:
                self.pictured.update(slugs)
                yield self.add("pieces", slugs=slugs)

    def _ask(self, reply: Reply, logged: Update) -> Iterator[Update]:
        """Show a call that needs consent. Only a reply's first opens its dialog."""
        url, first = reply["confirm"]["url"], not self.dialogs
        self.entries[-1] |= (
            {"state": ASKING, "id": f"asked-{secrets.token_hex(4)}", "dialog": url}
            if first
            else {"state": "skipped"}
        )
        yield {"replace": render(self.entries[-1:])}
        yield logged | ({"follow": reply} if first else {})
        if len(self.dialogs) == 1 and url not in self.dialogs:
            yield self.notice(wording.ONE_DIALOG)
        if url not in self.dialogs:
            self.dialogs.append(url)

    def answered(self, answer: Consent, reply: Reply) -> Iterator[Update]:
        """Show a dialog's answer. Both updates have ids, since the drawer may get them twice."""
        asked = [
            entry for entry in self.entries if "id" in entry and entry.get("name") == answer.tool
        ]
        if asked:
            asked[-1]["state"] = wording.state_of(reply["result"])
            yield {"put": render(asked[-1:])}
        text = wording.outcome(answer.tool, reply)
        yield {"put": self.add("notice", text=text, id=f"answer-{answer.pk}")["add"], "say": text}

    def close_dialogs(self, *, still_open: Collection[str] = ()) -> list[Update]:
        """Mark each call that asks in a dialog which has been replaced, lost or left to expire."""
        closed = [entry for entry in self.asking if entry.get("dialog") not in still_open]
        for entry in closed:
            entry["state"] = "dialog closed"
        return [{"put": render([entry])} for entry in closed if "id" in entry]

    def interrupted(self) -> None:
        self.retract()
        if self.entries[-1].get("state") == "running":
            self.entries.pop()  # a call is named before it runs, and this one never will
        self.notice(wording.INTERRUPTED)


def _slugs(arguments: dict[str, Any], result: Result) -> list[str]:
    listed = [entry["productId"] for entry in result.get("products", ())]
    asked = [arguments.get("productId"), *(arguments.get("productIds") or ())]
    return listed or [slug for slug in asked if slug]
