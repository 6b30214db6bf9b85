"""Write a self-contained page of coloured tags."""

from html import escape
from pathlib import Path
from typing import IO, Any

from spacy.language import Language
from spacy.parts_of_speech import IDS as UPOS_IDS

from ...italian.tagset import explain
from ...italian.words import Word
from ...pipeline.tagger import find_tagger
from ..json_values import as_text
from ..terminal import printable
from ..texts import InputText
from .base import TokenWriter, WriteOptions, one_line
from .pieces import utf8
from .sinks import Sink

TEMPLATES = Path(__file__).parent / "templates"
UNSURE_BELOW = 0.8


def _html(text: str) -> str:
    return escape(printable(text))


class HtmlWriter(TokenWriter):
    def __init__(self, nlp: Language, options: WriteOptions) -> None:
        super().__init__(nlp, options._replace(confidence=find_tagger(nlp) is not None))

    def sink(self, stream: IO[bytes]) -> Sink:
        header = (TEMPLATES / "tagged.html").read_text(encoding="utf-8")
        return Sink(stream, header=header, footer="</body>\n</html>\n")

    def token(self, word: Word, entity: str, confidence: str) -> list[str]:
        notes = [
            f"{word.xpos}: {explain(word.xpos) or word.upos}",
            f"lemma: {word.lemma}",
            f"{word.upos} {word.feats}",
        ]
        notes += [f"confidence: {float(confidence):.0%}"] if confidence else []
        label = word.xpos or word.upos
        if entity not in ("", "O"):
            label += f" · {entity[2:]}"
        title = "&#10;".join(_html(one_line(note)) for note in notes)
        kind = word.upos if word.upos in UPOS_IDS else ""
        unsure = " data-unsure" * (float(confidence or 1) < UNSURE_BELOW)
        content = f"{_html(word.form)}<small>{_html(label)}</small>"
        return [f'<span class="{kind}" title="{title}"{unsure}>{content}</span>\n']

    def text(self, input_text: InputText, sentences: list[Any]) -> list[Any]:
        parts = [part for sentence in sentences for part in (b"<p>\n", sentence, b"</p>\n")]
        if input_text.starts_document:
            others = input_text.other_fields().items()
            fields = [f"{name}: {as_text(value)}" for name, value in others]
            if heading := " · ".join(filter(None, [input_text.source, *fields])):
                parts.insert(0, utf8(f"<h2>{_html(heading)}</h2>\n"))
        return parts
