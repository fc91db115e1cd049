"""The HTTP status of each result, and what the API's document says of it."""

from webmcp.errors import Result

MEANINGS = {
    200: "Done.",
    202: "Nothing is done yet: it waits for the account's owner at `approvalUrl`.",
    400: "The input is wrong, or does not apply. `message` says what to change.",
    401: "The token is missing, unknown, expired or revoked.",
    403: "The account lacks the permission, the token lacks the scope, or she declined.",
    404: "There is no such order, product or other thing.",
    409: "The shop's state does not allow it, as with too little stock.",
    422: "The `Idempotency-Key` was first sent with another request.",
    429: "Too many calls. Wait for `Retry-After` seconds.",
    500: "The shop failed. Send the call again with the same `Idempotency-Key`.",
}
BY_ERROR = {
    "CONFIRMATION_REQUIRED": 202,
    "INVALID_INPUT": 400,
    "VARIANT_REQUIRED": 400,
    "AUTHENTICATION_REQUIRED": 401,
    "UNAUTHORIZED_ACCESS": 403,
    "CONFIRMATION_DECLINED": 403,
    "IDEMPOTENCY_KEY_REUSED": 422,
    "RATE_LIMITED": 429,
    "EXECUTION_ERROR": 500,
}


def status_of(result: Result) -> int:
    if result["success"]:
        return 200
    return BY_ERROR.get(result["error"], 404 if result["error"].endswith("_NOT_FOUND") else 409)
