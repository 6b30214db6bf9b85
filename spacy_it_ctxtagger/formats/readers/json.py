"""Read JSON objects as a stream: one a line, one after another, or in an array."""

import re
from collections.abc import Iterator
from json import JSONDecodeError, JSONDecoder
from typing import Any

from ...errors import InputError
from ...files.reading import BLOCK_BYTES, MAX_LINE_LENGTH, TextFile
from ...files.tables import find_field, missing_field
from ..json_values import DECODER
from ..texts import InputText, ReadOptions, record

MAX_DEPTH = 256
# Some writers leave a null field out, so the first records may lack the text.
RECORDS_WITHOUT_TEXT = 10_000
_TOO_DEEP = f"nested more than {MAX_DEPTH} deep"
_GAP = re.compile(r"[\s\ufeff]*")
_COMMA = re.compile(r",[ \t\n]*")
# What may come next, by what came last: nothing, `[`, a comma, or an object in an array.
_NEXT = {"": "{[", "[": "{]", ",": "{", "}": ",]"}
_EXPECTED = {"}": "a comma or ]", ",": "a JSON object after the comma"}


def read_json(file: TextFile, options: ReadOptions) -> Iterator[InputText]:
    name: str | None = None
    waiting: list[InputText] = []
    waiting_length = 0
    for line_number, fields, typed in json_objects(file):
        if name is None:
            if (name := find_field(fields, options.text_field)) is None:
                waiting.append(record("", fields, options.text_field, typed))
                waiting_length += len(typed)
                if len(waiting) >= RECORDS_WITHOUT_TEXT or waiting_length > MAX_LINE_LENGTH:
                    break
                continue
            yield from waiting
        own = name if name in fields else find_field(fields, name) or name
        text = fields.get(own)
        if type(text) is not str:
            if not isinstance(text, bytes | None):
                raise file.error(
                    line_number, f"{own!r} is not a text; name another field with --text-field"
                )
            text = (text or b"").decode()
        yield InputText(text, fields, own, True, True, True, True, typed)
    if name is None and waiting:
        names = dict.fromkeys(name for one in waiting for name in one.fields or ())
        raise missing_field(file.name, options.text_field, names, "--text-field")


def json_objects(
    file: TextFile, decoder: JSONDecoder = DECODER
) -> Iterator[tuple[int, dict[str, Any], str]]:
    """Yield each object's line number, its fields, and its text put on one line."""
    blocks, scan = file.blocks(), decoder.raw_decode
    text, start, line_number, last = "", 0, 1, ""

    def read_more() -> bool:
        """Double a long object each time, so as not to parse it over and over."""
        nonlocal text, start
        parts = [text[start:]]
        if (length := len(parts[0])) > MAX_LINE_LENGTH:
            raise file.error(line_number, f"longer than {MAX_LINE_LENGTH:,} characters")
        goal = min(2 * length, MAX_LINE_LENGTH + 1) if length > BLOCK_BYTES else 0
        for block in blocks:
            parts.append(block)
            if (length := length + len(block)) >= goal or file.is_idle(0.05):
                break
        text, start = "".join(parts), 0
        return len(parts) > 1

    while start < len(text) or read_more():
        char = text[start]
        if char == "\n":
            start, line_number = start + 1, line_number + 1
        elif last == "}" and (comma := _COMMA.match(text, start)):
            start, line_number, last = comma.end(), line_number + comma[0].count("\n"), ","
        elif char not in _NEXT[last]:
            end = _GAP.match(text, start).end()  # type: ignore[union-attr]
            if end == start:
                problem = _EXPECTED.get(last, "a JSON object")
                raise file.error(line_number, f"expected {problem}, not {text[end:][:20]!r}")
            start, line_number = end, line_number + text.count("\n", start, end)
        elif char != "{":
            start, last = start + 1, char.strip("]")
        else:
            try:
                fields, end = scan(text, start)
            except JSONDecodeError as error:
                # No token has a line break in it, so only an error on the last line may pass.
                if text.find("\n", error.pos) < 0 and read_more():
                    continue
                raise _invalid(file, line_number, start, error) from None
            except ValueError:
                raise file.error(line_number, "a number is too long") from None
            except RecursionError:
                raise file.error(line_number, _TOO_DEEP) from None
            typed, start, last = text[start:end], end, last and "}"
            if len(typed) > 2 * MAX_DEPTH and _is_too_deep(fields, typed):
                raise file.error(line_number, _TOO_DEEP)
            if "\n" in typed:
                yield line_number, fields, "".join(map(str.lstrip, typed.split("\n")))
                line_number += typed.count("\n")
            else:
                yield line_number, fields, typed
    if last:
        raise file.error(line_number, "the file ends before its array does")


def _invalid(
    file: TextFile, line_number: int, start: int, error: JSONDecodeError
) -> InputError:
    """Name the object's first line, and the fault's if that is a later one."""
    later = error.doc[start : error.pos].rstrip().count("\n")
    place = f" on line {line_number + later}" * bool(later)
    return file.error(line_number, f"not valid JSON: {error.msg.removesuffix(' at')}{place}")


def _is_too_deep(fields: dict[str, Any], typed: str) -> bool:
    if typed.count("{") + typed.count("[") <= MAX_DEPTH:
        return False
    level: list[Any] = [fields]
    for _ in range(MAX_DEPTH):
        values = (one.values() if isinstance(one, dict) else one for one in level)
        level = [one for some in values for one in some if isinstance(one, dict | list)]
    return bool(level)
