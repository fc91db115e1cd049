"""What the benchmarks share: servers on loopback, a light HTTP client, and their results."""

import json
import os
import platform
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterable
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode

from tests.operations import machines

RESULTS = Path(__file__).parent / "results"
TOKEN = "a" * 32  # any CSRF secret does, as long as the cookie and the header agree
BLOUSE = "garnet-silk-bow-blouse"


class Postgres(machines.Postgres):
    """With fsync on, as a real shop's is. Given a directory, it is kept there between runs."""

    def __init__(self, directory: Path | None = None) -> None:
        super().__init__()
        if directory:
            if directory.exists():
                shutil.rmtree(self.directory)
            else:
                shutil.move(self.directory, directory)
            self.directory = str(directory)

    def start(self) -> None:
        options = f"-h 127.0.0.1 -p {self.port} -k {self.directory}"
        self._run("pg_ctl", "start", "-o", options, "-l", f"{self.directory}/log")


class Demo(machines.Node):
    python, root = sys.executable, machines.ROOT

    def __init__(self, directory: Path, **variables: str) -> None:
        super().__init__(directory, AGENTIA_TOOL_RATE="0", **variables)
        self.log = self.directory / "serve.log"

    def serve(self, *, workers: int = 2, products: int = 0, port: int = 0) -> float:
        """Returns the seconds until it answers."""
        options = [f"--port={port}", f"--workers={workers}", f"--products={products}"]
        began = time.perf_counter()
        with self.log.open("w") as log:
            command = [self.python, "-m", "agentia", "demo", *options]
            self.process = subprocess.Popen(
                command, cwd=self.root, env=self.env, stdout=log, stderr=log
            )

        def address() -> Any:
            assert self.process.poll() is None, self.log.read_text()
            return re.search(r" at (http://\S+:(\d+))/", self.log.read_text())

        found = machines.eventually(address, 3600)
        self.url, self.port = found[1], int(found[2])
        Visitor(self.port).get("/healthz")
        return time.perf_counter() - began

    def worker_ids(self) -> list[int]:
        pid = self.process.pid
        return list(map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split()))

    def megabytes(self) -> float:
        """The largest worker's resident memory, the pages that it shares included."""
        pages = (
            int(Path(f"/proc/{pid}/statm").read_text().split()[1]) for pid in self.worker_ids()
        )
        return max(pages) * os.sysconf("SC_PAGE_SIZE") / 2**20


class Answer(NamedTuple):
    status: int
    text: str
    location: str
    milliseconds: float


class Visitor:
    """One browser's cookies. Each request opens a connection, as the peer's workers require."""

    def __init__(self, port: int, *, address: str = "") -> None:
        """An `address` counts where the shop is told that a proxy stands in front."""
        self.port, self.cookies = port, {"csrftoken": TOKEN}
        self.forwarded = {"X-Forwarded-For": address} if address else {}

    @property
    def headers(self) -> dict[str, str]:
        cookie = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        return {"Cookie": cookie, "X-CSRFToken": self.cookies["csrftoken"], **self.forwarded}

    def send(self, method: str, path: str, body: str | None = None, **headers: str) -> Answer:
        began = time.perf_counter()
        http = HTTPConnection("127.0.0.1", self.port, timeout=120)
        try:
            http.request(method, path, body, self.headers | headers)
            response = http.getresponse()
            text = response.read().decode()
        finally:
            http.close()
        spent = (time.perf_counter() - began) * 1000
        for header in response.headers.get_all("Set-Cookie", []):
            self.cookies |= {name: part.coded_value for name, part in SimpleCookie(header).items()}
        return Answer(response.status, text, response.getheader("Location", ""), spent)

    def get(self, path: str) -> Answer:
        return self.send("GET", path)

    def post(self, path: str, **fields: Any) -> Answer:
        form = {"Content-Type": "application/x-www-form-urlencoded"}
        return self.send("POST", path, urlencode(fields), **form)

    def tool(self, name: str, /, **arguments: Any) -> Answer:
        kind = {"Content-Type": "application/json"}
        return self.send("POST", f"/webmcp/tools/{name}", json.dumps(arguments), **kind)

    def call(self, name: str, /, **arguments: Any) -> dict[str, Any]:
        return json.loads(self.tool(name, **arguments).text)["result"]

    def sign_in(self, email: str) -> "Visitor":
        assert self.post("/account/login/", email=email, password="password123").status == 302
        return self


def table(head: Iterable[str], rows: Iterable[Iterable[Any]]) -> str:
    head = list(head)
    lines = [head, ["---", *["--:"] * (len(head) - 1)], *rows]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def save(name: str, figures: dict[str, Any]) -> None:
    machine = f"{os.cpu_count()} cores, Python {platform.python_version()}"
    RESULTS.mkdir(exist_ok=True)
    text = json.dumps(
        {"machine": machine, "load": round(os.getloadavg()[0], 1), **figures}, indent=1
    )
    (RESULTS / f"{name}.json").write_text(text + "\n")
