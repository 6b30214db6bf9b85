"""Write the table, vertical and JSON Lines formats."""

import json
import re
from functools import partial
from html import escape
from typing import Any

from rich.cells import cell_len
from spacy.attrs import IDX
from spacy.tokens import Doc

from ..italian.fused import split_token
from ..italian.tagset import explain
from ..italian.words import Word
from .inputs import Unit
from .terminal import printable
from .writer import Run, Writer, one_line, other_fields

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

    def token(self, word: Word, entity: str) -> str:
        description = explain(word.xpos, "en") or ""
        return self._row(
            [word.form, word.xpos, description, word.upos, word.lemma], entity, word.feats
        )

    def unit(self, unit: Unit, doc: Doc, sentences: list[Run]) -> str:
        return "".join(["".join(run.tokens) + "\n" for run in sentences])


class VerticalWriter(Writer):
    """One token a line, escaped as XML so that no token reads as a mark."""

    def token(self, word: Word, entity: str) -> str:
        cells = [word.form, word.xpos or word.upos, word.lemma, *[entity] * self.entities]
        return _xml_text("\t".join([one_line(cell) or "_" for cell in cells])) + "\n"

    def unit(self, unit: Unit, doc: Doc, sentences: list[Run]) -> str:
        opening = f"<s{_attributes({'source': unit.source})}>\n" if unit.source else "<s>\n"
        text = "".join([f"{opening}{''.join(run.tokens)}</s>\n" for run in sentences])
        return (
            f"<doc{_attributes(other_fields(unit))}>\n{text}</doc>\n" if unit.record else text
        )


def _attributes(fields: dict[str, Any]) -> str:
    pairs = []
    for name, value in fields.items():
        name = re.sub(r"[^\w.-]|^(?=[\d.-]|$)", "_", name)
        text = value if isinstance(value, str) else _json(value)
        pairs.append(f' {name}="{escape(one_line(text))}"')
    return "".join(pairs)


class JsonlWriter(Writer):
    """One object for each unit. Offsets count code points in that object's text."""

    def token(self, word: Word, entity: str) -> tuple[str, int]:
        fields: dict[str, Any] = {
            "text": word.form,
            "tag": word.xpos,
            "pos": word.upos,
            "lemma": word.lemma,
            "morph": word.feats,
        }
        if len(words := split_token(word)) > 1:
            fields["words"] = [part._asdict() for part in words]
        if entity:
            fields["entity"] = entity
        return _json(fields)[:-1], len(word.form)

    def unit(self, unit: Unit, doc: Doc, sentences: list[Run]) -> str:
        offsets = doc.to_array(IDX)
        tokens, spans = [], []
        for run in sentences:
            starts = offsets[run.positions].tolist()
            tokens += [
                f'{fields},"start":{start},"end":{start + length}}}'
                for (fields, length), start in zip(run.tokens, starts, strict=True)
            ]
            spans.append(f'{{"start":{starts[0]},"end":{starts[-1] + run.tokens[-1][1]}}}')
        record = unit.record or {"text": unit.text}
        added = {"sentences": f"[{','.join(spans)}]", "tokens": f"[{','.join(tokens)}]"}
        if unit.source:
            added["source"] = _json(unit.source)
        parts = [_json(record)[:-1]]
        for name, value in added.items():
            while name in record:  # A field of the user's is never replaced.
                name = f"ctx_{name}"
            parts.append(f'"{name}":{value}')
        return ",".join(parts) + "}\n"
