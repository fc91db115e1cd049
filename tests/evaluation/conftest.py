import json

import pytest

from tests.stylist.loopback import Model


@pytest.fixture
def loopback(settings):
    server = Model()
    settings.GEMINI_API_KEY, settings.GOOGLE_GEMINI_BASE_URL = "test-key", server.url
    settings.OPENAI_API_KEY, settings.OPENAI_BASE_URL = "", f"{server.url}/v1"
    yield server
    server.stop()


@pytest.fixture
def folder_of(tmp_path):
    """Writes planning cases where `--cases` can read them."""

    def write(*entries):
        (tmp_path / "planning").mkdir(exist_ok=True)
        (tmp_path / "planning" / "own.json").write_text(json.dumps(entries))
        return tmp_path

    return write
