"""Holds a real result to the output that its tool declares."""

from jsonschema import Draft202012Validator


def _closed(schema):
    """The same schema, but refusing any key that it does not name."""
    if isinstance(schema, list):
        return [_closed(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    closed = {key: _closed(value) for key, value in schema.items()}
    is_record = schema.get("type") == "object" and "properties" in schema
    return {"additionalProperties": False, **closed} if is_record else closed


def check_output(schema, result):
    """A success may hold only declared keys. A failure may add its own details."""
    validator = Draft202012Validator(
        _closed(schema) if result["success"] else schema,
        format_checker=Draft202012Validator.FORMAT_CHECKER,
    )
    assert [f"{e.json_path}: {e.message}" for e in validator.iter_errors(result)] == []
