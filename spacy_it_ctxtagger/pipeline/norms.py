"""Make a vocabulary's `norm_` the standard spelling, and `is_stop` agree with it."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache, lru_cache, partial
from typing import TYPE_CHECKING, Any

from spacy.attrs import IS_STOP, NORM, ORTH, intify_attrs
from spacy.vocab import Vocab

from ..italian.spelling import APOSTROPHES, LONGEST_WORD, key_of, spelling_of
from ..italian.variants import TRUNCATED

if TYPE_CHECKING:
    from ..italian.lexicon import Lexicon

# In `vocab.cfg`: the hashes of each special case's token that has a NORM, and of that NORM.
SPECIAL_NORMS = "ctxtagger_special_norms"


def use_standard_spellings(vocab: Vocab) -> None:
    getters = vocab.lex_attr_getters
    if vocab.lang == "it" and getattr(getters[NORM], "func", None) is not _norm:
        vocab.lex_attr_getters = getters | {
            NORM: partial(_norm, getters[NORM]),
            IS_STOP: partial(_is_stop, getters[IS_STOP]),
        }


def note_special_norms(vocab: Vocab, tokens: Iterable[Mapping[Any, Any]]) -> None:
    """Let the components read a special case's tokens as their NORMs."""
    for attrs in map(intify_attrs, tokens):
        if NORM in attrs:
            pair = [
                vocab.strings.add(attrs[attr], allow_transient=False) for attr in (ORTH, NORM)
            ]
            vocab.cfg.setdefault(SPECIAL_NORMS, set()).add(tuple(pair))


def _norm(default: Callable[[str], str], text: str) -> str:
    return _standard(text) or default(text)


def _is_stop(default: Callable[[str], bool], text: str) -> bool:
    standard = _standard(text)
    if standard is None or (standard == text.lower() and text.isalpha()):
        return default(text)
    # spaCy's list has some elided words only without their apostrophe.
    return default(text) or default(standard) or default(standard.removesuffix("'"))


@lru_cache(maxsize=1)
def _standard(text: str) -> str | None:
    """Give a word's standard spelling; None for a token that is no word."""
    if text.isascii() and text.isalpha():
        typed = text.lower()
        # `CN` and `TT` are initials.
        key = typed if len(text) == 2 and text.isupper() else _lexicon().standard_key(typed)
        return typed if key is typed else _lexicon().printed(key)
    if not text[:1].isalpha() or len(text) > LONGEST_WORD:
        return None
    spelling = spelling_of(text)
    key = _lexicon().standard_key(key_of(spelling))
    if text[-1] in APOSTROPHES and key in (*TRUNCATED, "dà", "dì"):
        return text[:-1].lower() + "'"
    # A key has only grave accents, which is wrong for `José`.
    return _lexicon().printed(key) if _lexicon()[key].is_listed else spelling.lower()


@cache
def _lexicon() -> "Lexicon":
    """Import it late: spaCy imports this module for a pipeline in any language."""
    from ..pretrained import shipped_lexicon

    return shipped_lexicon()
