"""Validation against the published JSON Schemas."""

import json
import re
from functools import cache
from importlib.resources import files
from typing import Any

from jsonschema import Draft202012Validator, ValidationError, validators


def _pattern(_validator: Any, pattern: str, value: Any, _schema: Any):
    # In JSON Schema, as in JavaScript, \d is ASCII and $ does not match before a final line break.
    strict = re.sub(r"\$\Z", r"\\Z", pattern).replace(r"\d", "[0-9]")
    if isinstance(value, str) and not re.search(strict, value):
        yield ValidationError(f"{value!r} is not in the required form")


@cache
def _validator(name: str) -> Any:
    schema = json.loads((files(__package__) / "schema" / f"{name}.json").read_text("utf-8"))
    return validators.extend(Draft202012Validator, {"pattern": _pattern})(schema)


def problem(name: str, value: Any) -> str | None:
    """The first way in which a value fails a schema, if it does."""
    error = next(_validator(name).iter_errors(value), None)
    return f"{error.json_path}: {error.message}" if error else None
