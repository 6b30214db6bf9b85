"""spaCy's tokenizer, with one regular expression for Italian in place of its rules.

The expression matches every token of a run without spaces, in one pass. It is given
to spaCy as the infix rule, so there is no affix loop to be slow on long runs.
"""

import re
from collections.abc import Callable
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..italian.spelling import APOSTROPHES, DOMAINS, EMOJI, INVISIBLE

CACHED_CHUNKS = 300_000
# spaCy's default of a million characters is there for the memory of its parser.
MAX_LENGTH = 20_000_000

# None is also a common word, which could end a sentence.
_ABBREVIATIONS = """
    art artt att avv arch cap capp cav cfr cit civ cod comm cost dott dr dir
    ecc egr es etc fig figg gen geom gent ing ibid jr lett lgs mons mr mrs
    n nn nr on op pag pagg par pen pp proc prof proff prot rag reg rif sec segg sen
    sett sez sig sigg spett ss st succ tab tel trad vd vol voll vs
"""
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


def _either(words: str) -> str:
    return f"(?i:{'|'.join(words.split())})"


_APOSTROPHE = f"[{APOSTROPHES}]"
_INSIDE_WORD = f"\u0300-\u036f{INVISIBLE}"
_LETTER = r"[^\W\d_ʼ]"
_WORD = rf"[^\W_ʼ](?:[^\W_ʼ]+|[{_INSIDE_WORD}]+|_+(?=[^\W_])|(?<=[A-Z])&(?=[A-Z]))*"
_LINK_TAIL = r"""[^\s<>"«»“”]*[^\s<>"«»“”'’.,;:!?)\]…]"""
_PICTURE = rf"[{EMOJI}][\ufe0f\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]*"
_TOKEN = re.compile(
    "|".join(
        [
            # Most runs are a word and perhaps some punctuation.
            rf"{_LETTER}+(?=[,;!?»”)]|:?$)",
            rf"(?i:https?://|ftp://|www\.){_LINK_TAIL}",
            r"\w[\w.+-]{0,63}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}",
            rf"(?:[\w-]{{2,63}}\.){{1,4}}(?:{DOMAINS})\b(?:/{_LINK_TAIL}|/)?",
            r"[0-9#*]\ufe0f?\u20e3",
            rf"[#@]\w[\w{_INSIDE_WORD}]*",
            r"(?i:dott|prof|sig|avv|gent|ill|chiar|p|v|f)\.(?:ssa|sse|r[aei]|na|m[oa]|zz?a|le|lli)\b",
            r"(?i:d\.lgs\b\.?)",
            rf"(?:{_LETTER}\.){{2,12}}(?!\.\.)(?:{_LETTER}\b)?",
            rf"(?:{_LETTER}\.){{1,12}}{_LETTER}\b(?!{_APOSTROPHE}|[{_INSIDE_WORD}])",
            rf"(?:{_either(_ABBREVIATIONS)}|[A-Z]|[pv])\.(?!\.\.)",
            r"\d{1,30}(?:[.,:/]\d{1,30}){1,10}",
            r"(?:\d{1,30}|[nN])[°ºª](?![CF])",
            r"(?i:e-mail|e-book|t-shirt|week-end|[a-z]{3,6}-up)\b",
            rf"{_APOSTROPHE}(?:(?:\d\d\d?|s)\b(?!{_APOSTROPHE})|(?i:ndranghet\w+))",
            rf"{_either(_ELIDED)}{_APOSTROPHE}",
            # An apostrophe stays with the word before a letter, or as an accent.
            rf"{_WORD}(?:(?<=[^\d]){_APOSTROPHE}(?=\w)(?!s\b)|(?<=[aeiouAEIOU]){_APOSTROPHE})?",
            r"(?:[:;=]['-]?(?:\)+|\(+|[DPpOo*/])|<3+|\^_*\^|[*-]_+[*-])(?!\w)",
            r"\.{2,}|…+\.*|[!?]+|-{2,}|_+|\*+|<<|>>|''",
            r"[\U0001f1e6-\U0001f1ff]{2}",
            rf"{_PICTURE}(?:\u200d{_PICTURE})*",
            rf"\s+|.[{_INSIDE_WORD}\ufe0f]*",
        ]
    )
)
# From an opening apostrophe to the first one that is neither an elision nor an accent.
_OPENING_QUOTE = re.compile(
    rf"['‘`](?<![\w{_INSIDE_WORD}.,!?{APOSTROPHES}].)(?=[^\W\d])(?!(?i:ndr))"
)
_CLOSING_QUOTE = re.compile(rf"(\w{{0,30}})({_APOSTROPHE})(?!\w)|\n\s*\n")
_KEEPS_APOSTROPHE = re.compile(_either(_ACCENTED + _ELIDED))
_LONGEST_QUOTE = 400


class ItalianTokenizer(Tokenizer):
    """Tells a closing quote from an accent, which needs more than one run of text."""

    def __init__(self, vocab: Vocab) -> None:
        super().__init__(
            vocab, {}, infix_finditer=_TOKEN.finditer, max_cache_size=CACHED_CHUNKS
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.vocab,), self.to_bytes(exclude=["vocab"])

    def __setstate__(self, state: bytes) -> None:
        self.from_bytes(state, exclude=["vocab"])

    def __call__(self, text: str) -> Doc:
        doc = Tokenizer.__call__(self, text)
        if _OPENING_QUOTE.search(text) and (quotes := _closing_quotes(text)):
            return _split_off(doc, quotes)
        return doc


def _closing_quotes(text: str) -> set[int]:
    quotes = set()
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
            quotes.add(closing)
            read_until = closing
    return quotes


def _split_off(doc: Doc, quotes: set[int]) -> Doc:
    words, spaces = [], []
    for token in doc:
        text = token.text
        if len(text) > 1 and token.idx + len(text) - 1 in quotes:
            words.append(text[:-1])
            spaces.append(False)
            text = text[-1]
        words.append(text)
        spaces.append(bool(token.whitespace_))
    return Doc(doc.vocab, words=words, spaces=spaces)


def create_tokenizer() -> Callable[[Language], Tokenizer]:
    """Registered as `spacy_it_ctxtagger.Tokenizer.v1`."""
    return _tokenizer_for


def _tokenizer_for(nlp: Language) -> Tokenizer:
    return ItalianTokenizer(nlp.vocab)


def blank() -> Language:
    """Make a pipeline that has only this tokenizer."""
    tokenizer = {"@tokenizers": "spacy_it_ctxtagger.Tokenizer.v1"}
    nlp = spacy.blank("it", config={"nlp": {"tokenizer": tokenizer}})
    nlp.max_length = MAX_LENGTH
    return nlp
