"""Read a record from each row of CSV or TSV."""

from collections.abc import Iterator

from ...files.reading import TextFile
from ...files.tables import read_table
from ..texts import InputText, ReadOptions


def read_csv(file: TextFile, options: ReadOptions) -> Iterator[InputText]:
    header, rows = read_table(file, options.text_field, options.delimiter)
    if header is None:
        return
    names, column = distinct_names(header.names), header.column
    yield InputText("", dict.fromkeys(names), names[column], table=header, is_filler=True)
    for _, cells, typed in rows:
        fields = dict(zip(names, cells, strict=False))
        yield InputText(
            cells[column], fields, names[column], True, True, True, True, typed, header
        )


def distinct_names(names: list[str]) -> list[str]:
    """Number the repeats of a column's name, so that no cell is lost."""
    taken, distinct = set(names), dict[str, None]()
    for name in names:
        new, number = name, 1
        while new in distinct or (number > 1 and new in taken):
            number += 1
            new = f"{name}_{number}"
        distinct[new] = None
    return list(distinct)
