"""Read and write JSON with each number kept as the bytes of its digits."""

import json
from collections.abc import Callable
from json.encoder import encode_basestring, encode_basestring_ascii
from typing import Any

# NaN and the infinities are not JSON, though Python writes them.
DECODER = json.JSONDecoder(
    parse_int=str.encode, parse_float=str.encode, parse_constant=lambda name: None, strict=True
)
_CONSTANTS = {None: "null", True: "true", False: "false"}


def _writer(quoted: Callable[[str], str], comma: str, colon: str) -> Callable[[Any], str]:
    def write(value: Any) -> str:
        if isinstance(value, dict):
            members = [
                f"{quoted(name)}{colon}{quoted(one) if type(one) is str else write(one)}"
                for name, one in value.items()
            ]
            return f"{{{comma.join(members)}}}"
        if isinstance(value, bytes):
            return value.decode()
        if isinstance(value, str):
            return quoted(value)
        if isinstance(value, list):
            return f"[{comma.join(map(write, value))}]"
        return _CONSTANTS[value]

    return write


compact_json = _writer(encode_basestring, ",", ":")
ascii_json = _writer(encode_basestring_ascii, ", ", ": ")


def as_text(value: Any) -> str:
    """Give a field's value as it would stand in a cell."""
    return value if isinstance(value, str) else "" if value is None else compact_json(value)
