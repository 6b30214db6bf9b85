"""Read a record from each row of a Parquet file."""

import math
from base64 import b64encode
from collections.abc import Iterator
from contextlib import ExitStack
from decimal import Decimal
from itertools import repeat
from tempfile import TemporaryFile
from typing import Any
from urllib.parse import unquote

from ...errors import InputError, import_extra
from ...files.kinds import format_suffix
from ...files.reading import TextFile
from ...files.tables import find_field, missing_field
from ..texts import InputText, ReadOptions
from .tables import distinct_names

arrow = import_extra("pyarrow", "parquet")
parquet = import_extra("pyarrow.parquet", "parquet")

# A file's own figures may be far below what a column of repeated values takes in memory.
_MOST_ROWS = 512
_BATCH_BYTES = 1 << 18
_NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"


def read_parquet(file: TextFile, options: ReadOptions) -> Iterator[InputText]:
    """A text's `table` is its batch of rows and its place in that batch."""
    with ExitStack() as stack:
        path = file.path
        if path and path.is_file() and path.suffix.lower() == format_suffix(path):
            stream: Any = stack.enter_context(path.open("rb"))
        else:
            # Parquet is read from its end, which a pipe or a compressed file cannot give.
            stream = stack.enter_context(TemporaryFile())
            stream.writelines(file.chunks())
        try:
            table = parquet.ParquetFile(stream, buffer_size=_BATCH_BYTES, pre_buffer=False)
            yield from _records(file, table, options)
        except (arrow.ArrowException, OSError, UnicodeError) as error:
            raise InputError(f"{file.name}: cannot be read as Parquet: {error}") from None


def _records(file: TextFile, table: Any, options: ReadOptions) -> Iterator[InputText]:
    schema = table.schema_arrow
    partitions = {k: v for k, v in _partitions(file).items() if k not in schema.names}
    for name in partitions:
        schema = schema.append(arrow.field(name, arrow.string()))
    names = distinct_names(schema.names)
    if (text_field := find_field(names, options.text_field)) is None:
        raise missing_field(file.name, options.text_field, names, "--text-field")
    wanted = names if options.fields is None else [find_field(names, f) for f in options.fields]
    used = [name for name in names if name == text_field or name in wanted]
    empty = arrow.record_batch([arrow.nulls(0, kind) for kind in schema.types], schema=schema)
    yield InputText("", dict.fromkeys(names), text_field, table=(empty, 0), is_filler=True)

    sizes = (table.metadata.row_group(n).total_byte_size for n in range(table.num_row_groups))
    size = min(_MOST_ROWS, 1 + _BATCH_BYTES * table.metadata.num_rows // (1 + sum(sizes)))
    for batch in table.iter_batches(size, use_threads=False):
        for name, value in partitions.items():
            batch = batch.append_column(name, arrow.array([value] * len(batch), arrow.string()))
        columns = [
            (_texts if name == text_field else _values)(batch.column(names.index(name)))
            for name in used
        ]
        rows = map(dict, map(zip, repeat(used), zip(*columns, strict=True)))
        for place, fields in enumerate(rows):
            text = fields[text_field]
            if not isinstance(text, str):
                if text is not None:
                    kind = schema.field(names.index(text_field)).type
                    raise InputError(f"{file.name}: {text_field!r} has {kind}, not text")
                text = ""
            yield InputText(
                text, fields, text_field, True, True, True, True, "", (batch, place)
            )


def _partitions(file: TextFile) -> dict[str, str | None]:
    """Give the columns that a dataset keeps in its folders' names, as in `year=2020`."""
    named = (part.partition("=") for part in (file.path.parent.parts if file.path else ()))
    return {
        unquote(name): None if value == _NULL_PARTITION else unquote(value)
        for name, equals, value in named
        if name and equals
    }


def _texts(column: Any) -> list[Any]:
    """Give a column's values. Some writers do not mark their strings as UTF-8."""
    is_binary = column.type in (arrow.binary(), arrow.large_binary())
    texts: list[Any] = (column.cast(arrow.large_string()) if is_binary else column).to_pylist()
    return texts


def _values(column: Any) -> list[Any]:
    """Give a column's values as those of JSON."""
    if arrow.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    if arrow.types.is_temporal(column.type):
        column = column.cast(arrow.string())
    elif column.type == arrow.float32():
        # By its digits, so that 0.1 does not become 0.10000000149.
        column = column.cast(arrow.string()).cast(arrow.float64())
    values: list[Any] = column.to_pylist()
    is_text = column.type in (arrow.string(), arrow.large_string())
    return values if is_text else list(map(_json_value, values))


def _json_value(value: Any) -> Any:
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, int | float | Decimal):
        return str(value).encode() if math.isfinite(value) else None
    if isinstance(value, list | tuple):
        return list(map(_json_value, value))
    if isinstance(value, dict):
        return {name: _json_value(one) for name, one in value.items()}
    return b64encode(value).decode() if isinstance(value, bytes) else str(value)
