"""Give the input's records back, each with its lemmas."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from json.encoder import encode_basestring as quoted
from operator import attrgetter
from typing import IO, Any

import numpy as np
from spacy.language import Language

from ...compiled.arrays import Ints
from ...compiled.memo import Memo
from ...engine.columns import TokenColumns
from ...files.tables import Header
from ...italian.words import Word
from ..texts import InputText, free_name
from .base import WriteOptions, Writer, one_line, token_keys
from .jsonl import JsonWriter, open_object
from .pieces import utf8
from .sinks import JsonPart, Sink
from .spreadsheets import ConvertedTableSink, OwnCell, TypedTableSink, added_cell

FIELD = "lemmas"


class LemmasWriter(Writer):
    """Writes plain text: a line for each record, and running text with its own lines."""

    def __init__(self, nlp: Language, options: WriteOptions) -> None:
        super().__init__(nlp, options)
        # Each distinct token's lemmas, with a space after each; and that or its line break.
        self._memo = Memo(in_line=object, in_lines=object)

    def lemmas(self, tokens: TokenColumns, column: str = "in_line") -> list[str]:
        """Give each text's lemmas, joined by spaces."""
        numbers = self._memo.number(token_keys(tokens), lambda new: self._render(tokens, new))
        pieces = self._memo[column].take(numbers).tolist()
        return [
            "".join(pieces[start:end]).rstrip(" ") for start, end in pairwise(tokens.bounds)
        ]

    def write(self, input_texts: Sequence[InputText], tokens: TokenColumns) -> Any:
        parts: list[str] = []
        has_running_text = any(input_text.fields is None for input_text in input_texts)
        by_text = self.lemmas(tokens, "in_lines" if has_running_text else "in_line")
        for input_text, lemmas in zip(input_texts, by_text, strict=True):
            if input_text.is_filler:
                continue
            if input_text.fields is not None:
                goes_on = input_text.part_start is not None and not input_text.ends_document
                parts += (
                    one_line(lemmas) if "\n" in lemmas else lemmas,
                    " " if goes_on else "\n",
                )
                continue
            blank_line = "\n" * (input_text.starts_paragraph and not input_text.starts_document)
            parts += blank_line, lemmas.replace(" \n", "\n"), input_text.typed or "\n"
        return utf8("".join(parts))

    def _render(self, tokens: TokenColumns, places: Ints) -> dict[str, Any]:
        words = tokens.words(places)
        in_line = list(map(self._lemmas_of, words))
        self.size += 100 * len(words)
        in_lines = [
            "\n" if "\n" in word.form else lemmas
            for word, lemmas in zip(words, in_line, strict=True)
        ]
        return {"in_line": np.array(in_line, object), "in_lines": np.array(in_lines, object)}

    def _lemmas_of(self, token: Word) -> str:
        lemmas = "".join([f"{word.lemma} " for word in self.options.word_filter(token)])
        return lemmas.replace("\0", "\ufffd")

    def _records(
        self, input_texts: Sequence[InputText], tokens: TokenColumns
    ) -> list[tuple[InputText, str]]:
        return list(zip(input_texts, self.lemmas(tokens), strict=True))


class JsonLemmasWriter(JsonWriter, LemmasWriter):
    def write(self, input_texts: Sequence[InputText], tokens: TokenColumns) -> Any:
        parts: list[Any] = []
        for input_text, lemmas in self._records(input_texts, tokens):
            if input_text.is_filler:
                continue
            own, names = open_object(input_text)
            opening = f'{own}"{free_name(FIELD, names)}":'
            if input_text.part_start is None:
                parts.append(utf8(f"{opening}{quoted(lemmas)}}}\n"))
            else:
                first = utf8(f'{opening}"') * input_text.starts_document
                closing = (b"", b'"}\n') if input_text.ends_document else None
                parts.append(JsonPart(first, utf8(quoted(lemmas)[1:-1]), b" ", b"", closing))
        return self.gather(input_texts, parts)


class TypedTableWriter(LemmasWriter):
    """Adds a cell to each row of CSV or TSV, which is otherwise written as it was typed."""

    needs_whole_records = True

    def sink(self, stream: IO[bytes]) -> Sink:
        return TypedTableSink(stream, self.options.to_terminal, FIELD)

    def write(
        self, input_texts: Sequence[InputText], tokens: TokenColumns
    ) -> list[tuple[Header, str, str]]:
        """Give the rows from each file, after its header and its name."""
        results, lemmas = [], iter(self.lemmas(tokens))
        for (header, source), rows in groupby(input_texts, attrgetter("table", "source")):
            delimiter, line_end = header.delimiter, header.line_end
            lines = [
                f"{row.typed}{delimiter}{added_cell(cell, delimiter)}{line_end}"
                for row, cell in zip(rows, lemmas, strict=False)
                if not row.is_filler
            ]
            results.append((header, source, "".join(lines)))
        return results


class ConvertedTableWriter(LemmasWriter):
    """Makes a table of records that came in another format."""

    needs_whole_records = True

    def sink(self, stream: IO[bytes]) -> Sink:
        if self.options.name == "parquet":
            from .parquet import ConvertedParquetSink

            return ConvertedParquetSink(stream)
        return ConvertedTableSink(stream, self.options.to_terminal, self.options.name)

    def write(
        self, input_texts: Sequence[InputText], tokens: TokenColumns
    ) -> list[tuple[dict[str, Any], bool]]:
        """Give each record's fields, and whether it is a row, or only has their names."""
        rows = []
        for input_text, lemmas in self._records(input_texts, tokens):
            fields = input_text.all_fields()[0]
            if isinstance(input_text.table, Header) and not input_text.is_filler:
                fields = dict(zip(fields, map(OwnCell, fields.values()), strict=True))
            fields = {**fields, free_name(FIELD, fields): lemmas}
            if input_text.table is not None or not input_text.is_filler:
                rows.append((fields, not input_text.is_filler))
        return rows


class ParquetWriter(LemmasWriter):
    """Adds a column to Parquet's own batches of rows."""

    needs_whole_records = True

    def sink(self, stream: IO[bytes]) -> Sink:
        from .parquet import ParquetSink

        return ParquetSink(stream, FIELD)

    def write(
        self, input_texts: Sequence[InputText], tokens: TokenColumns
    ) -> list[tuple[Any, list[str], str]]:
        """Give slices of the batches, each with its lemmas and its file's name."""
        results = []
        for _, group in groupby(
            self._records(input_texts, tokens), lambda r: id(r[0].table[0])
        ):
            rows, lemmas = zip(*group, strict=True)
            batch, first = rows[0].table
            size = min(len(rows), len(batch))
            results.append((batch.slice(first, size), list(lemmas[:size]), rows[0].source))
        return results
