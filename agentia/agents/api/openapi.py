"""The API's OpenAPI document, from the tools' forms and declared outputs."""

from typing import Any

from agentia.accounts.staff_scopes import SCOPES
from agentia.agents.api import calling
from agentia.agents.api.statuses import MEANINGS
from webmcp import handover, output
from webmcp.registry import Tool
from webmcp.schema import LiveValues, form_schema

Json = dict[str, Any]

VERSION = "1"
KEY_PATTERN = "^[!-~]{1,255}$"
ABOUT = (
    "The shop's staff tools. Post a tool's arguments as a JSON object, and get its result. "
    "Amounts are strings with the currency's decimals. A long list comes in pages: pass "
    "`nextOffset` back as `offset`. The keys that `untrusted` names hold what shoppers wrote."
)
KEY = {
    "name": "Idempotency-Key",
    "in": "header",
    "description": "Your own name for this write, such as a UUID. For 48 hours the same call with "
    "it gets the first one's outcome, and writes nothing.",
    "schema": {"type": "string", "pattern": KEY_PATTERN},
}
APPROVAL_ID = {
    "name": "approvalId",
    "in": "path",
    "required": True,
    "schema": {"type": "string", "pattern": "^[0-9a-f]{32}$"},
}


def document() -> Json:
    paths = {f"/api/tools/{name}": {"post": _call(item)} for name, item in calling.served().items()}
    failed = {"required": ["success", "error", "message", "retryable"]}
    scopes = " ".join(f"`{name}`: {words}." for name, words in SCOPES.items())
    return {
        "openapi": "3.1.0",
        "info": {"title": "Agentia staff API", "version": VERSION, "description": ABOUT},
        "servers": [{"url": "/"}],
        "security": [{"token": []}],
        "paths": paths | {"/api/approvals/{approvalId}": {"get": _approval()}},
        "components": {
            "securitySchemes": {
                "token": {"type": "http", "scheme": "bearer", "description": scopes}
            },
            "parameters": {"IdempotencyKey": KEY},
            "schemas": {
                "Failure": output.result_schema() | failed,
                "Waiting": output.result_schema(handover.OUTPUT)
                | {"required": [*failed["required"], *handover.OUTPUT]},
            },
            "responses": {
                str(status): _response(status, _ref("schemas", _failure_name(status)))
                for status in MEANINGS
                if status != 200
            },
        },
    }


def _call(item: Tool) -> Json:
    arguments = _allowing_blanks(_without_live_choices(form_schema(item.form)))
    left_out = {422} if item.read_only else set()
    left_out |= set() if item.needs_consent("api") else {202}
    return {
        "operationId": item.name,
        "summary": item.name.replace("_", " ").capitalize(),
        "description": item.description,
        "tags": [item.group],
        "x-scope": item.scope,
        "parameters": [] if item.read_only else [_ref("parameters", "IdempotencyKey")],
        "requestBody": {"required": "required" in arguments, "content": _json(arguments)},
        "responses": _responses(
            output.result_schema(item.output, calling.more_output(item)), left_out
        ),
    }


def _approval() -> Json:
    return {
        "operationId": "get_approval",
        "summary": "Get the outcome of a call that waited",
        "description": "Gives 202 while it waits, and then the call's own status and result.",
        "tags": ["approvals"],
        "parameters": [APPROVAL_ID],
        "responses": _responses(output.result_schema(), {422}),
    }


def _responses(success: Json, left_out: set[int]) -> Json:
    return {
        str(status): _response(200, success) if status == 200 else _ref("responses", str(status))
        for status in MEANINGS
        if status not in left_out
    }


def _response(status: int, schema: Json) -> Json:
    return {"description": MEANINGS[status], "content": _json(schema)}


def _failure_name(status: int) -> str:
    return "Waiting" if status == 202 else "Failure"


def _json(schema: Json) -> Json:
    return {"application/json": {"schema": schema}}


def _ref(kind: str, name: str) -> Json:
    return {"$ref": f"#/components/{kind}/{name}"}


def _without_live_choices(schema: Any) -> Any:
    """Leave out the shop's own brands and tags: anyone reads this, and clients are made from it."""
    if not isinstance(schema, dict):
        return schema
    return {k: _without_live_choices(v) for k, v in schema.items() if not isinstance(v, LiveValues)}


def _allowing_blanks(schema: Json) -> Json:
    """Say what the forms do: they read an empty string as an optional value that is left out."""
    for name, field in schema.get("properties", {}).items():
        _allowing_blanks(field.get("items", {}))
        if name in schema.get("required", ()):
            continue
        if "enum" in field:
            field["enum"] = [*field["enum"], ""]
        elif rules := {k: field.pop(k) for k in ("format", "pattern", "minLength") if k in field}:
            field["anyOf"] = [rules, {"const": ""}]
    return schema
