"""The notation of the specification: JCS, H and digest."""

import hashlib
import json
from typing import Any

import rfc8785


def canonical(value: Any) -> str:
    """The RFC 8785 form. Raises ValueError for a value that has none."""
    # Every JSON number is a double, and Python's integers are not.
    return rfc8785.dumps(json.loads(json.dumps(value), parse_int=float)).decode()


def sha256(text: str) -> str:
    whole = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return hashlib.sha256(whole.encode()).hexdigest()


def digest(value: Any) -> str:
    return sha256(canonical(value))
