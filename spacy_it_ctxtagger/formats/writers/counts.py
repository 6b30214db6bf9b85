"""Write a frequency list."""

from collections import Counter
from collections.abc import Sequence
from operator import attrgetter
from typing import IO, Any

import numpy as np
from rich.cells import cell_len
from spacy.language import Language

from ...compiled.arrays import Ints
from ...compiled.memo import Memo
from ...engine.columns import TokenColumns
from ...files.tables import find_field, missing_field
from ..json_values import as_text
from ..terminal import printable
from ..texts import InputText, free_name
from .base import WriteOptions, Writer, one_line, token_keys
from .pieces import utf8
from .sinks import Sink
from .spreadsheets import table_row

_ATTRIBUTES = {
    "form": "form",
    "lemma": "lemma",
    "tag": "xpos",
    "upos": "upos",
    "feats": "feats",
}
_WIDEST_COLUMN = 30
_NAMES_KEPT = 100

# Counts by group, then by the counted values joined with tabs.
Counts = dict[str, dict[str, int]]


class CountsWriter(Writer):
    def __init__(self, nlp: Language, options: WriteOptions) -> None:
        super().__init__(nlp, options)
        self._getters = [attrgetter(_ATTRIBUTES[name]) for name in options.columns]
        # For each distinct token: what is counted of each of its words.
        self._memo = Memo(keys=object)

    def sink(self, stream: IO[bytes]) -> Sink:
        return CountsSink(stream, self.options)

    def write(
        self, input_texts: Sequence[InputText], tokens: TokenColumns
    ) -> tuple[Counts, list[str] | None]:
        """Give the counts, and the batch's fields unless one of them is that to group by."""
        numbers = self._memo.number(token_keys(tokens), lambda new: self._render(tokens, new))
        groups, others = self._groups(input_texts)
        numbering = {group: number for number, group in enumerate(dict.fromkeys(groups))}
        of_token = np.repeat([numbering[group] for group in groups], np.diff(tokens.bounds))
        pairs, sizes = np.unique(of_token.astype(np.int64) << 32 | numbers, return_counts=True)
        by_group: list[dict[str, int]] = [{} for _ in numbering]
        found = (pairs >> 32).tolist(), self._memo["keys"].take(pairs & 0xFFFFFFFF).tolist()
        for group, keys, size in zip(*found, sizes.tolist(), strict=True):
            counts = by_group[group]
            for key in keys:
                counts[key] = counts.get(key, 0) + size
        return dict(zip(numbering, by_group, strict=True)), others

    def _groups(self, input_texts: Sequence[InputText]) -> tuple[list[str], list[str] | None]:
        if (wanted := self.options.group_by) is None:
            return [""] * len(input_texts), None
        groups, is_found = [], False
        names: dict[str, Any] = {}
        for input_text in input_texts:
            fields = input_text.fields or {}
            if (name := wanted if wanted in fields else find_field(fields, wanted)) is not None:
                groups.append(as_text(fields[name]))
            elif wanted == "source":
                groups.append(input_text.source)
            elif input_text.table is not None and input_text.is_filler:
                raise missing_field(
                    input_text.source or "the table", wanted, fields, "--group-by"
                )
            else:
                groups.append("")
                names |= fields
                continue
            is_found = True
        return groups, None if is_found else list(names)

    def _render(self, tokens: TokenColumns, places: Ints) -> dict[str, Any]:
        keys, getters = np.empty(len(places), object), self._getters
        for place, token in enumerate(tokens.words(places)):
            words = self.options.word_filter(token)
            keys[place] = ["\t".join([get(word) for get in getters]) for word in words]
        self.size += 100 * len(places)
        return {"keys": keys}


class CountsSink(Sink):
    """Writes the groups in the order that they came, each with its commonest row first."""

    def __init__(self, stream: IO[bytes], options: WriteOptions) -> None:
        super().__init__(stream, options.to_terminal)
        self._options = options
        self._counts: dict[str, Counter[str]] = {}
        # The fields seen so far, until that to group by is.
        self._others: list[str] | None = []

    def put(self, result: tuple[Counts, list[str] | None]) -> None:
        counts, others = result
        for group, found in counts.items():
            self._counts.setdefault(group, Counter()).update(found)
        if others is None or self._others is None:
            self._others = None
        else:
            self._others = list(dict.fromkeys(self._others + others))[:_NAMES_KEPT]

    def finish(self) -> None:
        names, group_by = [*self._options.columns, "count"], self._options.group_by
        if group_by is not None:
            if self._others is not None and self._counts:
                raise missing_field("the input", group_by, self._others, "--group-by")
            names = [group_by, *(free_name(name, [group_by]) for name in names)]
        rows: list[list[Any]] = [names]
        for group, counts in self._counts.items():
            first = [group] * (group_by is not None)
            ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
            rows += ([*first, *key.split("\t"), b"%d" % count] for key, count in ranked)
        if self._options.name == "table":
            self.write(utf8(_aligned(rows)))
        else:
            self.write(utf8("".join([table_row(row, self._options.name) for row in rows])))


def _aligned(rows: list[list[Any]]) -> str:
    table = [[printable(one_line(as_text(value))) for value in row] for row in rows]
    *widths, last = (
        min(_WIDEST_COLUMN, max(map(cell_len, one))) for one in zip(*table, strict=True)
    )
    return "".join(
        "".join(
            cell + " " * (width - cell_len(cell)) + "  "
            for cell, width in zip(row, widths, strict=False)
        )
        + f"{row[-1]:>{last}}\n"
        for row in table
    )
