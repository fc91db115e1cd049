"""Outside clients from npm against the demo shop. `make interop` installs them and runs these."""

import os
import subprocess
from pathlib import Path

import pytest

from tests.operations.machines import Node, program

HERE = Path(__file__).parent


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    """The demo shop under the production server, on loopback."""
    shop = Node(tmp_path_factory.mktemp("shop"))
    yield shop.start("demo").wait()
    shop.stop()


@pytest.fixture
def node(tmp_path):
    """Runs a script of this folder with Node, in a home of its own and with nothing inherited."""

    def run(script, *arguments, **variables):
        env = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "DO_NOT_TRACK": "1"} | variables
        command = [program("node"), HERE / script, *map(str, arguments)]
        return subprocess.run(
            command, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=120
        )

    return run
