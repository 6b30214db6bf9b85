"""spaCy's tokenizer, with one regular expression for Italian in place of its rules.

The expression matches every token of a run without spaces, in one pass. It is given
to spaCy as the infix rule, so there is no affix loop to be slow on long runs.
"""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
import spacy
from spacy.attrs import IDX, LENGTH, ORTH, SPACY
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..engine.columns import TokenColumns
from ..italian.apostrophes import APOSTROPHE, ELISION, any_of, closing_quotes
from ..italian.spelling import DOMAINS, EMOJI, INSIDE_WORD

# What tokenising decides.
TOKEN_ATTRS = (ORTH, SPACY, IDX, LENGTH)
_CACHED_CHUNKS = 300_000
# spaCy's default of a million characters is there for the memory of its parser.
MAX_LENGTH = 20_000_000

# None is also a common word, which could end a sentence.
_ABBREVIATIONS = """
    art artt att avv arch cap capp cav cfr cit civ cod comm cost dott dr dir
    ecc egr es etc fig figg gen geom gent ing ibid jr lett lgs mons mr mrs
    n nn nr on op pag pagg par pen pp proc prof proff prot rag reg rif sec segg sen
    sett sez sig sigg spett ss st succ tab tel trad vd vol voll vs
"""


_LETTER = r"[^\W\d_ʼ]"
_WORD = rf"[^\W_ʼ](?:[^\W_ʼ]+|[{INSIDE_WORD}]+|_+(?=[^\W_])|(?<=[A-Z])&(?=[A-Z]))*"
_LINK_TAIL = r"""[^\s<>"«»“”]*[^\s<>"«»“”'’.,;:!?)\]…]"""
_PICTURE = rf"[{EMOJI}][\ufe0f\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]*"
TOKEN = re.compile(
    "|".join(
        [
            # Most runs are a word and perhaps some punctuation.
            r".\Z",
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
            rf"(?:{any_of(_ABBREVIATIONS)}|[A-Z]|[pv])\.(?!\.\.)",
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
            rf"\s+|.[{INSIDE_WORD}\ufe0f]*",
        ]
    )
)


class ItalianTokenizer(Tokenizer):
    """Tells a closing quote from an accent, which needs more than one run of text."""

    def __init__(self, vocab: Vocab) -> None:
        super().__init__(
            vocab, {}, infix_finditer=TOKEN.finditer, max_cache_size=_CACHED_CHUNKS
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.vocab,), self.to_bytes(exclude=["vocab"])

    def __setstate__(self, state: bytes) -> None:
        self.from_bytes(state, exclude=["vocab"])

    def __call__(self, text: str) -> Doc:
        doc = Tokenizer.__call__(self, text)
        if quotes := closing_quotes(text):
            tokens = split_off(TokenColumns.of_docs([doc], TOKEN_ATTRS), {0: quotes})
            return Doc(self.vocab, words=tokens[ORTH].tolist(), spaces=tokens[SPACY].tolist())
        return doc

    @property
    def is_unchanged(self) -> bool:
        """Tell whether it has no rules but those it was made with."""
        added = self.prefix_search, self.suffix_search, self.token_match, self.url_match
        pattern = getattr(self.infix_finditer, "__self__", None)
        return pattern == TOKEN and not self.rules and not any(added)


def split_off(tokens: TokenColumns, quotes: dict[int, list[int]]) -> TokenColumns:
    """Make tokens of the quotes that end words. `quotes` has their offsets, by document."""
    strings, orths, offsets = tokens.vocab.strings, tokens[ORTH], tokens[IDX]
    places, words = [], []
    for doc, found in quotes.items():
        start, end = tokens.bounds[doc : doc + 2]
        holders = (
            start - 1 + offsets[start:end].searchsorted(np.array(found, np.uint64), "right")
        )
        for place, quote in zip(holders.tolist(), found, strict=True):
            form, offset = strings[int(orths[place])], int(offsets[place])
            if len(form) > 1 and offset + len(form) - 1 == quote:
                places.append(place)
                words.append((strings.add(form[:-1]), 0, offset, len(form) - 1))
                orths[place], offsets[place] = strings.add(form[-1]), quote
                tokens[LENGTH][place] = 1
    bounds = tokens.bounds + np.searchsorted(places, tokens.bounds)
    split = TokenColumns(tokens.vocab, bounds.tolist())
    columns = np.array(words, np.uint64).reshape(-1, len(TOKEN_ATTRS)).T
    for attr, column in zip(TOKEN_ATTRS, columns, strict=True):
        split[attr] = np.insert(tokens[attr], places, column)
    return split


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
