"""What a token's spelling alone says about the labels that it can take."""

import re

from .fused import CLITIC_ENDINGS, CLITIC_PAIRS, CONTRACTIONS, clitic_splits
from .spelling import EMOJI_KEY, URL_KEY
from .tagset import VERB_TAGS

# White space has a negative kind: -1, less the number of its line breaks, up to two.
SPACE = -1

# Any other token's kind is a sum of these flags.
ONE_CLITIC = 1
TWO_CLITICS = 2
CONTRACTION = 4
CLITIC_PAIR = 8
ECCO = 16
MARK = 32
SYMBOL = 64
# It is a verb only with its clitics split off: `aprimi`.
NEEDS_SPLIT = 128

_FUSED_KINDS = {
    "E_RD": CONTRACTION,
    "PC_PC": CLITIC_PAIR,
    "B_PC": ECCO | ONE_CLITIC,
    "B_PC_PC": ECCO | TWO_CLITICS,
    "V_B": ONE_CLITIC,
    **dict.fromkeys(("V_PC", "VA_PC", "VM_PC"), ONE_CLITIC),
    **dict.fromkeys(("V_PC_PC", "VA_PC_PC", "VM_PC_PC"), TWO_CLITICS),
}
_NEEDS_LETTERS = {"ADJ", "ADV", "AUX", "DET", "INTJ", "PRON", "PROPN", "SCONJ", "VERB"}
_LINE_BREAK = re.compile("\r\n|[\n\r\x85\u2028]")
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")


def space_kind(text: str) -> int:
    """Give the kind of a white-space token."""
    breaks = len(_LINE_BREAK.findall(text)) + 2 * ("\u2029" in text)
    return SPACE - min(breaks, 2)


def word_kind(key: str) -> int:
    """Give the kind of any other token, from its key."""
    if not key.isalpha():
        if key in (URL_KEY, EMOJI_KEY):
            return SYMBOL
        if not _LETTER_OR_DIGIT.search(key):
            return MARK
    kind = CONTRACTION if key in CONTRACTIONS else 0
    if key[-2:] in CLITIC_ENDINGS:
        if key in CLITIC_PAIRS:
            kind |= CLITIC_PAIR
        for count, parts in clitic_splits(key).items():
            flag = ONE_CLITIC if count == 1 else TWO_CLITICS
            if parts[0] == "ecco":
                return ECCO | flag
            kind |= flag
    return kind


def allows(kind: int, upos: str, tag: str) -> bool:
    """Tell whether a token of this kind can have this label."""
    if kind == SYMBOL:
        return (upos or tag) in ("SYM", "X")
    if kind == MARK and upos in _NEEDS_LETTERS:
        return False
    needed = _FUSED_KINDS.get(tag)
    if kind & NEEDS_SPLIT and tag in VERB_TAGS:
        return False
    return needed is None or kind & (needed | ECCO) == needed
