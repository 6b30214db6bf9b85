"""Tell a hyphen inside a word or a code from one between two words, names or numbers.

Two Italian words stay apart (`qualità-prezzo`), so that each gets its own tag and lemma.
Every repetition is bounded, which keeps the time linear on any run of text.
"""

from .apostrophes import APOSTROPHE, any_of

CONSONANT = "[b-df-hj-np-tv-z]"
_HYPHEN = "[-\u2010\u2011]"
_LOWER = "[a-zà-ÿ]"
_PREFIXES = """
    alfa anti beta bi bio co eco ex extra hi infra inter intra iper ipo macro maxi mega micro
    mini mono multi neo no omega peri pluri post pre pro pseudo ri semi sub super ultra vice
"""
# Either end of a range: `1 marzo-30 aprile`, `lun-ven`, `5 mg-10 mg`.
_RANGE_ENDS = r"""
    gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre
    dicembre gen feb mar apr mag giu lug ago sett? ott nov dic lun mer gio ven sab dom
    [a-z]{3,6}ed[iì] sabato domenica [mck]?[gm](?<=\w\w) mcg ml min sec
"""
# Italian words that end in a consonant, as otherwise only borrowed ones do.
_FUNCTION_WORDS = "ad al col con dal del ed il nel non per sul un"
_BORROWED = rf"(?:[a-z]{{1,15}}{CONSONANT}|[a-z]{{0,8}}[jkwxy][a-z]{{1,8}})\b(?!{APOSTROPHE})"
_ANY_CASE = "blu-ray cd-rom coca-cola dvd-rom hi-fi hi-tech ms-dos week-end wi-fi"
_PARTICLES = "free in line off on out time up"
_LATIN_ORDINALS = "bis ter quater [a-z]{3,14}ies"
_CODE_TAIL = rf"(?:(?:{_HYPHEN}|\.)\d\w{{0,15}}|{_HYPHEN}[A-Z][A-Z\d]{{0,15}}){{0,6}}\b"


def hyphenated(word: str) -> str:
    """Make the pattern of a token with a hyphen in it. `word` matches its last part."""
    kinds = [
        rf"{any_of(_ANY_CASE)}\b",
        # Covid-19, SARS-CoV-2, omega-3
        rf"(?:[a-z]?[A-Z]\w{{0,15}}|{_BORROWED}|{any_of(_PREFIXES)})(?:{_HYPHEN}[A-Za-z]{{1,4}})?"
        rf"{_HYPHEN}\d\w{{0,15}}{_CODE_TAIL}",
        # SM-G991B, 5-HT3
        rf"[A-Z]{{2,5}}{_HYPHEN}[A-Z]{{1,5}}\d\d\w{{0,15}}{_CODE_TAIL}",
        rf"\d{{1,4}}{_HYPHEN}[A-Z]{{1,3}}\d{{0,9}}{_CODE_TAIL}(?!{APOSTROPHE})",
        # 41-bis
        rf"\d{{1,4}}{_HYPHEN}{any_of(_LATIN_ORDINALS)}\b",
        # USB-C
        rf"[^\W\d_]{{2,15}}{_HYPHEN}[A-Z]\b(?!{APOSTROPHE}|\.\w)",
        # check-in, all-in-one
        rf"[A-Za-z]{{2,15}}{_HYPHEN}{any_of(_PARTICLES + ' and to')}{_HYPHEN}[a-z]{{2,15}}\b",
        rf"[A-Za-z]{{2,15}}{_HYPHEN}{any_of(_PARTICLES)}\b",
        # e-commerce, anti-Covid-19, Post-it, ACE-inibitore, self-service
        rf"(?:[^\W\d_]{_HYPHEN}(?=[^\W\d_]{{2}})|(?:{'|'.join(_PREFIXES.split())}){_HYPHEN}"
        rf"|(?:{any_of(_PREFIXES)}|[A-Z]{{2,5}}|[A-Z]?{_BORROWED}){_HYPHEN}(?={_LOWER}{{2}}))"
        rf"(?=[^\W\d_])(?:[A-Za-z]{{2,15}}{_HYPHEN}\d{{1,4}}\b|{word})",
        # pace-maker
        rf"{_LOWER}{{2,15}}{_HYPHEN}{_BORROWED}",
    ]
    ranges = rf"{any_of(_RANGE_ENDS)}{_HYPHEN}|[IVX]{{1,5}}{_HYPHEN}[IVX]{{1,5}}\b"
    dash = rf"\w{{1,16}}{_HYPHEN}(?:{'|'.join(_FUNCTION_WORDS.split())})\b"
    return rf"(?=\w{{1,16}}{_HYPHEN}\w)(?!{ranges}|{dash})(?:{'|'.join(kinds)})"
