"""Sends requests to a server on loopback with wrk, and checks every response."""

import json
import re
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode

from benchmarks.support import Answer, Visitor

SCRIPT = Path(__file__).with_suffix(".lua")
CONNECTIONS = 8  # with fewer, a worker is often left without any
FORM, JSON = "application/x-www-form-urlencoded", "application/json"


class Request(NamedTuple):
    visitor: Visitor
    path: str
    expected: Sequence[str]  # each must be in the page, or in the address that a form leads to
    body: str = ""
    kind: str = ""

    @classmethod
    def form(cls, visitor: Visitor, path: str, leads_to: str, /, **fields: Any) -> "Request":
        return cls(visitor, path, [leads_to], urlencode(fields), FORM)

    @classmethod
    def json(cls, visitor: Visitor, path: str, expected: Sequence[str], data: Any) -> "Request":
        return cls(visitor, path, expected, json.dumps(data), JSON)

    @property
    def method(self) -> str:
        return "POST" if self.kind else "GET"

    @property
    def status(self) -> int:
        return 302 if self.kind == FORM else 200

    def send(self) -> Answer:
        """Send it once. The visitor keeps the cookies that she is given."""
        headers = {"Content-Type": self.kind} if self.kind else {}
        answer = self.visitor.send(self.method, self.path, self.body or None, **headers)
        text = answer.location if answer.status == 302 else answer.text
        missing = [part for part in self.expected if part not in text]
        if missing or answer.status != self.status:
            raise AssertionError(f"{self.path}: no {missing} in {answer.status} {text[:300]}")
        return answer

    def entry(self) -> str:
        """Return the request and what is expected of it, as the script reads them."""
        headers = {"Host": f"127.0.0.1:{self.visitor.port}", **self.visitor.headers}
        if self.kind:
            headers |= {"Content-Type": self.kind, "Content-Length": str(len(self.body.encode()))}
        head = [f"{self.method} {self.path} HTTP/1.1", *map(": ".join, headers.items())]
        raw = "\r\n".join([*head, "", self.body])
        expected = "\n".join([str(self.status), *self.expected])
        return f"{raw}\0{expected}\0"


class Run(NamedTuple):
    answered: int
    seconds: float

    @property
    def rate(self) -> float:
        return self.answered / self.seconds


class Deck:
    """Requests that are sent in order, and again from the start if they run out."""

    def __init__(self, requests: Sequence[Request], connections: int = CONNECTIONS) -> None:
        self.port = requests[0].visitor.port
        entries = [request.entry() for request in requests]
        self.hands = ["".join(entries[n::connections] or entries) for n in range(connections)]

    def run(self, seconds: int) -> Run:
        """Keep every connection busy for that long. One wrong response fails the run."""
        count = len(self.hands)
        with tempfile.TemporaryDirectory() as folder:
            for number, hand in enumerate(self.hands):
                Path(folder, str(number)).write_bytes(hand.encode())
            options = [f"-t{count}", f"-c{count}", f"-d{seconds}s", "--timeout=60s", f"-s{SCRIPT}"]
            command = ["wrk", *options, f"http://127.0.0.1:{self.port}/", "--", folder]
            output = subprocess.check_output(command, text=True, errors="replace")
        answered, microseconds, wrong = map(int, re.findall(r"RESULT (\d+) (\d+) (\d+)", output)[0])
        assert answered and not wrong, output
        return Run(answered, microseconds / 1e6)
