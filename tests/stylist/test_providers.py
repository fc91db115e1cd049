"""Each real SDK against the loopback model."""

import json
import re
import subprocess
import sys

import pytest
from django.utils.html import strip_tags

from agentia.agents.stylist.models import Usage
from tests.helpers import BLOUSE
from tests.stylist.loopback import (
    HANG_UP,
    SIGNATURE,
    Bytes,
    Finish,
    Gzipped,
    KeepAlive,
    Raw,
    Status,
    use,
)
from tests.stylist.talking import log, quantities, say

ADD = use("add_to_cart", productId=BLOUSE, size="M")


def test_a_reply_streams_and_names_its_tools_and_pictures_its_pieces(agent, model):
    model.will(use("search_products", query="garnet bow blouse"), ["This one ", "is silk."])
    heard = say(agent, "A red blouse, please")
    assert 'data-state="running"' in heard.html and "Searching the collection" in heard.html
    assert "search_products" not in strip_tags(heard.html)
    assert f'href="/products/{BLOUSE}/"' in heard.html and "<img" in heard.html
    assert heard[-2:] == [{"text": "is silk."}, {"say": "This one is silk."}]
    assert heard.effects[0]["show"].startswith("/products/?q=")
    assert model.results[0]["tool_result"]["products"][0]["productId"] == BLOUSE
    spent = Usage.objects.get()
    assert (spent.count, spent.input_tokens, spent.output_tokens) == (2, 200, 14)


def test_gemini_gets_its_turn_back_unchanged_and_parallel_answers_together(agent, gemini):
    gemini.will([ADD, use("get_cart")], "Added.")
    say(agent, "Add it")
    say(agent, "Thank you")
    request = gemini.requests[-1]
    _, calls, answers, *_ = request["contents"]
    assert calls["parts"][0] == {
        "functionCall": {"id": "c0", "name": "add_to_cart", "args": ADD[1]},
        "thoughtSignature": SIGNATURE,
    }
    assert [part["functionResponse"]["id"] for part in answers["parts"]] == ["c0", "c1"]
    assert request["generationConfig"]["maxOutputTokens"] == 2048
    assert "temperature" not in request["generationConfig"]


def test_a_compatible_endpoint_gets_each_answer_by_its_id(agent, compatible):
    compatible.will([ADD, use("get_cart")])
    say(agent, "Add it")
    request = compatible.requests[-1]
    assert [message.get("tool_call_id") for message in request["messages"][-2:]] == ["c0", "c1"]
    assert request["max_tokens"] == 2048


def test_each_failure_is_told_plainly_keeps_the_talk_and_repeats_nothing(agent, model):
    failures = [
        (Status(429), "quota"),
        (Status(404), "has been told"),
        (Status(403), "has been told"),
        (Status(503), "unavailable"),
        (Finish("SAFETY", "content_filter"), "could not answer"),
        ([], "no answer"),
        (Raw("{not json"), "could not be read"),
        ([ADD, Finish("MAX_TOKENS", "length")], "cut short"),
        ([use("add_to_cart", productId=BLOUSE, size="S"), HANG_UP], "broke off"),
    ]
    say(agent, "It is for a wedding")
    for failure, expected in failures:
        agent.call("update_cart_quantity", productId=BLOUSE, quantity=0)
        model.requests.clear()
        model.will(ADD, failure)
        heard = say(agent, "Add it")
        assert expected in heard.html and "stays done" in heard.html
        assert not re.search("upstream detail|AGENTIA_|API_KEY", heard.html)
        assert len(model.requests) == 2
        assert quantities(agent) == [1]
    assert "Anything else?" in say(agent, "Hello again").html
    assert quantities(agent) == [1]
    assert "wedding" in log(agent) and model.errors[-1] is None


def test_a_silent_model_times_out(agent, model, settings):
    settings.STYLIST_TIMEOUT = 0.2
    model.will([model.gate(), ADD])
    assert "took too long" in say(agent, "Add it").html
    assert quantities(agent) == []


@pytest.mark.parametrize(
    ("model", "line"),
    [
        ("compatible", b": keep-alive\n\n"),
        ("compatible", b"data: {}\n\n"),
        ("gemini", b": keep-alive\n\n"),
        ("gemini", b"\n"),
        ("gemini", b"data: {}\n\n"),
    ],
    indirect=["model"],
)
def test_a_stream_of_keep_alives_times_out_and_gives_up_its_seat(agent, model, settings, line):
    say(agent, "Hello")  # the SDK's import is no part of the timeout below
    settings.STYLIST_TIMEOUT, settings.STYLIST_AT_ONCE = 0.5, 1
    model.will(KeepAlive(line))
    assert "took too long" in say(agent, "Add it").html
    assert model.abandoned.wait(20)
    settings.STYLIST_TIMEOUT = 30
    assert "Anything else?" in say(agent, "Hello").html


def test_comments_and_other_fields_between_events_are_passed_over(agent, model):
    noise = [b": keep-alive\n\n", b":\r\n\r\n", b": pi", b"ng {\n", b"data:{}\n\n", b"id: 7\n"]
    model.will([Bytes(noise[0]), "It is:\n", *map(Bytes, noise), ": silk.", Bytes(noise[0])])
    assert {"say": "It is:\n: silk."} in say(agent, "What is it made of?")


def test_a_compressed_stream_from_gemini_is_read(agent, gemini):
    ending = {"content": {"parts": [{"text": "Silk."}]}, "finishReason": "STOP"}
    gemini.will(Gzipped(f": keep-alive\n\ndata: {json.dumps({'candidates': [ending]})}\n\n"))
    assert {"say": "Silk."} in say(agent, "What is it made of?")


@pytest.mark.parametrize("ending", [HANG_UP, Finish("MAX_TOKENS", "length"), Raw("{not json")])
def test_half_a_sentence_is_not_kept_or_spoken(agent, model, ending):
    model.will(["Let me look. ", use("get_cart")], ["This blouse is not", ending])
    heard = say(agent, "Is it silk?")
    assert heard.count({"retract": True}) == 1
    assert not [update for update in heard if "This blouse" in update.get("say", "")]
    assert "Let me look." in log(agent) and "This blouse is not" not in log(agent)


@pytest.mark.parametrize(
    ("name", "setting", "effort"),
    [
        ("", "", "none"),
        ("gpt-5.6-luna", "", "none"),
        ("openai/gpt-6-sol", "", "none"),
        ("gpt-5-mini", "", None),
        ("gpt-4.1", "", None),
        ("gpt-35-turbo", "", None),
        ("gpt-oss-20b", "", None),
        ("our-deployment", "none", "none"),
    ],
)
def test_reasoning_is_off_for_the_models_that_refuse_tools_otherwise(
    agent, compatible, settings, name, setting, effort
):
    settings.STYLIST_MODEL, settings.STYLIST_REASONING = name, setting
    say(agent, "Hello")
    assert compatible.requests[0].get("reasoning_effort", "absent") == (effort or "absent")


@pytest.mark.parametrize(
    ("name", "setting", "thinking"),
    [
        ("", "", {"thinking_level": "LOW"}),
        ("gemini-3.5-flash-lite", "minimal", {"thinking_level": "MINIMAL"}),
        ("gemini-2.5-flash", "", {"thinking_budget": 512}),
        ("models/gemini-2.5-pro", "low", {"thinking_budget": 512}),
        ("gemini-flash-latest", "", None),
    ],
)
def test_each_gemini_is_asked_to_think_in_its_own_terms(
    agent, gemini, settings, name, setting, thinking
):
    settings.STYLIST_MODEL, settings.STYLIST_REASONING = name, setting
    say(agent, "Hello")
    assert gemini.requests[0]["generationConfig"].get("thinkingConfig") == thinking


def fragment(text, name=None, **marks):
    piece = {"function": {"name": name, "arguments": text}, **marks}
    return Raw(json.dumps({"choices": [{"index": 0, "delta": {"tool_calls": [piece]}}]}))


M, S = (json.dumps({"productId": BLOUSE, "size": size}) for size in "MS")
NAME = "add_to_cart"


@pytest.mark.parametrize(
    "fragments",
    [
        [fragment(M, NAME, id="a"), fragment(S, NAME, id="b")],
        [fragment(M, NAME, id=""), fragment(S, NAME, id="")],
        [fragment(M, NAME, id="a", index=0), fragment(S, NAME, id="b", index=0)],
        [fragment(M, NAME, id="a", index=0), fragment(S, NAME, id="a", index=0)],
        [fragment("", NAME), fragment(M), fragment("", NAME), fragment(S[:5]), fragment(S[5:])],
        [
            *(fragment(M[:5], NAME, id=call_id) for call_id in "ab"),
            fragment(M[5:], NAME, id="a"),
            fragment(S[5:], id="b"),
        ],
        [
            *(fragment("", NAME, id=f"c{index}", index=index) for index in (0, 1)),
            fragment(S, index=1),
            fragment(M, index=0),
            fragment("", NAME, index=0),
        ],
    ],
)
def test_parallel_calls_stay_apart_however_they_are_numbered(agent, compatible, fragments):
    compatible.will(fragments)
    say(agent, "Add it in M and in S")
    assert compatible.errors == [None, None] and quantities(agent) == [1, 1]
    assert (
        len({message["tool_call_id"] for message in compatible.requests[1]["messages"][-2:]}) == 2
    )


def test_a_compatible_endpoint_gets_its_thought_signature_back(agent, compatible):
    signed = {"google": {"thought_signature": SIGNATURE}}
    compatible.will(fragment(M, NAME, id="a", extra_content=signed))
    say(agent, "Add it")
    say(agent, "Thank you")
    assert compatible.requests[-1]["messages"][2]["tool_calls"][0]["extra_content"] == signed


def test_the_providers_message_reaches_the_owner_without_the_key(
    agent, staff, model, settings, caplog
):
    caplog.set_level("WARNING", "agentia.agents.stylist")  # an evaluation run silences it
    settings.OPENAI_API_KEY = "test-key"
    said = "There is no such model for test-key."
    model.will(Status(404, said), Status(404, said))
    assert "no such model" not in say(agent, "Hello").html + log(agent)
    for told in (
        caplog.text,
        say(staff, "Hello").html,
        staff.client.get("/admin/stylist/usage/").text,
        staff.client.get("/admin/").text,
    ):
        assert "404 There is no such model" in told and "AGENTIA_STYLIST_MODEL" in told
        assert "test-key" not in told
    say(agent, "Hello")
    assert "no such model" not in staff.client.get("/admin/").text


def test_an_error_in_the_middle_of_a_stream_reaches_the_owner(agent, model):
    model.will(["Well, ", Raw('{"error": {"code": 503, "message": "The model is overloaded."}}')])
    assert "unavailable" in say(agent, "Hello").html
    assert "The model is overloaded." in Usage.objects.get().last_failure


def test_a_blocked_message_does_not_block_the_next(agent, gemini):
    gemini.will(Raw('{"promptFeedback": {"blockReason": "SAFETY"}}'))
    assert "could not answer" in say(agent, "unspeakable").html
    say(agent, "A blouse")
    assert "unspeakable" not in str(gemini.requests[-1])


def test_gemini_reporting_a_malformed_call_is_told_plainly(agent, gemini):
    gemini.will(Finish("MALFORMED_FUNCTION_CALL", ""))
    assert "could not be read" in say(agent, "Add it").html


def test_bad_calls_are_answered_so_that_the_model_can_recover(agent, compatible):
    unstorable = ("search_products", '{"query": "\\u0000\\ud800", "maxPrice": NaN}')
    compatible.will([("add_to_cart", '{"productId'), use("teleport")], "Sorry.", unstorable)
    heard = say(agent, "Add it")
    assert compatible.errors == ["INVALID_INPUT", "TOOL_NOT_FOUND"]
    assert "Asking the shop" in heard.html and "Sorry." in heard.html
    say(agent, "Search")
    assert "Anything else?" in say(agent, "Again").html


def test_no_sdk_is_imported_until_a_model_is_asked():
    script = (
        "import sys, django; django.setup(); import agentia.urls;"
        "print([name for name in ('openai', 'google.genai') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
