import gc
import os
import shutil
from types import SimpleNamespace

import pytest
from django.core.cache import cache
from django.test.testcases import QuietWSGIRequestHandler
from hypothesis import settings as hypothesis_settings
from hypothesis.internal.conjecture import providers
from playwright.sync_api import expect, sync_playwright

from tests import demo_copy, untidy
from tests.helpers import Agent

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")
# Hypothesis would draw on the constants of whichever modules earlier tests have imported.
providers.is_local_module_file = lambda path: False

# Otherwise the live server holds back each body for 40 ms, until its headers are acknowledged.
QuietWSGIRequestHandler.disable_nagle_algorithm = True

expect.set_options(timeout=15_000)  # a busy machine may take longer than the usual 5 seconds

DATABASE_FIXTURES = {"db", "transactional_db", "live_server"}
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-sync",
    "--disable-quic",
]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if DATABASE_FIXTURES & set(item.fixturenames) or item.get_closest_marker("django_db"):
            item.add_marker("database")
        if "launch" in item.fixturenames:
            item.add_marker("browser")


def pytest_collection_finish():
    """Spares the garbage collector from walking every imported module again and again."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True)
def _empty_cache():
    cache.clear()


@pytest.fixture
def one_window(monkeypatch):
    """Stops the clock of rate limits, so that no count starts afresh in the middle of a test."""
    monkeypatch.setattr("webmcp.limits.time", SimpleNamespace(time=lambda: 0))


@pytest.fixture
def demo(db):
    demo_copy.load()


@pytest.fixture
def untidy_shop(db, settings):
    """A real shop, with DEMO off. `tests/untidy.py` says what it holds."""
    settings.DEMO = False
    untidy.load()


@pytest.fixture
def agent(demo):
    return Agent()


@pytest.fixture
def member(demo):
    return Agent().sign_in("demo@example.com")


@pytest.fixture
def staff(demo):
    return Agent().sign_in("staff@example.com")


@pytest.fixture(scope="session")
def launch():
    """Starts Chromium with the given flags, once for each set of them."""
    path = os.environ.get("AGENTIA_CHROMIUM") or shutil.which("chromium")
    browsers = {}
    with sync_playwright() as playwright:

        def launch(*flags):
            if flags not in browsers:
                browsers[flags] = playwright.chromium.launch(
                    executable_path=path, args=[*QUIET, *flags]
                )
            return browsers[flags]

        yield launch


@pytest.fixture
def open_browser(launch, live_server, transactional_db):
    """Opens a new browser profile on the test's shop. Script errors and CSP reports fail it."""
    contexts, all_errors = [], []

    def note(message, errors):
        if message.type == "error" and "status of 4" not in message.text:
            errors.append(message.text)

    def open_browser(*, webmcp=True, **options):
        browser = launch("--enable-features=WebMCP") if webmcp else launch()
        context = browser.new_context(base_url=live_server.url, **options)
        all_errors.append(errors := [])
        context.on("console", lambda message: note(message, errors))
        context.on("weberror", lambda error: errors.append(str(error.error)))
        contexts.append(context)
        page = context.new_page()
        page.errors = errors
        return page

    yield open_browser
    for context in contexts:
        context.close()
    assert not any(all_errors), all_errors


@pytest.fixture
def open_page(open_browser, demo):
    """Opens the demo shop in a new browser profile."""
    return open_browser


@pytest.fixture
def page(open_page):
    return open_page()
