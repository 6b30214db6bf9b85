"""Write a self-contained page of coloured tags."""

from html import escape
from pathlib import Path
from typing import Any

import numpy as np
from spacy.parts_of_speech import IDS as UPOS_IDS

from ..italian.tagset import explain
from ..italian.words import Word
from ..pipeline.tagger import find_tagger
from .inputs import InputText
from .pieces import utf8
from .terminal import printable
from .writer import Words, Writer, one_line, other_fields

TEMPLATES = Path(__file__).parent / "templates"
UNSURE_BELOW = 0.8


def _html(text: str) -> str:
    return escape(printable(text))


class HtmlWriter(Writer):
    footer = "</body>\n</html>\n"

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.header = (TEMPLATES / "tagged.html").read_text(encoding="utf-8")
        self._tagger = find_tagger(self.nlp)
        # Each ends a token's title.
        notes = [f'&#10;confidence: {percent}%"' for percent in range(101)]
        self._notes = self.pieces.add([*notes, *(f"{note} data-unsure" for note in notes), '"'])

    def token(self, word: Word, entity: str) -> tuple[str, str]:
        """Give the markup before the confidence, and after it."""
        notes = [
            f"{word.xpos}: {explain(word.xpos) or word.upos}",
            f"lemma: {word.lemma}",
            f"{word.upos} {word.feats}",
        ]
        label = word.xpos or word.upos
        if entity not in ("", "O"):
            label += f" · {entity[2:]}"
        title = "&#10;".join(_html(one_line(note)) for note in notes)
        kind = word.upos if word.upos in UPOS_IDS else ""
        return (
            f'<span class="{kind}" title="{title}',
            f">{_html(word.form)}<small>{_html(label)}</small></span>\n",
        )

    def sentences(self, words: Words) -> list[Any]:
        notes = np.full_like(words.pieces, self._notes[-1])
        if self._tagger:
            confidence = self._tagger.token_probabilities(words.tokens).max(axis=1)
            confidence = np.nan_to_num(confidence[words.positions].astype(float))
            notes[:] = np.rint(100 * confidence) + 101 * (confidence < UNSURE_BELOW)
            notes += self._notes.start
        rows = np.stack([words.pieces, notes, words.pieces + 1], axis=1)
        return self.pieces.join(rows, words.cuts)

    def input_text(self, input_text: InputText, sentences: list[Any]) -> list[Any]:
        parts = [part for sentence in sentences for part in (b"<p>\n", sentence, b"</p>\n")]
        if input_text.starts_document:
            fields = [f"{name}: {value}" for name, value in other_fields(input_text).items()]
            if heading := " · ".join(filter(None, [input_text.source, *fields])):
                parts.insert(0, utf8(f"<h2>{_html(heading)}</h2>\n"))
        return parts
