"""Write the table, vertical and JSON Lines formats."""

import json
import re
from functools import partial
from html import escape
from json.encoder import encode_basestring as _json_string
from typing import Any

import numpy as np
from rich.cells import cell_len
from spacy.attrs import IDX, LENGTH

from ..italian.fused import split_token
from ..italian.tagset import explain
from ..italian.words import Word
from .inputs import InputText
from .pieces import utf8
from .terminal import printable
from .writer import Words, Writer, one_line, other_fields

_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
_xml_text = partial(escape, quote=False)


class TableWriter(Writer):
    """Columns of fixed width, so that rows can be printed as they come."""

    _COLUMNS = (("Token", 17), ("Tag", 8), ("Description", 31), ("UPOS", 5), ("Lemma", 17))
    _STYLES = ("1", "36", "", "33", "32")

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        names = [name for name, _ in self._COLUMNS]
        self.header = self._row(names, "Entity" * self.entities, "Features")

    def _row(self, cells: list[str], entity: str, feats: str) -> str:
        parts = []
        for cell, (_, width), style in zip(cells, self._COLUMNS, self._STYLES, strict=True):
            cell = printable(one_line(cell))
            styled = f"\x1b[{style}m{cell}\x1b[0m" if self.colour and style else cell
            parts.append(styled + " " * (width - cell_len(cell)))
        parts += [entity.ljust(6)] * self.entities
        return "  ".join([*parts, printable(feats)]).rstrip() + "\n"

    def token(self, word: Word, entity: str) -> list[str]:
        cells = [word.form, word.xpos, explain(word.xpos, "en") or "", word.upos, word.lemma]
        return [self._row(cells, entity, word.feats)]

    def input_text(self, input_text: InputText, sentences: list[Any]) -> list[Any]:
        return [part for sentence in sentences for part in (sentence, b"\n")]


class VerticalWriter(Writer):
    """One token a line, escaped as XML so that no token reads as a mark."""

    def token(self, word: Word, entity: str) -> list[str]:
        cells = [word.form, word.xpos or word.upos, word.lemma, *[entity] * self.entities]
        return [_xml_text("\t".join([one_line(cell) or "_" for cell in cells])) + "\n"]

    def input_text(self, input_text: InputText, sentences: list[Any]) -> list[Any]:
        opening = utf8(
            f"<s{_attributes({'source': input_text.source}) if input_text.source else ''}>\n"
        )
        parts = [part for sentence in sentences for part in (opening, sentence, b"</s>\n")]
        if input_text.record:
            return [
                utf8(f"<doc{_attributes(other_fields(input_text))}>\n"),
                *parts,
                b"</doc>\n",
            ]
        return parts


def _attributes(fields: dict[str, Any]) -> str:
    pairs = []
    for name, value in fields.items():
        name = re.sub(r"[^\w.-]|^(?=[\d.-]|$)", "_", name)
        text = value if isinstance(value, str) else _json(value)
        pairs.append(f' {name}="{escape(one_line(text))}"')
    return "".join(pairs)


class JsonlWriter(Writer):
    """One object for each input text. Offsets count code points in that object's text."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.attrs += IDX, LENGTH
        self._opening, self._between, self._closing = self.pieces.add(
            ['{"start":', ',"end":', "},"]
        )

    def token(self, word: Word, entity: str) -> list[str]:
        form, lemma, upos, xpos, feats = map(_json_string, word)
        fields = f'"text":{form},"tag":{xpos},"pos":{upos},"lemma":{lemma},"morph":{feats}'
        if len(words := split_token(word)) > 1:
            fields += f',"words":{_json([part._asdict() for part in words])}'
        if entity:
            fields += f',"entity":{_json_string(entity)}'
        return [f'{{{fields},"start":']

    def sentences(self, words: Words) -> list[tuple[Any, Any]]:
        """Give each sentence's span and its tokens, with a comma after each object."""
        starts, lengths = (
            words.tokens[a][words.positions].view(np.int64) for a in (IDX, LENGTH)
        )
        ends, cuts = starts + lengths, words.cuts
        spans = self._objects(self._opening, starts[cuts[:-1]], ends[cuts[1:] - 1], None)
        return list(zip(spans, self._objects(words.pieces, starts, ends, cuts), strict=True))

    def _objects(self, openings: Any, starts: Any, ends: Any, cuts: Any) -> list[memoryview]:
        columns = np.broadcast_arrays(openings, ~starts, self._between, ~ends, self._closing)
        cuts = np.arange(len(starts) + 1) if cuts is None else cuts
        return self.pieces.join(np.stack(columns, axis=1), cuts)

    def input_text(self, input_text: InputText, sentences: list[tuple[Any, Any]]) -> list[Any]:
        record = input_text.record or {"text": input_text.text}
        added = {
            "sentences": b"[%b]" % b"".join([span for span, _ in sentences])[:-1],
            "tokens": b"[%b]" % b"".join([tokens for _, tokens in sentences])[:-1],
        }
        if input_text.source:
            added["source"] = utf8(_json_string(input_text.source))
        parts = [utf8(_json(record)[:-1])]
        for name, value in added.items():
            while name in record:  # A field of the user's is never replaced.
                name = f"ctx_{name}"
            parts += b',"%b":' % name.encode(), value
        return [*parts, b"}\n"]
