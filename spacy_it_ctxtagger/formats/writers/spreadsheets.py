"""Write CSV and TSV."""

import codecs
import re
from collections.abc import Iterable, Sequence
from typing import IO, Any

from ...errors import InputError
from ...files.tables import Header
from ..json_values import as_text
from ..texts import free_name
from .pieces import utf8
from .sinks import Sink

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "＝", "＋", "－", "＠")
_DELIMITERS = {"csv": ",", "tsv": "\t"}
_NEGATIVE_NUMBER = re.compile(r"-\d+(?:[.,]\d+)*")


class OwnCell(str):
    """A cell of the user's own table, which stays as it is whatever it starts with."""


def added_cell(text: str, delimiter: str) -> str:
    """Write a cell that a spreadsheet takes as text, and never as a formula."""
    if text.startswith(_FORMULA_STARTS):
        if type(text) is not OwnCell and not _NEGATIVE_NUMBER.fullmatch(text):
            text = f"'{text}"
    # Excel splits at the delimiter of its own language, whichever the file has.
    if delimiter in text or '"' in text or "," in text or ";" in text or not text.isprintable():
        return '"' + text.replace('"', '""') + '"'
    return text


def table_row(values: Iterable[Any], format_name: str) -> str:
    """Write a line of a new table. Numbers are the bytes of their digits."""
    delimiter = _DELIMITERS[format_name]
    cells = [
        value.decode() if isinstance(value, bytes) else added_cell(as_text(value), delimiter)
        for value in values
    ]
    return delimiter.join(cells).replace("\0", "\ufffd") + "\n"


def other_columns(source: str) -> InputError:
    return InputError(
        f"{source or 'a later record'} has other columns than those before it. Lemmatize "
        "each kind of table by itself, or give --format jsonl."
    )


class TypedTableSink(Sink):
    """Writes tables' rows under the first one's header, in its encoding."""

    def __init__(self, stream: IO[bytes], to_terminal: bool, added_name: str) -> None:
        super().__init__(stream, to_terminal)
        self._added_name = added_name
        self._first: Header | None = None

    def put(self, result: Sequence[tuple[Header, str, str]]) -> None:
        for header, source, rows in result:
            if self._first is None:
                self._first, name = header, free_name(self._added_name, header.names)
                self._encoding = "utf-8" if self.to_terminal else header.encoding
                self._encoder = codecs.getincrementalencoder(self._encoding)()
                mark = "" if self.to_terminal else header.byte_order_mark
                rows = f"{mark}{header.typed}{header.delimiter}{name}{header.line_end}{rows}"
            if (header.names, header.delimiter) != (self._first.names, self._first.delimiter):
                raise other_columns(source)
            try:
                self.write(self._encoder.encode(rows))
            except UnicodeEncodeError as error:
                raise InputError(
                    f"{error.object[error.start]!r} cannot be written in {self._encoding}, the "
                    "first table's encoding. Save the table as UTF-8, or give --format jsonl."
                ) from None


class RecordsSink(Sink):
    """Takes records' fields, and makes columns of those in the first batch."""

    names: list[str] | None = None

    def put(self, result: Sequence[tuple[dict[str, Any], bool]]) -> None:
        names = list(dict.fromkeys(name for fields, _ in result for name in fields))
        if result and self.names is None:
            self.names = names
            self.put_names(names)
        if self.names is not None:
            if not set(names) <= set(self.names):
                raise other_columns("")
            self.put_rows(
                [[*map(fields.get, self.names)] for fields, is_row in result if is_row]
            )

    def put_names(self, names: list[str]) -> None:
        self.put_rows([names])

    def put_rows(self, rows: list[list[Any]]) -> None:
        raise NotImplementedError


class ConvertedTableSink(RecordsSink):
    def __init__(self, stream: IO[bytes], to_terminal: bool, format_name: str) -> None:
        super().__init__(stream, to_terminal)
        self._format_name = format_name

    def put_rows(self, rows: list[list[Any]]) -> None:
        self.write(utf8("".join([table_row(row, self._format_name) for row in rows])))
