"""Real processes on loopback: the `agentia` command, PostgreSQL and the cache."""

import glob
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psycopg
import requests

ROOT = Path(__file__).parents[2]
OWNER = {"email": "owner@example.com", "password": "a long sample phrase"}
SETUP = ["setup", "--name", "Sample House", *(f"--{key}={value}" for key, value in OWNER.items())]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def eventually(check, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return found


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def program(*names):
    path = os.pathsep.join([os.environ["PATH"], *sorted(glob.glob("/usr/lib/postgresql/*/bin"))])
    found = next(filter(None, (shutil.which(name, path=path) for name in names)), None)
    assert found, f"These tests need {names[0]}."
    return found


class Node:
    """One installation of the shop, with its own data directory and nothing inherited."""

    def __init__(self, directory, **variables):
        self.directory = Path(directory)
        self.directory.mkdir(exist_ok=True)
        self.env = {"PATH": os.environ["PATH"], "AGENTIA_DATA_DIR": str(directory)}
        self.env |= {"AGENTIA_SEARCH_MODEL": "", **variables}

    def run(self, *arguments, text=""):
        command = [sys.executable, "-m", "agentia", *map(str, arguments)]
        return subprocess.run(
            command, cwd=ROOT, env=self.env, input=text, capture_output=True, text=True, timeout=180
        )

    def must(self, *arguments, **options):
        done = self.run(*arguments, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def start(self, verb, workers=1):
        command = [sys.executable, "-m", "agentia", verb, "--port=0", f"--workers={workers}"]
        self.log = self.directory / f"{time.time_ns()}.log"
        with self.log.open("w") as log:
            self.process = subprocess.Popen(command, cwd=ROOT, env=self.env, stdout=log, stderr=log)
        return self

    def wait(self):
        def address():
            assert self.process.poll() is None, self.log.read_text()
            return re.search(r" at (http://\S+)/", self.log.read_text())

        self.url = eventually(address, 180)[1]
        return self

    def get(self, path, **options):
        return requests.get(self.url + path, timeout=60, allow_redirects=False, **options)

    def stop(self):
        self.process.terminate()
        self.process.wait(60)


class Browser(requests.Session):
    """Cookies ignore ports, so one browser can be sent to any node."""

    def submit(self, node, path, **fields):
        self.get(node.url + path)
        fields["csrfmiddlewaretoken"] = self.cookies["csrftoken"]
        return self.post(node.url + path, fields)

    def post_json(self, node, path, arguments=None):
        if "csrftoken" not in self.cookies:
            self.get(node.url + "/")
        headers = {"X-CSRFToken": self.cookies["csrftoken"]}
        return self.post(node.url + path, json=arguments, headers=headers).json()

    def reply(self, node, tool, /, **arguments):
        return self.post_json(node, f"/webmcp/tools/{tool}", arguments)

    def call(self, node, tool, /, **arguments):
        return self.reply(node, tool, **arguments)["result"]


class Postgres:
    def __init__(self):
        self.port = free_port()
        self.directory = tempfile.mkdtemp(prefix="agentia-postgres-")
        self.user = "postgres" if os.getuid() == 0 else None  # it refuses to run as root
        if self.user:
            shutil.chown(self.directory, self.user)
        self._run("initdb", "--username=shop", "--auth=trust", "--encoding=UTF8", "--no-sync")

    def _run(self, name, *arguments):
        command = [program(name), "-D", self.directory, *arguments]
        subprocess.run(command, user=self.user, cwd="/", check=True, stdout=subprocess.DEVNULL)

    def start(self):
        options = f"-F -h 127.0.0.1 -p {self.port} -k {self.directory}"
        self._run("pg_ctl", "start", "-o", options, "-l", f"{self.directory}/log")

    def stop(self):
        self._run("pg_ctl", "stop", "-m", "fast")

    def url(self, name):
        return f"postgres://shop@127.0.0.1:{self.port}/{name}"

    def create(self, name):
        self.query("postgres", f"CREATE DATABASE {name}")
        return self.url(name)

    def query(self, name, sql):
        with psycopg.connect(self.url(name), autocommit=True) as connection:
            cursor = connection.execute(sql)
            return cursor.fetchall() if cursor.description else None


class Cache:
    def __init__(self):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        command = [program("redis-server", "valkey-server"), *options]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        eventually(lambda: listening(self.port))

    def stop(self):
        self.process.terminate()
        self.process.wait(60)
