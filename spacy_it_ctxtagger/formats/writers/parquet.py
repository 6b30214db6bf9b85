"""Write Parquet."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate
from typing import IO, Any

import numpy as np

from ...errors import import_extra
from ..json_values import as_text
from ..texts import free_name
from .pieces import utf8
from .sinks import Sink
from .spreadsheets import RecordsSink, other_columns

arrow = import_extra("pyarrow", "parquet")
parquet = import_extra("pyarrow.parquet", "parquet")

_ROW_GROUP_BYTES = 8_000_000


def _strings(texts: Sequence[str | None]) -> Any:
    """Make an array from buffers, as `pyarrow.array` would import pandas."""
    encoded = [utf8(text or "") for text in texts]
    is_valid = np.packbits(
        np.array([text is not None for text in texts], bool), bitorder="little"
    )
    bounds = np.array([0, *accumulate(map(len, encoded))], np.int32)
    buffers = map(arrow.py_buffer, (is_valid, bounds, b"".join(encoded)))
    return arrow.Array.from_buffers(arrow.string(), len(texts), list(buffers))


class ParquetSink(Sink):
    """Adds a column to batches of rows, and gathers them into row groups."""

    def __init__(self, stream: IO[bytes], added_name: str = "") -> None:
        super().__init__(stream)
        self._added_name = added_name
        self._file: Any = None
        self._batches: list[Any] = []
        self._size = 0

    def put(self, result: Any) -> None:
        for batch, lemmas, source in result:
            name = free_name(self._added_name, batch.schema.names)
            self.put_batch(batch.append_column(name, _strings(lemmas)), source)

    def put_batch(self, batch: Any, source: str = "") -> None:
        self._file = self._file or parquet.ParquetWriter(self.stream, batch.schema)
        if not batch.schema.equals(self._file.schema):
            raise other_columns(source)
        self._batches.append(batch)
        self._size += batch.nbytes
        if self._size > _ROW_GROUP_BYTES:
            self._write_row_group()

    def finish(self) -> None:
        if self._file is None:
            self.put_batch(arrow.record_batch([_strings([])], ["lemmas"]))
        self._write_row_group()
        self._file.close()

    def close(self) -> None:
        # Left open, it would write to a closed stream when it is collected.
        with suppress(OSError):
            if self._file:
                self._file.close()

    def _write_row_group(self) -> None:
        if self._batches:
            self._file.write_table(arrow.Table.from_batches(self._batches, self._file.schema))
        self._batches, self._size = [], 0


class ConvertedParquetSink(RecordsSink, ParquetSink):
    """Every column has text, as the cells of CSV do."""

    def put_names(self, names: list[str]) -> None:
        pass

    def put_rows(self, rows: list[list[Any]]) -> None:
        names = [utf8(name).decode() for name in self.names or ()]
        columns = ([row[place] for row in rows] for place in range(len(names)))
        texts = (
            [None if value is None else as_text(value) for value in one] for one in columns
        )
        self.put_batch(arrow.record_batch(list(map(_strings, texts)), names))
