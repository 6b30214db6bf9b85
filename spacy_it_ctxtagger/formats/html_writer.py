"""Write a self-contained page of coloured tags."""

from html import escape
from pathlib import Path
from typing import Any

from spacy.parts_of_speech import IDS as UPOS_IDS
from spacy.tokens import Doc

from ..italian.tagset import explain
from ..italian.words import Word
from ..pipeline.tagger import find_tagger
from .inputs import Unit
from .terminal import printable
from .writer import Run, Writer, one_line, other_fields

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

    def unit(self, unit: Unit, doc: Doc, sentences: list[Run]) -> str:
        parts = []
        fields = [f"{name}: {value}" for name, value in other_fields(unit).items()]
        if unit.starts_document and (
            heading := " · ".join(filter(None, [unit.source, *fields]))
        ):
            parts.append(f"<h2>{_html(heading)}</h2>\n")
        confidence = self._tagger.probabilities(doc).max(axis=1) if self._tagger else None
        for run in sentences:
            notes = ['"'] * len(run.tokens)
            if confidence is not None:
                notes = [
                    f'&#10;confidence: {value:.0%}"{" data-unsure" * (value < UNSURE_BELOW)}'
                    for value in confidence[run.positions].tolist()
                ]
            spans = [f"{a}{note}{b}" for (a, b), note in zip(run.tokens, notes, strict=True)]
            parts.append(f"<p>\n{''.join(spans)}</p>\n")
        return "".join(parts)
