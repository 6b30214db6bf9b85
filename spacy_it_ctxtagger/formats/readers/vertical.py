"""Read a vertical file: its tokens and its tags are kept, and any other columns are not."""

import re
from collections.abc import Iterator
from html import unescape

from ...files.reading import TextFile, clean_text
from ..cutting import PARAGRAPH_LENGTH
from ..tags import GLUE, opening_tag
from ..texts import GLUED, SPACED, InputText, Markup, ReadOptions, Span
from .vertical_lines import runs_and_tags

_NAME = re.compile(r"</?([\w.:-]*)")
_ATTRIBUTE = re.compile(r"""([\w.:-]+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_ENTITY = re.compile(r"&#?\w+;")
_DOCUMENTS = ("doc", "text")


def read_vertical(file: TextFile, options: ReadOptions) -> Iterator[InputText]:
    reader = _Reader()
    if options.source:
        reader.before.append(opening_tag("file", {"source": options.source}))
    for block in file.whole_lines():
        *pieces, last = runs_and_tags(clean_text(block))
        for tokens, tag in zip(pieces[::2], pieces[1::2], strict=True):
            if tokens:
                reader.add_tokens(tokens)
            reader.add_tag(tag)
        if last:
            reader.add_tokens(last)
        reader.shorten()
        yield from reader.ready
        reader.ready.clear()
    reader.end_text()
    reader.before += ["</file>\n"] * bool(options.source)
    reader.add_filler()
    yield from reader.ready


class _Reader:
    """A text is an `<s>`, or else the tokens between two tags."""

    def __init__(self) -> None:
        self.ready: list[InputText] = []
        self.before: list[str] = []
        # Each token comes after its separator.
        self._tokens, self._length = "", -1
        self._spans: list[Span] = []
        self._fields: dict[str, str] = {}
        self._is_glued = self._is_in_sentence = False
        self._starts_document = self._starts_paragraph = False

    def add_tokens(self, tokens: str) -> None:
        if self._is_glued:
            tokens = GLUED + tokens[1:]
        self._is_glued = tokens[-1] == GLUED
        tokens = tokens.removesuffix(GLUED)
        if "&" in tokens:
            tokens = _ENTITY.sub(lambda match: unescape(match[0]).strip() or " ", tokens)
        if tokens and not self._tokens and tokens[0] == GLUED:
            self.before.append(GLUE)
            tokens = SPACED + tokens[1:]
        self._tokens += tokens
        self._length += len(tokens) - tokens.count(GLUED)

    def add_tag(self, tag: str) -> None:
        if tag == "</s>" or (tag.startswith(("<s>", "<s ")) and tag[-2] != "/"):
            if self._tokens or self._is_glued:
                self.end_text()
            self.before.append(f"{tag}\n")
            self._is_in_sentence = tag != "</s>"
            return
        is_closing, name = tag[1] == "/", _NAME.findall(tag)[0] * (tag[-2] != "/")
        is_boundary = name in ("p", *_DOCUMENTS) or (name and not self._is_in_sentence)
        if self._tokens and not is_boundary:
            self._spans.append((self._length, self._length, f"{tag}\n", ""))
            return
        self.end_text()
        self.before.append(f"{tag}\n")
        if name == "p":
            self._starts_paragraph = not is_closing
        elif name in _DOCUMENTS:
            found = _ATTRIBUTE.findall(tag)
            outer = self._fields if self._starts_document and not is_closing else {}
            self._fields = outer | {key: unescape(one or other) for key, one, other in found}
            self._starts_document = not is_closing

    def shorten(self) -> None:
        """Let go of what has grown long, at a sentence's end if it can be seen."""
        if self._length > PARAGRAPH_LENGTH or len(self._spans) > PARAGRAPH_LENGTH:
            stop = self._tokens.rfind(f".{SPACED}") + 1
            rest = self._tokens[stop:] if stop else ""
            length = self._length - len(rest) + rest.count(GLUED)
            spans = [
                (start - length - 1, end - length - 1, tag, "")
                for start, end, tag, _ in self._spans
                if start > length
            ]
            del self._spans[len(self._spans) - len(spans) :]
            self._tokens, is_glued = self._tokens.removesuffix(rest), self._is_glued
            self._is_glued = False
            self.end_text()
            self._tokens, self._spans, self._is_glued = rest, spans, is_glued
            self._length = len(rest) - rest.count(GLUED) - 1
        elif len(self.before) > PARAGRAPH_LENGTH // 10 and not self._tokens:
            self.add_filler()

    def end_text(self) -> None:
        if self._tokens:
            tokens, is_sentence = self._tokens[1:], self._is_in_sentence
            markup = Markup("".join(self.before), self._spans, is_sentence)
            text = tokens.replace(GLUED, "").replace(SPACED, " ")
            new = InputText(text, self._fields, "", self._starts_document)
            new.starts_paragraph, new.markup = self._starts_paragraph, markup
            new.is_sentence, new.tokens = is_sentence, tokens
            self.ready.append(new)
            self.before, self._spans, self._tokens, self._length = [], [], "", -1
            self._starts_document = self._starts_paragraph = False
        if self._is_glued:
            self.before.append(GLUE)
            self._is_glued = False

    def add_filler(self) -> None:
        markup = Markup("".join(self.before))
        self.ready.append(InputText("", markup=markup, tokens="", is_filler=True))
        self.before = []
