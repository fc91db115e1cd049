import pytest

from tests.stylist.loopback import Model


@pytest.fixture(autouse=True)
def _no_real_model(settings):
    settings.GEMINI_API_KEY = settings.OPENAI_API_KEY = settings.OPENAI_BASE_URL = ""


@pytest.fixture
def loopback():
    server = Model()
    yield server
    server.stop()


@pytest.fixture
def gemini(loopback, settings):
    settings.GEMINI_API_KEY, settings.GOOGLE_GEMINI_BASE_URL = "test-key", loopback.url
    return loopback


@pytest.fixture
def compatible(loopback, settings):
    settings.OPENAI_BASE_URL = f"{loopback.url}/v1"
    return loopback


@pytest.fixture(params=["gemini", "compatible"])
def model(request):
    return request.getfixturevalue(request.param)
