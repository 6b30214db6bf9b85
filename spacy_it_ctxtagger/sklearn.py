"""A scikit-learn transformer from texts to their content words' lemmas."""

from collections.abc import Collection, Iterable
from functools import cache, lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import spacy
from spacy.attrs import LEMMA, ORTH, POS, TAG
from spacy.lang.it.stop_words import STOP_WORDS
from spacy.language import Language
from spacy.parts_of_speech import IDS as UPOS_IDS
from spacy.util import minibatch

from . import load
from .errors import import_extra
from .formats.inputs import InputText, batched
from .italian.fused import split_token
from .italian.words import Word
from .jobs.batch_tagger import CHARACTERS_PER_BATCH, BatchTagger

if TYPE_CHECKING:
    from sklearn import base
else:
    base = import_extra("sklearn.base", "sklearn")


@lru_cache(maxsize=2)
def _pipeline(model: str | None) -> Language:
    """Load once for each process; a grid search makes many copies of a transformer."""
    return spacy.load(model) if model else load(attrs=["tag", "pos", "lemma"])


class ContentLemmas(base.TransformerMixin, base.BaseEstimator):
    """Turns each text into its lemmas, in lower case and joined by spaces.

    It keeps the syntactic words whose UPOS is in `upos`, so `dammelo` gives `dare`.
    `stop_words` is a collection of lemmas to drop, or "italian" for spaCy's list.
    `model` is a trained pipeline's folder or name, in place of the shipped one.
    """

    def __init__(
        self,
        upos: Collection[str] = ("NOUN", "PROPN", "VERB", "ADJ", "ADV"),
        stop_words: Collection[str] | str | None = None,
        model: str | None = None,
        batch_size: int = 1000,
    ) -> None:
        self.upos = upos
        self.stop_words = stop_words
        self.model = model
        self.batch_size = batch_size

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = tags.input_tags.two_d_array = False
        tags.input_tags.string = True
        return tags

    def fit(self, X: Iterable[str], y: Any = None) -> "ContentLemmas":
        """Check the settings. There is nothing to learn."""
        self._settings()
        return self

    def transform(self, X: Iterable[str]) -> list[str]:
        """Give one string for each text."""
        if isinstance(X, str) or getattr(X, "ndim", 1) != 1:
            raise ValueError("Expected a list or one column of texts.")
        upos, stop_words = self._settings()
        nlp = _pipeline(self.model)

        @cache
        def lemmas_of(*hashes: int) -> str:
            form, lemma, pos, tag = (nlp.vocab.strings[value] for value in hashes)
            words = split_token(Word(form, lemma, pos, tag, ""))
            lemmas = (word.lemma.lower() for word in words if word.upos in upos)
            return " ".join(lemma for lemma in lemmas if lemma not in stop_words)

        tagger, attrs, results = BatchTagger(nlp), [ORTH, LEMMA, POS, TAG], []
        for texts in minibatch(map(_checked, X), self.batch_size):
            for input_texts in batched(map(InputText, texts), CHARACTERS_PER_BATCH):
                tokens = tagger(input_texts, attrs)
                lemmas = list(map(lemmas_of, *(tokens[attr].tolist() for attr in attrs)))
                by_text = (lemmas[start:end] for start, end in pairwise(tokens.bounds))
                results += [" ".join(filter(None, kept)) for kept in by_text]
        return results

    def _settings(self) -> tuple[set[str], set[str]]:
        upos = {self.upos} if isinstance(self.upos, str) else set(self.upos)
        if unknown := upos - UPOS_IDS.keys():
            raise ValueError(f"Not UPOS values: {', '.join(sorted(unknown))}.")
        if not isinstance(self.stop_words, str):
            words = () if self.stop_words is None else self.stop_words
            return upos, {word.lower() for word in words}
        if self.stop_words != "italian":
            raise ValueError('`stop_words` must be "italian", a list of words or None.')
        return upos, STOP_WORDS


def _checked(text: Any) -> str:
    if not isinstance(text, str):
        raise ValueError(f"Expected a text, not {text!r}. Fill in or drop missing values.")
    return str(text)
