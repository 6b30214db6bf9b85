"""Read CSV and TSV as spreadsheets save them, keeping each row as it was typed."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from io import StringIO
from itertools import chain, islice
from typing import NamedTuple

from ..errors import InputError
from .kinds import format_suffix
from .reading import MAX_LINE_LENGTH, TextFile, clean_text

# The header is looked for among so many rows, as a title may come before it.
HEADER_ROWS = 20
_DELIMITER_LINE = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
_NAMES_SHOWN = 30


class Header(NamedTuple):
    """A table's columns, and all that it takes to write the table as it was."""

    names: list[str]
    # The place of the column that was asked for.
    column: int
    delimiter: str
    # The file up to the end of the header, without the line end.
    typed: str
    line_end: str
    encoding: str
    byte_order_mark: str


# A row's line number, a cell for each column, and the row as typed, without the line end.
Row = tuple[int, list[str], str]


def find_field(names: Iterable[str], wanted: str) -> str | None:
    """Find a name as it is written, or else the only one that differs in case or spacing."""
    names = list(names)
    if wanted in names:
        return wanted
    folded = clean_text(wanted).strip().casefold()
    alike = [name for name in names if clean_text(name).strip().casefold() == folded]
    return alike[0] if len(alike) == 1 else None


def missing_field(where: str, wanted: str, names: Iterable[str], option: str) -> InputError:
    """Make the error for a field that is not there, which lists those that are."""
    shown = [repr(name[:60]) for name in names]
    listed = ", ".join(shown[:_NAMES_SHOWN]) + ", ..." * (len(shown) > _NAMES_SHOWN)
    advice = f"Name one with {option}: {listed}" if shown else "There are no fields."
    return InputError(f"{where}: no field {wanted!r}. {advice}")


def read_table(
    file: TextFile, column: str, delimiter: str | None = None, option: str = "--text-field"
) -> tuple[Header | None, Iterator[Row]]:
    """Open a table whose header has `column`, which `option` sets. An empty file has none."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_LENGTH))
    blocks = (StringIO(block, "") for block in file.whole_lines(keep_line_ends=True))
    sample: list[str] = []
    found = None
    for block in blocks:
        sample += block
        named = _DELIMITER_LINE.fullmatch(sample[0])
        usual = "\t,;|" if format_suffix(file.name) in (".tsv", ".tab") else ",;\t|"
        delimiters = delimiter or (named[1] if named else usual)
        found = _find_header(sample, column, delimiters)
        if found or len(sample) > HEADER_ROWS:
            break
    if not found:
        if not "".join(sample).strip():
            return None, iter(())
        rows = (cells for one in delimiters for cells, _ in _first_rows(sample, one))
        raise missing_field(file.name, column, max(rows, key=_filled, default=[]), option)
    names, delimiter, size = found
    name = find_field(names, column)
    if names.count(name or "") > 1:
        raise file.error(size, f"two columns are named {name!r}: rename one")
    heading = "".join(sample[:size])
    typed = heading.rstrip("\r\n")
    line_end = heading[len(typed) :] or "\n"
    header = Header(names, names.index(name or ""), delimiter, typed, line_end, *file.saved_as)
    return header, _rows(file, header, chain(sample[size:], chain.from_iterable(blocks)), size)


def _filled(cells: Sequence[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def _first_rows(sample: list[str], delimiter: str) -> list[tuple[list[str], int]]:
    """Give each row's cells, and the number of its last line."""
    reader = csv.reader(sample, delimiter=delimiter, skipinitialspace=True)
    try:
        return [(cells, reader.line_num) for cells in islice(reader, HEADER_ROWS)]
    except csv.Error:
        return []


def _find_header(
    sample: list[str], column: str, delimiters: str
) -> tuple[list[str], str, int] | None:
    """Give the names, the delimiter and the header's last line, if some reading has them."""
    readings = []
    for delimiter in delimiters:
        rows, widest = _first_rows(sample, delimiter), -1
        for place, (names, size) in enumerate(rows):
            # A row of data may have a cell like the name, but is no wider than its header.
            if _filled(names) > widest and find_field(names, column) is not None:
                overflows = any(_filled(cells[len(names) :]) for cells, _ in rows[place:])
                if len(names) > 1 or all(_filled(cells) == 0 for cells, _ in rows[:place]):
                    readings.append(((size, -len(names), overflows), (names, delimiter, size)))
                break
            widest = max(widest, _filled(names))
    return min(readings, key=lambda reading: reading[0])[1] if readings else None


def _rows(file: TextFile, header: Header, lines: Iterator[str], last: int) -> Iterator[Row]:
    delimiter, width = header.delimiter, len(header.names)
    is_spaced = f"{delimiter} " in re.sub('"[^"]*"', "", header.typed.rpartition("\n")[2])
    # The lines of the row in hand, and those to read again, the last first.
    used: list[str] = []
    again: list[str] = []

    def feed() -> Iterator[str]:
        while line := again.pop() if again else next(lines, ""):
            used.append(line)
            yield line

    def parse() -> Iterator[list[str]]:
        return csv.reader(feed(), delimiter=delimiter, strict=True, skipinitialspace=is_spaced)

    reader = parse()
    while True:
        try:
            cells = next(reader)
            # Many TSV files quote nothing, so that a quote at a cell's start is only text.
            is_unquoted = len(used) > 1 and delimiter == "\t" and _are_rows(used, header)
        except StopIteration:
            return
        except csv.Error as error:
            is_stray = len(used) == 1 and "expected after" in str(error)
            is_unquoted = (delimiter == "\t" or is_stray) and "limit" not in str(error)
            if not is_unquoted or used[0].count(delimiter) != width - 1:
                raise file.error(last + 1, _explain(error)) from None
        if is_unquoted:
            again += reversed(used[1:])
            del used[1:]
            cells, reader = used[0].rstrip("\r\n").split(delimiter), parse()
        typed, first, last = "".join(used).rstrip("\r\n"), last + 1, last + len(used)
        used.clear()
        if len(cells) != width:
            if width > 1 and not typed.strip():
                continue
            if any(cells[width:]):
                raise file.error(
                    first,
                    f"{len(cells)} cells under a header of {width}. Quote the cells that "
                    f"have {delimiter!r} in them, or name the right --delimiter.",
                )
            if len(cells) > width:
                typed = typed.rsplit(delimiter, len(cells) - width)[0]
            typed += delimiter * (width - max(len(cells), 1))
            cells = (cells + [""] * width)[:width]
        yield first, cells, typed


def _are_rows(lines: list[str], header: Header) -> bool:
    return all(line.count(header.delimiter) == len(header.names) - 1 > 0 for line in lines)


def _explain(error: csv.Error) -> str:
    if "limit" in str(error):
        return f"a quote is never closed, or a cell has over {MAX_LINE_LENGTH:,} characters"
    if "NUL" in str(error):
        return "a cell has a NUL character"
    return 'a quote is not closed where its cell ends; a quote inside a cell is written ""'
