"""Cut long texts into parts, so that memory stays flat."""

import re
from collections.abc import Iterator
from dataclasses import replace

from .texts import InputText

# A longer paragraph is cut, at the end of a sentence if it has one.
PARAGRAPH_LENGTH = 100_000
MAX_RUN_WITHOUT_SPACE = 2_000_000
NO_SPACE = f"over {MAX_RUN_WITHOUT_SPACE:,} characters without a space"

LAST_SENTENCE_END = re.compile(r".*[^\W\d]{5}[.!?]\s(?=[A-ZÈ])", re.DOTALL)
LAST_SPACE = re.compile(r".*(?<![-\xad])\s", re.DOTALL)
_SPACE = re.compile(r"\s")


def end_of_part(text: str, start: int = 0) -> int:
    """Find where a part of a long text ends; 0 if no white space is near enough."""
    match = (
        LAST_SENTENCE_END.match(text, start, start + PARAGRAPH_LENGTH)
        or LAST_SPACE.match(text, start, start + PARAGRAPH_LENGTH)
        or _SPACE.search(text, start, start + MAX_RUN_WITHOUT_SPACE + 1)
    )
    return match.end() if match else 0


def parts_of(whole: InputText) -> Iterator[InputText]:
    """Cut a long record. Only the first part has all of the text, among its fields."""
    text, start, (fields, name) = whole.text, 0, whole.all_fields()
    part = replace(
        whole, fields=fields, text_field=name, ends_document=False, ends_paragraph=False
    )
    later = replace(part, fields={**fields, name: None}, typed="")
    later.starts_document = later.starts_paragraph = False
    while len(text) - start > PARAGRAPH_LENGTH and (end := end_of_part(text, start)):
        yield replace(part, text=text[start:end], part_start=start)
        part, start = later, end
    yield replace(
        part, text=text[start:], part_start=start, ends_document=True, ends_paragraph=True
    )
