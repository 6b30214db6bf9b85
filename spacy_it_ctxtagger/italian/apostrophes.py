"""Tell an apostrophe that closes a quote from an elision and from an accent."""

import re

from .spelling import APOSTROPHES, INSIDE_WORD

_ELIDED = """
    [lcdmnstv] gl un ch all dall dell nell sull coll agl dagl degl negl sugl quest quell
    quant qual tutt nessun ciascun alcun qualcos anch neanch com cos dov quand senz
    sant bell buon mezz nient gliel vent trent [a-z]{3,6}ant
"""
# Inside quotes made of apostrophes, these still end in an accent.
_ACCENTED = r"""
    e po pi[uù] pu[oò] gi[aàu] cio pero cosi s[ia]ra avra dovra potra verra andra far[ao]
    \w*che citta \w{3,}ita liberta caffe cioe l[ai] [sn]e si d[ai] [fv]a sta \w+edi
"""


def any_of(words: str) -> str:
    """Make a pattern for any of some words, which are patterns too, in either case."""
    return f"(?i:{'|'.join(words.split())})"


APOSTROPHE = f"[{APOSTROPHES}]"
ELISION = any_of(_ELIDED) + APOSTROPHE
# From an opening apostrophe to the first one that is neither an elision nor an accent.
_OPENING_QUOTE = re.compile(
    rf"['‘`](?<![\w{INSIDE_WORD}.,!?{APOSTROPHES}].)(?=[^\W\d])(?!(?i:ndr))"
)
_CLOSING_QUOTE = re.compile(rf"(\w{{0,30}})({APOSTROPHE})(?!\w)|\n\s*\n")
_KEEPS_APOSTROPHE = re.compile(any_of(_ACCENTED + _ELIDED))
_LONGEST_QUOTE = 400


def closing_quotes(text: str) -> list[int]:
    """List the offsets of the apostrophes that close quotes."""
    quotes = []
    read_until = 0
    for opening in _OPENING_QUOTE.finditer(text):
        start = opening.end()
        if start < read_until:
            continue
        read_until = start + _LONGEST_QUOTE
        closing = None
        for match in _CLOSING_QUOTE.finditer(text, start, read_until):
            if not match[2] or match.end() == read_until:
                break
            is_sure = not _KEEPS_APOSTROPHE.fullmatch(match[1])
            # In `'anche'`, the only apostrophe that could close the quote does.
            if is_sure or match.start() == start:
                closing = match.start(2)
            if is_sure or _OPENING_QUOTE.search(text, start, match.start()):
                break
        if closing is not None:
            quotes.append(closing)
            read_until = closing
    return quotes
