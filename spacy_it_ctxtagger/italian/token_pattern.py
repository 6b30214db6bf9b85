"""One regular expression that matches each token of a run without spaces, in one pass."""

import re

from .abbreviations import ABBREVIATIONS
from .apostrophes import APOSTROPHE, ELISION, any_of
from .spelling import DOMAINS, EMOJI, INSIDE_WORD

_LETTER = r"[^\W\d_ʼ]"
_WORD = rf"[^\W_ʼ](?:[^\W_ʼ]+|[{INSIDE_WORD}]+|_+(?=[^\W_])|(?<=[A-Z])&(?=[A-Z]))*"
_LINK_TAIL = r"""[^\s<>"«»“”]*[^\s<>"«»“”'’.,;:!?)\]…]"""
_PICTURE = rf"[{EMOJI}][\ufe0f\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]*"
_LAST_CHARACTER = r".\Z"
_ANYTHING_ELSE = rf"\s+|.[{INSIDE_WORD}\ufe0f]*"
TOKEN = re.compile(
    "|".join(
        [
            # Most runs are a word and perhaps some punctuation.
            _LAST_CHARACTER,
            rf"{_LETTER}+(?=[,;!?»”)]|:?$)",
            rf"{_LETTER}{{6,}}(?=\.\Z)",  # Too long to be an abbreviation.
            rf"(?i:https?://|ftp://|www\.){_LINK_TAIL}",
            r"\w[\w.+-]{0,63}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}",
            rf"(?:[\w-]{{2,63}}\.){{1,4}}(?:{DOMAINS})\b(?:/{_LINK_TAIL}|/)?",
            r"[0-9#*]\ufe0f?\u20e3",
            rf"[#@]\w[\w{INSIDE_WORD}]*",
            r"(?i:dott|prof|sig|avv|gent|ill|chiar|p|v|f)\.(?:ssa|sse|r[aei]|na|m[oa]|zz?a|le|lli)\b",
            r"(?i:d\.lgs\b\.?)",
            rf"(?:{_LETTER}\.){{2,12}}(?!\.\.)(?:{_LETTER}\b)?",
            rf"(?:{_LETTER}\.){{1,12}}{_LETTER}\b(?!{APOSTROPHE}|[{INSIDE_WORD}])",
            rf"(?:{any_of(ABBREVIATIONS)}|[A-Z]|[pv])\.(?!\.\.)",
            r"\d{1,30}(?:[.,:/]\d{1,30}){1,10}",
            r"(?:\d{1,30}|[nN])[°ºª](?![CF])",
            r"(?i:e-mail|e-book|t-shirt|week-end|[a-z]{3,6}-up)\b",
            rf"{APOSTROPHE}(?:(?:\d\d\d?|s)\b(?!{APOSTROPHE})|(?i:ndranghet\w+))",
            ELISION,
            # An apostrophe stays with the word before a letter, or as an accent.
            rf"{_WORD}(?:(?<=[^\d]){APOSTROPHE}(?=\w)(?!s\b)|(?<=[aeiouAEIOU]){APOSTROPHE})?",
            r"(?:[:;=]['-]?(?:\)+|\(+|[DPpOo*/])|<3+|\^_*\^|[*-]_+[*-])(?!\w)",
            r"\.{2,}|…+\.*|[!?]+|-{2,}|_+|\*+|<<|>>|''",
            r"[\U0001f1e6-\U0001f1ff]{2}",
            rf"{_PICTURE}(?:\u200d{_PICTURE})*",
            _ANYTHING_ELSE,
        ]
    )
)


def is_token_pattern(pattern: re.Pattern[str]) -> bool:
    """Tell whether this is a version of `TOKEN`, so that `findall` gives all of a run."""
    source = pattern.pattern
    return (
        source.startswith(f"{_LAST_CHARACTER}|")
        and source.endswith(f"|{_ANYTHING_ELSE}")
        and not pattern.groups
    )
