"""Write a table to read on a terminal."""

from typing import IO, Any

from rich.cells import cell_len

from ...italian.tagset import explain
from ...italian.words import Word
from ..terminal import printable
from ..texts import InputText
from .base import TokenWriter, one_line
from .sinks import Sink

_COLUMNS = (("Token", 17), ("Tag", 8), ("Description", 31), ("UPOS", 5), ("Lemma", 17))
_STYLES = ("1", "36", "", "33", "32")


class TableWriter(TokenWriter):
    """Columns of fixed width, so that rows can be printed as they come."""

    def sink(self, stream: IO[bytes]) -> Sink:
        names = [name for name, _ in _COLUMNS]
        extras = "Entity" * self.options.entities, "Conf." * self.options.confidence
        return Sink(stream, header=self._row(names, *extras, "Features"))

    def token(self, word: Word, entity: str, confidence: str) -> list[str]:
        cells = [word.form, word.xpos, explain(word.xpos, "en") or "", word.upos, word.lemma]
        return [self._row(cells, entity, confidence, word.feats)]

    def text(self, input_text: InputText, sentences: list[Any]) -> list[Any]:
        return [part for sentence in sentences for part in (sentence, b"\n")]

    def _row(self, cells: list[str], entity: str, confidence: str, feats: str) -> str:
        parts = []
        for cell, (_, width), style in zip(cells, _COLUMNS, _STYLES, strict=True):
            cell = printable(one_line(cell))
            is_styled = self.options.to_terminal and style
            styled = f"\x1b[{style}m{cell}\x1b[0m" if is_styled else cell
            parts.append(styled + " " * (width - cell_len(cell)))
        parts += [extra.ljust(6) for extra in (entity, confidence) if extra]
        return "  ".join([*parts, printable(feats)]).rstrip() + "\n"
