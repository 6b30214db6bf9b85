"""Read a record from each cue of SubRip or WebVTT."""

import re
from collections.abc import Iterator
from html import unescape

from ...files.reading import MAX_LINE_LENGTH, TextFile, clean_text
from ..texts import InputText, ReadOptions

_TIME = r"(?:\d+:)?\d+:\d+(?:[,.:]\d+)?"
# A cue's number may lack the blank line above it; any other identifier needs one.
_TIMING = re.compile(
    rf"\n(?:[ \t]*(\d+)[ \t]*\n+|\n+(?!.*-->)(.+)\n)?[ \t]*({_TIME})[ \t]*-->[ \t]*({_TIME}).*"
)
_SPACE_AT_LINE_END = re.compile(r"[ \t]+\n")
_NOT_A_CUE = re.compile(r"\n\n(?:NOTE|STYLE|REGION)\b.*", re.DOTALL)
_STYLING = re.compile(r"<rt>.*?</rt>|</?[A-Za-z][^<>\n]*>|<[\d:.]+>|\{\\[^{}\n]*\}")
_VOICE = re.compile(r"<v(?:\.\S+)? +([^<>\n]+)>")
# A line break only fits the text to the screen, unless a dash gives the next line a speaker.
_WRAP = re.compile(r"\n(?![-–—])(?<!-\n)")


def read_subtitles(file: TextFile, options: ReadOptions) -> Iterator[InputText]:
    # What is not split yet starts on `line_number`, and with the last timing, if any.
    rest, line_number, has_cues = "\n\n", -1, False
    blocks = file.whole_lines()
    while rest:
        block = clean_text(next(blocks, ""))
        if " \n" in block or "\t\n" in block:
            block = _SPACE_AT_LINE_END.sub("\n", block)
        text = rest + block
        head, *pieces = _TIMING.split(text)
        if text.count("-->") > len(pieces) // 5:
            _refuse_bad_timing(file, text, line_number)
        # The first block may stop after a cue's number.
        is_stray = head.strip() and not (block and not pieces and head.strip().isdigit())
        if not has_cues and is_stray and not head.lstrip().startswith("WEBVTT"):
            raise file.error(
                1, "expected a cue with times, as in 00:00:01,000 --> 00:00:02,500"
            )
        has_cues = has_cues or bool(pieces)
        rest = text if block else ""
        if block and pieces:
            last = len(text) - len(pieces[-1])
            start = text.rfind("\n", 0, last)
            name = pieces[-5] or pieces[-4]
            rest = f"\n\n{name}{text[start:]}" if name else text[start:]
            line_number += text.count("\n") - rest.count("\n")
            del pieces[-5:]
        if len(rest) > MAX_LINE_LENGTH // 20:
            raise file.error(line_number + 2, "a cue has over a million characters")
        for number, name, start_time, end_time, body in zip(*[iter(pieces)] * 5, strict=True):
            yield _cue(number or name, start_time, end_time, body)


def _cue(name: str | None, start: str, end: str, text: str) -> InputText:
    fields = {"id": name, "start": start, "end": end} if name else {"start": start, "end": end}
    text = text.rstrip()
    if "\n\n" in text:
        text = _NOT_A_CUE.sub("", text)
    if "<" in text or "{" in text:
        if voices := _VOICE.findall(text):
            fields["speaker"] = unescape(", ".join(dict.fromkeys(voices)))
        text = _STYLING.sub("", text)
    text = text.strip()
    if "\n" in text:
        text = _WRAP.sub(" ", text)
    return InputText(
        unescape(text) if ";" in text else text, fields, "", True, True, True, True
    )


def _refuse_bad_timing(file: TextFile, text: str, line_number: int) -> None:
    for number, line in enumerate(text.split("\n"), line_number):
        if re.match(r"\s*\d\S*:.*-->", line) and not _TIMING.match(f"\n{line}"):
            raise file.error(number, f"{line[:60]!r} is not a cue's times")
