"""A scikit-learn transformer from texts to their content words' lemmas."""

from collections.abc import Collection, Iterable
from functools import lru_cache
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np
import spacy
from numpy.typing import NDArray
from spacy.language import Language
from spacy.util import minibatch

from . import load
from .errors import import_extra
from .formats.inputs import batched
from .formats.texts import InputText
from .formats.word_filter import WordFilter
from .formats.writers.base import WriteOptions
from .formats.writers.lemmas import FIELD, LemmasWriter
from .jobs.batch_tagger import CHARACTERS_PER_BATCH, BatchTagger

if TYPE_CHECKING:
    from sklearn import base
else:
    base = import_extra("sklearn.base", "sklearn")


@lru_cache(maxsize=2)
def _pipeline(model: str | None) -> Language:
    """Load once for each process; a grid search makes many copies of a transformer."""
    return spacy.load(model) if model else load(attrs=["tag", "pos", "lemma"])


class ContentLemmas(base.TransformerMixin, base.BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """Turns each text into its lemmas, in lower case and joined by spaces.

    It keeps the syntactic words whose UPOS is in `upos`, so `dammelo` gives `dare`.
    `stop_words` is a collection of lemmas to drop, or "italian" for spaCy's list without
    its negations and verdicts.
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
        self._word_filter()
        return self

    def set_output(self, *, transform: str | None = None) -> "ContentLemmas":
        """Change nothing: given a data frame, a vectorizer would read its column's name."""
        return self

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[Any]:
        """Name the one column of texts."""
        return np.array([FIELD], object)

    def transform(self, X: Iterable[str]) -> list[str]:
        """Give one string for each text."""
        if isinstance(X, str) or getattr(X, "ndim", 1) != 1:
            raise ValueError("Expected a list or one column of texts.")
        options, nlp = WriteOptions(word_filter=self._word_filter()), _pipeline(self.model)
        tagger, writer, results = BatchTagger(nlp), LemmasWriter(nlp, options), []
        for texts in minibatch(map(_checked, X), int(self.batch_size)):
            for input_texts in batched(map(InputText, texts), CHARACTERS_PER_BATCH):
                results += writer.lemmas(tagger(input_texts, writer.attrs))
        return results

    def _word_filter(self) -> WordFilter:
        """Check the settings, and make what chooses the words."""
        size: Any = self.batch_size
        if not isinstance(size, Integral) or int(size) < 1:
            raise ValueError(f"`batch_size` must be a whole number above 0, not {size!r}.")
        return WordFilter(self.upos, self.stop_words, lower=True)


def _checked(text: Any) -> str:
    if not isinstance(text, str):
        raise ValueError(f"Expected a text, not {text!r}. Fill in or drop missing values.")
    return str(text)
