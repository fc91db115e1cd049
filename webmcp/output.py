"""What a tool's result holds, declared once as a shape and served as JSON Schema.

A shape looks like the result that it describes:

    {"products": [{"productId": str, "price": MONEY}], "total": int, "rating": nullable(float)}

Only `success` is required, since a failure has other keys and a long result may leave some out.
"""

from typing import Any

Shape = Any


class Schema(dict[str, Any]):
    """A part of a shape that is JSON Schema already."""


SCALARS = {str: "string", int: "integer", float: "number", bool: "boolean"}
ANY = Schema()
MONEY = Schema(type="string", pattern=r"^-?[0-9]+(\.[0-9]+)?$")
DATE = Schema(type="string", format="date")
URL = Schema(type="string", format="uri")

#: What any result may hold beside its tool's own keys.
ENVELOPE: dict[str, Shape] = {
    "success": bool,
    "error": Schema(type="string", description="A code, when success is false."),
    "message": str,
    "retryable": bool,
    "fields": [{"field": str, "value": ANY, "message": str}],
    "nextOffset": Schema(type="integer", description="Pass it as offset for the next page."),
    "omitted": Schema(
        type="array", items={"type": "string"}, description="Keys left out for length."
    ),
}


def schema_of(shape: Shape) -> dict[str, Any]:
    if isinstance(shape, Schema):
        return dict(shape)
    if isinstance(shape, dict):
        return {"type": "object", "properties": {k: schema_of(v) for k, v in shape.items()}}
    if isinstance(shape, list):
        return {"type": "array", "items": schema_of(shape[0])}
    return {"type": SCALARS[shape]}


def nullable(shape: Shape) -> Schema:
    return Schema(anyOf=[schema_of(shape), {"type": "null"}])


def one_of(*values: str) -> Schema:
    return Schema(type="string", enum=list(map(str, values)))


def mapping(shape: Shape) -> Schema:
    """Describe an object whose keys are data, and whose values all have this shape."""
    return Schema(type="object", additionalProperties=schema_of(shape))


def described(shape: Shape, description: str) -> Schema:
    return Schema(schema_of(shape), description=description)


def result_schema(*shapes: dict[str, Shape]) -> dict[str, Any]:
    """Return the schema of every result, success or failure, that has the keys of these shapes."""
    keys = {key: value for shape in (ENVELOPE, *shapes) for key, value in shape.items()}
    return schema_of(keys) | {"required": ["success"]}
