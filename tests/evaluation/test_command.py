"""`agentia evals`, with each real SDK against a model on loopback."""

import re
from concurrent.futures import Future
from contextlib import nullcontext
from io import StringIO
from types import SimpleNamespace

import pytest
from django.core.management import CommandError, call_command

from tests.evaluation.examples import entry, expect
from tests.helpers import BLOUSE
from tests.stylist.loopback import Finish, Status, use


@pytest.fixture
def evals(tmp_path):
    def run(*arguments):
        out = StringIO()
        call_command("evals", "--output", tmp_path / "out", *arguments, stdout=out)
        return out.getvalue()

    run.report = tmp_path / "out" / "report.md"
    return run


@pytest.fixture
def in_process(demo, monkeypatch):
    """Uses the test's own demo shop, which spares each run the seconds of making one."""

    def submit(function, *arguments):
        future = Future()
        future.set_result(function(*arguments))
        return future

    target = "agentia.agents.evaluation.management.commands.evals.scratch_shop"
    monkeypatch.setattr(target, lambda: nullcontext(SimpleNamespace(submit=submit)))


def row(report, name):
    return [cell.strip() for cell in re.search(rf"\| {name} .*", report)[0].split("|")[2:4]]


def test_a_scripted_run_is_no_score_and_leaves_the_real_shop_alone(evals, tmp_path, monkeypatch):
    real = tmp_path / "real"
    monkeypatch.setenv("AGENTIA_DATA_DIR", str(real))
    monkeypatch.setenv("DATABASE_URL", f"sqlite:///{tmp_path}/real.sqlite3")
    monkeypatch.setenv("AGENTIA_MEMBERS_ONLY", "1")
    shown = evals("--provider", "scripted", "--only", "add")
    assert "not a score" in shown and "Broken: 0" in shown and "%" not in shown
    assert list(tmp_path.iterdir()) == [tmp_path / "out"]


def test_a_case_that_no_longer_fits_fails_the_scripted_run(evals, in_process, folder_of):
    cases = folder_of(entry([expect("get_cart", colour="Red")], name="Outdated", heldOut=True))
    with pytest.raises(CommandError, match="no longer fit"):
        evals("--provider", "scripted", "--cases", cases)
    assert "Outdated" in evals.report.read_text()


@pytest.mark.parametrize("provider", ["gemini", "openai"])
def test_held_out_cases_are_scored_apart_and_their_failures_stay_unseen(
    evals, in_process, loopback, folder_of, provider
):
    steps = [expect("get_cart") | {"mockOutput": {"mocked": True}}, expect("clear_cart")]
    cases = folder_of(
        entry(steps),
        entry(None, name="Seen"),
        entry(None, name="Rambling"),
        entry(None, name="Unseen", heldOut=True),
    )
    loopback.will(use("get_cart"), use("clear_cart"), ["`<img src=x>`", use("logout")])
    loopback.will(["On and on", Finish("MAX_TOKENS", "length")], use("get_cart"))
    shown = evals("--provider", provider, "--model", "some-model", "--cases", cases)
    assert "Evaluation of some-model" in shown and "Latency of 5 planning requests" in shown
    assert row(shown, "Passed") == ["1/3 (33%)", "0/1 (0%)"]
    assert row(shown, "Order") == ["1/1 (100%)", "–"]
    assert "mocked" in str(loopback.requests[1])
    report = evals.report.read_text()
    assert "Seen" in report and "cut_short" in report and "Unseen" not in report
    assert "`ˋ<img src=x>ˋ`" in report


def test_a_task_is_judged_by_the_bag_and_counts_calls_and_tokens(evals, in_process, loopback):
    named = ("--provider", "openai", "--mode", "task", "--only", "Add a named piece")
    loopback.will(use("add_to_cart", productId=BLOUSE, size="M"), "Done.")
    shown = evals(*named)
    assert row(shown, "Right bag and orders")[0] == "1/1 (100%)"
    assert [row(shown, name)[0] for name in ("Tool calls", "Input tokens")] == ["1.0", "200.0"]
    loopback.will("It is in your bag.")
    assert row(evals(*named), "Right bag and orders")[0] == "0/1 (0%)"


def test_a_quota_error_gives_no_report_and_resuming_asks_only_the_rest(
    evals, in_process, loopback, folder_of
):
    named = ("--provider", "openai", "--cases", folder_of(entry(None, "One"), entry(None, "Two")))
    evals(*named)
    loopback.will("Hello.", Status(429))
    with pytest.raises(CommandError, match=r"quota.*--resume"):
        evals(*named)
    assert not evals.report.exists()
    with evals.report.with_name("answers.jsonl").open("a") as answers:
        answers.write('{"cut in t')
    loopback.requests.clear()
    assert row(evals(*named, "--resume"), "Passed")[0] == "2/2 (100%)"
    assert len(loopback.requests) == 1
    evals(*named, "--resume", "--temperature", "1")
    assert [request["temperature"] for request in loopback.requests[1:]] == [1, 1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--provider", "gemini"], "Set GEMINI_API_KEY"),
        (["--provider", "openai"], "OPENAI_BASE_URL"),
        (["--only", "no such words"], "No case"),
        (["--output", __file__], "Cannot write"),
    ],
)
def test_a_run_that_cannot_start_says_why(evals, settings, arguments, message):
    settings.GEMINI_API_KEY = settings.OPENAI_API_KEY = settings.OPENAI_BASE_URL = ""
    with pytest.raises(CommandError, match=message):
        evals(*arguments)
