"""One regular expression that matches each token of a run without spaces, in one pass."""

import re
from string import ascii_lowercase

from .abbreviations import ABBREVIATIONS, LOOKALIKES
from .apostrophes import APOSTROPHE, ELISION, any_of
from .hyphens import CONSONANT, hyphenated
from .spelling import DOMAINS, EMOJI, INSIDE_WORD

_LETTER = r"[^\W\d_ʼ]"
_WORD = rf"[^\W_ʼ](?:[^\W_ʼ]+|[{INSIDE_WORD}]+|_+(?=[^\W_])|(?<=[A-Z])&(?=[A-Z]))*"
# An apostrophe stays with the word before a letter, or as an accent.
_WORD_AND_APOSTROPHE = (
    rf"{_WORD}(?:(?<=[^\d]){APOSTROPHE}(?=\w)(?!s\b)|(?<=[aeiouAEIOU]){APOSTROPHE})?"
)
# Rarer elisions, which keep their apostrophe before a space too.
_ELIDED = "altr brav cent dev foss fors grand ogn ond poc pover quattr"
_LINK_TAIL = r"""[^\s<>"«»“”]*[^\s<>"«»“”'’.,;:!?)\]…]"""
_PICTURE = rf"[{EMOJI}][\ufe0f\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]*"
# What a contraction keeps of a word's end, after the stop.
_ENDINGS = "ss[ae]|lli|zz?[ae]|l[ei]|n[aei]|r[aeio]|t[aeio]|[sv]o"
_DOUBLED = "|".join(letter * 2 for letter in ascii_lowercase)


def _listed(shape: str) -> str:
    """Make a pattern for the abbreviations of a shape, without their last stop."""
    forms = [form for form in ABBREVIATIONS if re.fullmatch(shape, form)]
    return any_of(" ".join(re.escape(form.removesuffix(".")) for form in forms))


_STEM = _listed(r"\w+\.")
_WITH_STOPS = [
    # D.Lgs., SS.UU.
    _listed(r"(?=.*\w\w)\w+\.\w+\.") + r"\b(?!\.\w\w\.)(?:\.vo\b|\.(?!\.\.))?",
    rf"(?i:(?:{_DOUBLED})\.){{2,4}}",
    # Spett.le, amm.ne, Egr.i
    _listed(r"\w+\.\w+") + rf"\b(?!{APOSTROPHE})(?<!\.[A-Z][a-z])",
    rf"(?:[A-Za-z]{{0,6}}{CONSONANT}|[A-Z])\.(?:{_ENDINGS})\b",
    rf"[A-Z][a-z]{{0,5}}{CONSONANT}\.m[aeio]\b",
    rf"[A-Z]{{0,6}}{CONSONANT.upper()}\.(?:{_ENDINGS.upper()}|M[AEIO])\b",
    # S.p.A., D.L.vo
    rf"(?:{_LETTER}\.){{2,12}}(?!\.\.)(?:(?:vo|{_LETTER})\b)?",
    rf"(?:{_LETTER}\.){{1,12}}{_LETTER}\b(?!{APOSTROPHE}|[{INSIDE_WORD}])",
    rf"(?!(?:{'|'.join(LOOKALIKES.split())})\.)(?:[A-Z]|{_STEM})\.(?!\.\.)",
]
_LAST_CHARACTER = r".\Z"
_ANYTHING_ELSE = rf"\s+|.[{INSIDE_WORD}\ufe0f]*"
TOKEN = re.compile(
    "|".join(
        [
            # Most runs are a word and perhaps some punctuation.
            _LAST_CHARACTER,
            rf"{_LETTER}+(?=[,;!?»”)]|:?$)",
            rf"{_LETTER}{{2,}}[aeiouàèéìòù](?=\.\Z)",  # No such word is an abbreviation.
            rf"(?i:https?://|ftp://|www\.){_LINK_TAIL}",
            r"\w[\w.+-]{0,63}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}",
            rf"(?:[\w-]{{2,63}}\.){{1,4}}(?:{DOMAINS})\b(?:/{_LINK_TAIL}|/)?",
            r"[0-9#*]\ufe0f?\u20e3",
            rf"[#@]\w[\w{INSIDE_WORD}]*",
            rf"(?={_LETTER}{{1,7}}\.)(?:{'|'.join(_WITH_STOPS)})",
            hyphenated(_WORD_AND_APOSTROPHE),
            r"[A-Za-z]{1,15}\d{1,9}(?:[.,]\d{1,9}){1,4}\w{0,9}\b",  # PM2.5
            r"(?i:ed?/od?|o/e|c/[co])\b(?!/)",
            r"\d{1,30}(?:[.,:/]\d{1,30}){1,10}",
            r"(?:\d{1,30}|[nN])[°ºª](?![CF])",
            rf"{APOSTROPHE}(?:(?:\d\d\d?|[ls])\b(?!{APOSTROPHE})|(?i:ndranghet\w+))",
            rf"(?={_LETTER}{{1,9}}{APOSTROPHE})(?:{ELISION}|{any_of(_ELIDED)}{APOSTROPHE})",
            _WORD_AND_APOSTROPHE,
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
