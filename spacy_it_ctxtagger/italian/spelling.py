"""One spelling for the many ways in which people type the same word."""

import re
import unicodedata
from itertools import groupby

URL_KEY = "<url>"
EMOJI_KEY = "<emoji>"
LONGEST_WORD = 100

APOSTROPHES = "'’‘ʼ´`"
_INVISIBLE = "\u00ad\u200b\u200c\u2060\ufeff"
INSIDE_WORD = f"\u0300-\u036f{_INVISIBLE}"
EMOJI = "\u203c\u2049\u2190-\u21ff\u2300-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff"
DOMAINS = "it|com|org|net|eu|gov|edu|info|io|ch|tv|ly"

GRAVE = dict(zip("aeiouAEIOU", "àèìòùÀÈÌÒÙ", strict=True))
UNACCENTED = {accented: plain for plain, accented in GRAVE.items()}
_PLAIN = str.maketrans(
    {
        **dict.fromkeys(APOSTROPHES, "'"),
        **dict.fromkeys(_INVISIBLE),
        "\0": "\ufffd",
        "ﬁ": "fi",
        "ﬂ": "fl",
    }
)
_FOLDED = str.maketrans(
    {
        **dict(zip("áéíóú", "àèìòù", strict=True)),
        **dict.fromkeys("«»“”„", '"'),
        **dict.fromkeys("–—―−", "-"),
        "…": "...",
    }
)
_URL = re.compile(rf"[a-z]+://|www\.\w|[\w.+-]+@[\w-]+\.\w|[\w.-]+\w\.(?:{DOMAINS})(?:/|$)")
_EMOJI = re.compile(rf"\W*[{EMOJI}]|[0-9#*]\ufe0f?\u20e3|[©®™]\ufe0f")
_REPEATS = re.compile(r"(.)\1{2,}")
_LONG_RUN_OF_MARKS = re.compile(r"[^\w\s]{64,}")


def compose(text: str) -> str:
    """Give the NFC form of a text."""
    if unicodedata.is_normalized("NFC", text):
        return text
    # Python orders a run of combining marks in quadratic time, unless it is sorted.
    return unicodedata.normalize("NFC", _LONG_RUN_OF_MARKS.sub(_sort_marks, text))


def _sort_marks(run: re.Match[str]) -> str:
    groups = groupby(run[0], key=lambda char: unicodedata.combining(char) > 0)
    return "".join("".join(sorted(g, key=unicodedata.combining)) for _, g in groups)


def spelling_of(word: str) -> str:
    """Compose accents, straighten apostrophes and read `e'` as `è`. Case stays."""
    if len(word) > LONGEST_WORD:
        word = word[: LONGEST_WORD // 2] + word[-LONGEST_WORD // 2 :]
    if word.isascii() and word.isalpha():
        return word
    word = compose(word.translate(_PLAIN)) or word
    if word[-1:] == "'" and word[-2:-1] in GRAVE:
        return word[:-2] + GRAVE[word[-2]]
    return word


def key_of(spelling: str) -> str:
    """Reduce a spelling to what it is looked up by: lower case, one kind of accent."""
    key = spelling.lower()
    if not key.isalpha():
        if _URL.match(key):
            return URL_KEY
        if _EMOJI.match(key):
            return EMOJI_KEY
    return key if key.isascii() else key.translate(_FOLDED)


def shape_of(spelling: str) -> str:
    """Describe a word's case, or the order of its letters, digits and marks."""
    if spelling.isalpha():
        if spelling.islower():
            return "x"
        if spelling.isupper():
            return "X" * min(len(spelling), 5)
        return "Xx" if spelling.istitle() else "xX"
    return _REPEATS.sub(r"\1\1", "".join(map(_shape_of_char, spelling)))[:8]


def _shape_of_char(char: str) -> str:
    if char.isalpha():
        return "X" if char.isupper() else "x"
    return "0" if char.isdigit() else char
