"""Sort a vertical file's lines into tags and tokens, in one compiled pass."""

from typing import Any

import numpy as np

from ...compiled.jit import jit
from ..texts import GLUED, SPACED

# No block of text has one, as line ends are translated.
_AROUND_TAG = "\r"
_MARK, _GLUED, _SPACED = map(ord, (_AROUND_TAG, GLUED, SPACED))
_LINE_END, _TAB, _SPACE, _OPEN, _CLOSE, _SLASH, _ZERO, _G = b"\n\t <>/0g"


def runs_and_tags(lines: str) -> list[str]:
    """Give a run of tokens, which may be empty, then a tag and another run, and so on.

    A token is a line's first column, and comes after `SPACED`, or `GLUED` if `<g/>` did.
    A run that ends with `<g/>` ends with `GLUED`.
    """
    data = np.frombuffer(f"{lines}\n".encode("utf-8", "replace"), np.uint8)
    kept = np.empty(2 * len(data), np.uint8)
    return str(kept.data[: _sort(data, kept)], "utf-8").split(_AROUND_TAG)


@jit
def _sort(data: Any, kept: Any) -> int:
    size = start = 0
    is_glued = False
    while start < len(data):
        while data[start] == _SPACE or data[start] == _TAB:
            start += 1
        end = start
        while data[end] != _LINE_END:
            end += 1
        following, cell_end = end + 1, start
        while cell_end < end and data[cell_end] != _TAB:
            cell_end += 1
        while end > start and (data[end - 1] == _SPACE or data[end - 1] == _TAB):
            end -= 1
        # `<3` and `<>` are tokens, and so is `<unk>` with columns after it.
        is_tag = end - start > 2 and data[start] == _OPEN and data[end - 1] == _CLOSE
        is_tag = is_tag and (
            cell_end >= end or (cell_end > start + 1 and data[cell_end - 1] != _CLOSE)
        )
        is_tag = is_tag and not _ZERO <= data[start + 1] <= _CLOSE
        is_glue = (
            is_tag and end - start < 6 and data[start + 1] == _G and data[end - 2] == _SLASH
        )
        if is_glue and data[start + 2] <= _SLASH:
            kept[size] = _GLUED
            size, is_glued = size + (not is_glued), True
        elif start < end:
            if not is_tag:
                end = min(end, cell_end)
                while data[end - 1] == _SPACE:
                    end -= 1
            if is_tag or not is_glued:
                kept[size] = _MARK if is_tag else _SPACED
                size += 1
            for place in range(start, end):
                kept[size + place - start] = data[place]
            size, is_glued = size + end - start, False
            kept[size] = _MARK
            size += is_tag
        start = following
    return size
