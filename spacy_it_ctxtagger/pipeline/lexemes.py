"""Quicker ways to the values of spaCy's lexical attributes, on which new words spend most."""

from collections.abc import Callable
from operator import itemgetter
from typing import Any

from spacy.lang import lex_attrs
from spacy.vocab import Vocab

_LONG_WORD = 100


def _shape(text: str) -> str:
    if text.isascii() and text.isalpha() and len(text) < _LONG_WORD:
        if text.islower():
            return "xxxx"[: len(text)]
        if text.istitle():
            return "Xxxxx"[: len(text)]
    return str(lex_attrs.word_shape(text))


def _like_url(text: str) -> bool:
    return not text.isalpha() and lex_attrs.like_url(text)


def _like_email(text: str) -> bool:
    return "@" in text and lex_attrs.like_email(text)


def _like_num(text: str) -> bool:
    return not text.isalpha() and lex_attrs.like_num(text)


def _is_punct(text: str) -> bool:
    return not text.isalpha() and lex_attrs.is_punct(text)


def _is_currency(text: str) -> bool:
    return not text.isalpha() and lex_attrs.is_currency(text)


_QUICKER: dict[Any, Callable[[str], Any]] = {
    lex_attrs.lower: str.lower,
    lex_attrs.prefix: itemgetter(0),
    lex_attrs.suffix: itemgetter(slice(-3, None)),
    lex_attrs.is_alpha: str.isalpha,
    lex_attrs.is_ascii: str.isascii,
    lex_attrs.is_digit: str.isdigit,
    lex_attrs.is_lower: str.islower,
    lex_attrs.is_space: str.isspace,
    lex_attrs.is_title: str.istitle,
    lex_attrs.is_upper: str.isupper,
    lex_attrs.word_shape: _shape,
    lex_attrs.like_url: _like_url,
    lex_attrs.like_email: _like_email,
    lex_attrs.like_num: _like_num,
    lex_attrs.is_punct: _is_punct,
    lex_attrs.is_currency: _is_currency,
}


def use_quicker_getters(vocab: Vocab) -> None:
    """Replace spaCy's own getters, and leave any that a language or a user has set."""
    getters = vocab.lex_attr_getters
    vocab.lex_attr_getters = {attr: _QUICKER.get(get, get) for attr, get in getters.items()}
