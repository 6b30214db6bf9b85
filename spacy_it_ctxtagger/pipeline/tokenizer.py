"""spaCy's tokenizer, with one regular expression for Italian in place of its rules.

The expression matches every token of a run without spaces, in one pass. It is given
to spaCy as the infix rule, so there is no affix loop to be slow on long runs.
"""

import re
from collections.abc import Callable
from typing import Any

import spacy
from spacy.attrs import ORTH, SPACY
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..engine.columns import TokenColumns
from ..engine.tokenize import TOKEN_ATTRS, split_off
from ..italian.apostrophes import closing_quotes
from ..italian.token_pattern import TOKEN, is_token_pattern
from .lexemes import use_quicker_getters
from .norms import note_special_norms, use_standard_spellings

_CACHED_CHUNKS = 300_000
# spaCy's default of a million characters is there for the memory of its parser.
MAX_LENGTH = 20_000_000
# For the [nlp] section of a config.
NLP_SETTINGS = {
    "tokenizer": {"@tokenizers": "spacy_it_ctxtagger.Tokenizer.v1"},
    "after_creation": {"@callbacks": "spacy_it_ctxtagger.long_texts.v1"},
}


class ItalianTokenizer(Tokenizer):
    """Tells a closing quote from an accent, which needs more than one run of text."""

    def __init__(self, vocab: Vocab) -> None:
        super().__init__(
            vocab, {}, infix_finditer=TOKEN.finditer, max_cache_size=_CACHED_CHUNKS
        )
        use_quicker_getters(vocab)
        use_standard_spellings(vocab)

    def add_special_case(self, string: str, substrings: Any) -> None:
        super().add_special_case(string, substrings)
        note_special_norms(self.vocab, substrings)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.vocab,), self.to_bytes(exclude=["vocab"])

    def __setstate__(self, state: bytes) -> None:
        self.from_bytes(state, exclude=["vocab"])

    def __call__(self, text: str) -> Doc:
        doc = Tokenizer.__call__(self, text)
        if quotes := closing_quotes(text):
            tokens = split_off(TokenColumns.of_docs([doc], TOKEN_ATTRS), {0: quotes})
            split = Doc(self.vocab, words=tokens[ORTH].tolist(), spaces=tokens[SPACY].tolist())
            if self.rules:
                norms = {(token.idx, token.orth): token.norm_ for token in doc}
                for token in split:
                    token.norm_ = norms.get((token.idx, token.orth), token.norm_)
            return split
        return doc

    @property
    def pattern(self) -> re.Pattern[str] | None:
        """Its token pattern, as made or as saved, or `None` if it has other rules too."""
        added = self.prefix_search, self.suffix_search, self.token_match, self.url_match
        pattern = getattr(self.infix_finditer, "__self__", None)
        if self.rules or any(added) or not isinstance(pattern, re.Pattern):
            return None
        return pattern if is_token_pattern(pattern) else None


def create_tokenizer() -> Callable[[Language], Tokenizer]:
    """Registered as `spacy_it_ctxtagger.Tokenizer.v1`."""
    return _tokenizer_for


def _tokenizer_for(nlp: Language) -> Tokenizer:
    return ItalianTokenizer(nlp.vocab)


def create_length_limit() -> Callable[[Language], Language]:
    """Registered as `spacy_it_ctxtagger.long_texts.v1`. spaCy saves no `max_length`."""
    return _allow_long_texts


def _allow_long_texts(nlp: Language) -> Language:
    nlp.max_length = MAX_LENGTH
    return nlp


def blank() -> Language:
    """Make a pipeline that has only this tokenizer."""
    return spacy.blank("it", config={"nlp": NLP_SETTINGS})
