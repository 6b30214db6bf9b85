"""Read a vertical file: its tokens and its tags are kept, and any other columns are not."""

import re
from collections.abc import Iterator
from html import unescape
from itertools import chain

from ...files.reading import TextFile, clean_text
from ..cutting import PARAGRAPH_LENGTH
from ..tags import GLUE, opening_tag
from ..texts import GLUED, SPACED, InputText, Markup, ReadOptions, Span

# `<unk>` with columns after it is a token, and `<g/>` stays among the tokens.
_TAG = re.compile(r"\n(<(?!g/>)[/?!]?[A-Za-z_-][^\n\t]*(?:(?<!>)\t[^\n]*\"[ /]*)?>)(?=\n)")
_NAME = re.compile(r"</?([\w.:-]*)")
_ATTRIBUTE = re.compile(r"""([\w.:-]+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_UNTIDY = re.compile(r"\n(?:\s|<g />|<g></g>)|>[ \t]+\n")
_OTHER_COLUMNS = re.compile(r"\t[^\n]*")
_ENTITY = re.compile(r"&#?\w+;")
_GLUE_LINE = f"\n{GLUE}"
_DOCUMENTS = ("doc", "text")


def read_vertical(file: TextFile, options: ReadOptions) -> Iterator[InputText]:
    reader = _Reader()
    if options.source:
        reader.before.append(opening_tag("file", {"source": options.source}))
    for block in file.whole_lines():
        block = f"\n{clean_text(block).removesuffix(SPACED)}\n"
        if " \n" in block or _UNTIDY.search(block):
            lines = filter(None, map(str.strip, block.split("\n")))
            block = "\n".join(chain([""], lines, [""]))
            block = re.sub("<g />|<g></g>", GLUE.strip(), block)
        *pieces, last = _TAG.split(block)
        for tokens, tag in zip(pieces[::2], pieces[1::2], strict=True):
            if tokens:
                reader.add_tokens(tokens)
            reader.add_tag(tag)
        reader.add_tokens(last[:-1])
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

    def add_tokens(self, lines: str) -> None:
        """Take lines that each come after a line feed."""
        if "\t" in lines:
            lines = _OTHER_COLUMNS.sub("", lines)
        tokens = f"{_GLUE_LINE[:-1] * self._is_glued}{lines}\n".replace(_GLUE_LINE, GLUED)
        if "\t<g/>" in tokens:
            tokens = re.sub("\t(?:<g/>[\n\t])+", GLUED, tokens)
        tokens, self._is_glued = tokens[:-1], tokens[-1] == GLUED
        if "&" in tokens:
            tokens = _ENTITY.sub(lambda match: unescape(match[0]).strip() or " ", tokens)
        if tokens and not self._tokens and tokens[0] == GLUED:
            self.before.append(GLUE)
            tokens = SPACED + tokens[1:]
        self._tokens += tokens
        self._length += len(tokens) - tokens.count(GLUED)

    def add_tag(self, tag: str) -> None:
        is_closing = tag[1] == "/"
        name = "s" if tag in ("<s>", "</s>") else _NAME.findall(tag)[0] * (tag[-2] != "/")
        is_boundary = name in ("s", "p", *_DOCUMENTS) or (name and not self._is_in_sentence)
        if self._tokens and not is_boundary:
            self._spans.append((self._length, self._length, f"{tag}\n", ""))
            return
        self.end_text()
        self.before.append(f"{tag}\n")
        if name == "s":
            self._is_in_sentence = not is_closing
        elif name == "p":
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
            flags = self._starts_document, False, self._starts_paragraph, False
            self.ready.append(
                InputText(text, self._fields, "", *flags, "", None, markup, is_sentence, tokens)
            )
            self.before, self._spans, self._tokens, self._length = [], [], "", -1
            self._starts_document = self._starts_paragraph = False
        if self._is_glued:
            self.before.append(GLUE)
            self._is_glued = False

    def add_filler(self) -> None:
        markup = Markup("".join(self.before))
        self.ready.append(InputText("", markup=markup, tokens="", is_filler=True))
        self.before = []
