"""Read running text, texts on lines of their own, and treebanks."""

import re
from collections.abc import Iterator

from ...files.reading import TextFile, clean_text
from ..cutting import MAX_RUN_WITHOUT_SPACE, NO_SPACE, PARAGRAPH_LENGTH, end_of_part
from ..texts import SPACED, InputText, ReadOptions, record
from ..treebank import read_sentences

# A pipe that stops this long after a sentence's last line is answered without waiting more.
_PAUSE_SECONDS = 0.5
_BLANK_LINE = re.compile(r"\n\s*\n")
_FINISHED_LINE = re.compile(r"""[.!?…]["»”')]*[ \t]*\n\Z""")


def read_lines(file: TextFile, options: ReadOptions) -> Iterator[InputText]:
    return (record(line.strip(), {}) for _, line in file.lines())


def read_sentence_lines(file: TextFile, options: ReadOptions) -> Iterator[InputText]:
    for _, line in file.lines():
        if words := line.split():
            yield InputText(" ".join(words), is_sentence=True)


def read_token_lines(file: TextFile, options: ReadOptions) -> Iterator[InputText]:
    for _, line in file.lines():
        if words := line.split():
            yield InputText(" ".join(words), is_sentence=True, tokens=SPACED.join(words))


def read_conllu(file: TextFile, options: ReadOptions) -> Iterator[InputText]:
    for sentence in read_sentences(file, keep_last_comments=True):
        input_text = InputText.of_sentence(sentence)
        input_text.is_filler = not sentence.rows
        yield input_text


def read_paragraphs(file: TextFile, options: ReadOptions) -> Iterator[InputText]:
    """Yield paragraphs, without ever holding a very long one whole."""
    rest, line_number, is_begun = "", 1, False

    def part(text: str, is_last: bool) -> InputText:
        nonlocal is_begun
        kept, starts, is_begun = text.rstrip(), not is_begun, not is_last
        gap = "" if is_last else "\n" if "\n" in text[len(kept) :] else " "
        return InputText(kept, None, "", False, False, starts, is_last, gap)

    def shorten(text: str, longest: int) -> Iterator[InputText]:
        """Yield a text's first parts, and leave what remains in `rest`."""
        nonlocal rest
        rest = text
        while len(rest) > longest and (end := end_of_part(rest)):
            yield part(rest[:end], is_last=False)
            rest = rest[end:].lstrip() or "\n" * ("\n" in rest[end - 1 :])
        if len(rest) > MAX_RUN_WITHOUT_SPACE:
            raise file.error(line_number, NO_SPACE)

    def finish(paragraphs: list[str]) -> Iterator[InputText]:
        for text in map(str.strip, paragraphs):
            if len(text) > PARAGRAPH_LENGTH:
                yield from shorten(text, PARAGRAPH_LENGTH)
                text = rest
            if text or is_begun:
                last = part(text, is_last=True)
                last.is_filler = not text
                yield last

    for block in file.blocks():
        *paragraphs, begun = _BLANK_LINE.split(clean_text(rest + block))
        yield from finish(paragraphs)
        # Of white space alone, only a line's end matters: it may begin a blank line.
        yield from shorten(begun.lstrip() or "\n" * ("\n" in begun), 2 * PARAGRAPH_LENGTH)
        line_number += block.count("\n")
        if _FINISHED_LINE.search(rest[-20:]) and file.is_idle(_PAUSE_SECONDS):
            text, rest = rest, "\n"
            *parts, last = finish([text])
            last.ends_paragraph, last.typed, is_begun, rest = False, "\n", True, "\n"
            yield from (*parts, last)
    yield from finish([rest])
