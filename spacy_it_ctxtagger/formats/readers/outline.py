"""Turn a parser's events into texts, with the elements around and inside each."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from ...files.reading import MAX_LINE_LENGTH
from ..broken_words import HYPHENS
from ..cutting import (
    LAST_SENTENCE_END,
    LAST_SPACE,
    MAX_RUN_WITHOUT_SPACE,
    NO_SPACE,
    PARAGRAPH_LENGTH,
)
from ..tags import legal_name, opening_tag
from ..texts import InputText, Markup, ReadOptions, Span
from .elements import PREFERRED, RENAMED, VOCABULARIES, Role

MAX_DEPTH = 256
(
    INLINE,
    WORD,
    LINE_END,
    NEW_LINE,
    UNKNOWN,
    BLOCK,
    PARAGRAPH,
    SENTENCE,
    ASIDE,
    CHOICE,
    SKIPPED,
) = map(int, Role)
_INDENT = re.compile(r"\n\s+")
# A line's end in the source is a space, unless it may break a word.
_WRAP = re.compile(rf"\n(?<![{HYPHENS}]\n)(?<![{HYPHENS}] \n)")
_EVENT_COST = 100
# The elements that tell which kind of XML a file has.
_ROOTS = {"html": "html", **dict.fromkeys(["TEI", "tei:TEI", "TEI.2", "teiCorpus"], "tei")}
_NO_MARKUP = Markup("")

# A start tag's name and attributes, some text, or None for an end tag.
Event = tuple[str, Mapping[str, str]] | str | None
# An element's role, and its name and two bare tags in a vertical file.
_Kind = tuple[int, str, str, str]


class LimitError(Exception):
    """The file is past a limit. The parser knows on which line."""


@dataclass(slots=True)
class _Element:
    role: int
    opening: str
    closing: str
    # The attributes of this block and those around it.
    fields: dict[str, str]
    # Whether an unknown element in it is inline.
    has_running_text: bool
    is_in_sentence: bool
    # Offsets in the text being gathered. The end of an open element is -1.
    start: int
    end: int = -1


@lru_cache(maxsize=4096)
def _describe(name: str, language: str) -> _Kind:
    vocabulary = VOCABULARIES[language]
    name = name.rpartition(":")[2]
    role = int(vocabulary.roles.get(name, vocabulary.others))
    name = name if role == SENTENCE else RENAMED.get(name) or legal_name(name)
    return role, name, f"<{name}>\n", f"</{name}>\n"


class Outline:
    """A parser's target. Finished texts gather in `ready`.

    An element that is open when a text ends is written around texts from then on. Any other
    is a span of its text.
    """

    def __init__(self, options: ReadOptions, *, is_html: bool) -> None:
        self.ready: list[InputText] = []
        self._source, self._keeps_markup = options.source, options.keeps_markup
        self._language = "html" if is_html else "xml"
        self._open = [_Element(BLOCK, "", "", {}, False, False, 0)]
        # So many of the open elements are written around the text.
        self._outer = 1
        self._before: list[str] = []
        self._parts: list[str] = []
        self._length = 0
        self._spans: list[_Element] = []
        self._asides: list[list[Event]] = []
        self._joins_word = self._starts_document = False
        # Whether we add a `<doc>`, which is decided at the first text.
        self._adds_document: bool | None = None
        # The events of an element that is read later or never, and how deep they are.
        self._held: list[Event] = []
        self._held_role = self._held_depth = self._held_length = 0

    def start(self, name: str, attributes: Mapping[str, str]) -> None:
        if len(self._open) + self._held_depth > MAX_DEPTH:
            raise LimitError(f"elements are nested more than {MAX_DEPTH} deep")
        if self._held_depth:
            self._held_depth += 1
            self._hold((name, attributes), _EVENT_COST)
            return
        if name in _ROOTS and self._language == "xml":
            self._language = "xml" if name == "html" and len(self._open) > 1 else _ROOTS[name]
        kind = _describe(name, self._language)
        role = kind[0]
        if role < ASIDE or (
            role == ASIDE and not (self._length or self._open[-1].is_in_sentence)
        ):
            self._enter(kind, attributes)
        else:
            self._held, self._held_role, self._held_depth = [(name, attributes)], role, 1

    def end(self, name: str = "") -> None:
        if self._held_depth:
            self._held_depth -= 1
            self._hold(None, 0)
            if not self._held_depth:
                self._release()
            return
        if len(self._open) > self._outer:
            self._open.pop().end = self._length
            if len(self._spans) > PARAGRAPH_LENGTH // 2:
                self._end_text()
            return
        self._end_text()
        self._before.append(self._open.pop().closing)
        self._outer -= 1
        if self._asides:
            self._read_asides()

    def data(self, text: str) -> None:
        if self._held_depth:
            self._hold(text, len(text))
            return
        if self._joins_word or not self._length or self._parts[-1][-1].isspace():
            if not (text := text.lstrip()):
                if self._length and self._parts[-1][-2:-1] in HYPHENS and not self._joins_word:
                    self._end_broken_line()
                return
            self._joins_word = False
        if "\n" in text:
            last = self._parts[-1][-1] if self._length else " "
            text = _WRAP.sub(" ", last + _INDENT.sub("\n", text))[1:]
        element = self._open[-1]
        if not element.has_running_text:
            element.has_running_text = not text.isspace()
        if self._length + len(text) > PARAGRAPH_LENGTH:
            text = self._cut(text)
        if text:
            self._parts.append(text)
            self._length += len(text)

    def close(self) -> None:
        self._end_text()
        self._before += [element.closing for element in reversed(self._open)]
        self._before += ["</doc>\n"] * bool(self._adds_document)
        if self._adds_document is not None:
            self._add_filler()

    def open_elements(self) -> list[str]:
        """Name the open elements, unless one of them is being held back."""
        return [] if self._held_depth else [element.closing[2:-2] for element in self._open[1:]]

    @contextmanager
    def deaf(self) -> Iterator[None]:
        """Take no notice of start tags."""
        self._held_role, self._held_depth = SKIPPED, -2 * MAX_DEPTH
        yield
        self._held_depth = 0

    def _enter(self, kind: _Kind, attributes: Mapping[str, str]) -> None:
        role, name, opening, closing = kind
        parent = self._open[-1]
        fields, is_in_sentence = parent.fields, parent.is_in_sentence or role == SENTENCE
        if role == CHOICE or (role == UNKNOWN and parent.has_running_text):
            role = INLINE
        if attributes:
            if "xmlns" in "".join(attributes):
                attributes = {k: v for k, v in attributes.items() if not k.startswith("xmlns")}
            if self._keeps_markup:
                opening = opening_tag(name, attributes)
            elif role >= UNKNOWN and self._language != "html":
                fields, prefix = fields.copy(), "" if name in ("doc", "text") else f"{name}_"
                for key, value in attributes.items():
                    fields[prefix + key] = value
        if role >= UNKNOWN:
            if self._length or self._spans:
                self._end_text()
            if name == "doc":
                self._starts_document = True
        elif self._length and (role or "break" in attributes):
            self._separate(role, attributes)
        is_running = role != UNKNOWN and role != BLOCK
        element = _Element(
            role, opening, closing, fields, is_running, is_in_sentence, self._length
        )
        self._open.append(element)
        if role > UNKNOWN:
            self._before.append(opening)
            self._outer += 1
        else:
            self._spans.append(element)

    def _separate(self, role: int, attributes: Mapping[str, str]) -> None:
        """Put between the text so far and an inline element what that stands for."""
        if attributes.get("break") == "no":
            while self._parts[-1][-1].isspace():
                kept = (last := self._parts.pop()).rstrip()
                self._parts += [kept] * bool(kept)
                self._length -= len(last) - len(kept)
            for span in reversed(self._spans):
                if max(span.start, span.end) <= self._length:
                    break
                span.start, span.end = (
                    min(span.start, self._length),
                    min(span.end, self._length),
                )
            if self._parts[-1][-1] in HYPHENS:
                self.data("\n")
            self._joins_word = True
        elif role == LINE_END:
            self.data("\n")
        elif role == NEW_LINE or (role == WORD and self._parts[-1][-1].isalnum()):
            if not self._joins_word:
                self._parts.append("\n" if role == NEW_LINE else " ")
                self._length += 1

    def _end_broken_line(self) -> None:
        """Note a line's end that comes after a hyphen and a space."""
        if len(self._parts[-1]) > 1:
            self._parts[-1] = self._parts[-1][:-1] + "\n"

    def _cut(self, text: str) -> str:
        """End a long text within its next piece, if that has a good place. Give the rest."""
        is_overdue = self._length > 2 * PARAGRAPH_LENGTH
        if match := LAST_SENTENCE_END.match(text) or (is_overdue and LAST_SPACE.match(text)):
            self._parts.append(match[0])
            self._length += match.end()
            self._end_text()
            return text[match.end() :]
        if self._length > MAX_RUN_WITHOUT_SPACE:
            raise LimitError(NO_SPACE)
        return text

    def _end_text(self) -> None:
        if self._length or self._spans:
            self._write_text()
            if self._asides:
                self._read_asides()
        elif len(self._before) > PARAGRAPH_LENGTH // 10:
            self._add_filler()

    def _write_text(self) -> None:
        text, block = "".join(self._parts).rstrip(), self._open[self._outer - 1]
        spans, after = self._spans, []
        if text and spans and spans[0].role == UNKNOWN and spans[0].end >= len(text):
            # A field that is a text by itself is a block.
            block = spans.pop(0)
            self._before.append(block.opening)
            after.append(block.closing)
        if text:
            if self._adds_document is None:
                self._decide_document()
            new = InputText(text, block.fields, "", self._starts_document)
            new.is_sentence, new.starts_paragraph = (
                block.is_in_sentence,
                not block.is_in_sentence,
            )
            new.markup = _NO_MARKUP
            if self._keeps_markup:
                # An element that has only just opened is written around the next text.
                while spans and spans[-1].end < 0 and spans[-1].start >= len(text):
                    spans.pop()
                found = list(map(self._span, spans)) if spans else ()
                new.markup = Markup("".join(self._before), found, block.is_in_sentence)
            self.ready.append(new)
            self._before, self._starts_document = after, False
        else:
            self._before += [self._span(one)[2] for one in spans if one.end >= 0]
        if len(self._open) > self._outer:
            self._before += [element.opening for element in self._open[self._outer :]]
            self._outer = len(self._open)
        self._parts, self._length, self._spans = [], 0, []

    def _span(self, element: _Element) -> Span:
        end = self._length if element.end < 0 else element.end
        if end > element.start:
            return element.start, end, element.opening, element.closing
        return end, end, f"{element.opening[:-2]}/>\n", ""

    def _decide_document(self) -> None:
        self._adds_document = all(one.closing != "</doc>\n" for one in self._open)
        if self._adds_document:
            attributes = {"source": self._source} if self._source else {}
            self._before.insert(0, opening_tag("doc", attributes))

    def _add_filler(self) -> None:
        if self._adds_document is None:
            self._decide_document()
        self.ready.append(InputText("", markup=Markup("".join(self._before)), is_filler=True))
        self._before = []

    def _hold(self, event: Event, length: int) -> None:
        if self._held_role != SKIPPED:
            self._held.append(event)
            self._held_length += length
            if self._held_length > MAX_LINE_LENGTH:
                raise LimitError(f"notes or readings of over {MAX_LINE_LENGTH:,} characters")

    def _release(self) -> None:
        if self._held_role == ASIDE:
            self._asides.append(self._held)
        elif self._held_role == CHOICE:
            opening: Any = self._held[0]
            self._held_length *= bool(self._asides)
            reading = _one_reading(self._held[1:-1])
            self._enter(_describe(opening[0], self._language), opening[1])
            self._replay([*reading, None])

    def _read_asides(self) -> None:
        if not self._open[-1].is_in_sentence:
            asides, self._asides, self._held_length = self._asides, [], 0
            for events in asides:
                self._replay(events)

    def _replay(self, events: list[Event]) -> None:
        for event in events:
            if event is None:
                self.end()
            elif isinstance(event, str):
                self.data(event)
            else:
                self.start(*event)


def _one_reading(events: list[Event]) -> list[Event]:
    """Give the events of the child to read, or all of them if there is no child."""
    children: dict[str, list[Event]] = {}
    depth = first = 0
    name = ""
    for place, event in enumerate(events):
        if isinstance(event, tuple):
            if not depth:
                first, name = place, event[0].rpartition(":")[2]
            depth += 1
        elif event is None and not (depth := depth - 1):
            children.setdefault(name, events[first : place + 1])
    return next(
        (children[name] for name in (*PREFERRED, *children) if name in children), events
    )
