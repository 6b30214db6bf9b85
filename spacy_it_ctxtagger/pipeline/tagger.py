"""The `ctx_tagger` component."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from spacy.attrs import LOWER
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Optimizer

from ..compiled.arrays import Flags, Floats
from ..engine.columns import TokenColumns, read_attrs
from ..engine.labels import LabelSet, count_words
from ..engine.shortlists import extend_shortlists, start_shortlists
from ..engine.tag import ATTRS, TagEngine
from ..italian.lemmas import Lemmatizer
from ..italian.lexicon import open_lexicon
from ..italian.words import Word
from ..models.tagger import TaggerModel
from ..pretrained import shipped_lexicon
from .base import WindowPipe
from .scorers import score_tagger
from .tagger_loss import tagger_loss

DEFAULT_ATTRS = ("tag", "pos", "morph", "lemma")


class CtxTagger(WindowPipe):
    """Sets each token's tag, UPOS, features and lemma, and sentence starts."""

    def __init__(
        self,
        vocab: Vocab,
        model: TaggerModel,
        name: str = "ctx_tagger",
        *,
        attrs: Sequence[str] = DEFAULT_ATTRS,
        overwrite: bool = True,
        scorer: Any = score_tagger,
    ) -> None:
        if not attrs or not set(attrs) <= set(ATTRS):
            raise ValueError(
                f"`attrs` must list one or more of {', '.join(ATTRS)}; it is {attrs!r}."
            )
        super().__init__(vocab, model, name, scorer)
        self.attrs = tuple(attrs)
        self.overwrite = overwrite
        self.scheme = LabelSet()
        self._lemmatizer = Lemmatizer(shipped_lexicon(), {})
        # Gold lemmas seen in training; the lemmatizer learns them before its next use.
        self._lemma_counts: Counter[Word] = Counter()
        self._has_new_lemmas = False
        self._seen = np.zeros(0, np.uint32)

    @property
    def labels(self) -> tuple[str, ...]:
        """The tags, in the order of the columns of `probabilities`."""
        return self.scheme.tags

    @property
    def label_data(self) -> dict[str, Any]:
        """The labels and bundles, as JSON: what `initialize` takes as `labels`."""
        saved = self.scheme.saved()
        del saved["shortlists"]
        return saved | {"labels": list(map(list, self.scheme.labels))}

    @property
    def _width(self) -> int:
        return self.scheme.width

    @property
    def lemmatizer(self) -> Lemmatizer:
        if self._has_new_lemmas:
            self._lemmatizer.learn(self._lemma_counts)
            self._has_new_lemmas = False
        return self._lemmatizer

    def probabilities(self, doc: Doc) -> Floats:
        """Give an array with a row for each token and a column for each of `labels`."""
        return self.token_probabilities(TokenColumns.of_docs([doc]))

    def token_probabilities(self, tokens: TokenColumns) -> Floats:
        """Do as `probabilities`, for the tokens of many documents."""
        return self._run(lambda engine: engine.probabilities(tokens))

    def was_trained_on(self, doc: Doc) -> Flags:
        """Tell, for each token, whether the training data had its word in any case."""
        return _is_among(_word_marks([doc]), self._seen)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        attrs = [attr for attr in self.attrs if attr in self.scheme.attrs]
        return dict(self.scorer(examples, **kwargs, attrs=attrs)) if self.scorer else {}

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        examples = list(examples)
        losses = super().update(examples, drop=drop, sgd=sgd, losses=losses)
        if examples:
            references = [example.reference for example in examples]
            self._remember(references, count_words(references))
        return losses

    def get_loss(
        self, examples: Iterable[Example], scores: list[Floats]
    ) -> tuple[float, list[Floats]]:
        loss = tagger_loss(self.scheme, list(examples), scores)
        return loss.total, loss.gradients

    def _remember(self, references: list[Doc], counts: Counter[Word]) -> None:
        """Note the words of gold documents, with their labels and lemmas."""
        marks = _word_marks(references)
        if len(unseen := marks[~_is_among(marks, self._seen)]):
            self._seen = np.union1d(self._seen, unseen)
        extend_shortlists(self.scheme, counts)
        if with_lemmas := {w: count for w, count in counts.items() if w.lemma.strip("_ ")}:
            self._lemma_counts.update(with_lemmas)
            self._has_new_lemmas = True

    def _learn_labels(self, references: list[Doc], label_data: Any) -> bool:
        try:
            scheme = LabelSet(**label_data) if label_data else LabelSet.of_corpus(references)
        except TypeError:
            raise ValueError(
                f"The `labels` of '{self.name}' must be a tagger's `label_data`, "
                "as `spacy init labels` writes it."
            ) from None
        if not scheme.labels:
            return False
        self.scheme = scheme
        self._lemmatizer, self._lemma_counts = (Lemmatizer(shipped_lexicon(), {}), Counter())
        self._seen = self._seen[:0]
        counts = count_words(references)
        start_shortlists(scheme, counts, shipped_lexicon())
        self._remember(references, counts)
        return True

    def _add_strings(self) -> None:
        for tag in self.labels:
            self.vocab.strings.add(tag, allow_transient=False)
        for bundle in self.scheme.bundles:
            self.vocab.morphology.add(bundle)

    def _saved_labels(self) -> dict[str, Any]:
        return {
            "scheme": self.scheme.saved(),
            "lexicon": self.lemmatizer.lexicon.data,
            "lemmas": self.lemmatizer.table,
            "seen": self._seen,
        }

    def _restore_labels(self, saved: dict[str, Any]) -> None:
        self.scheme = LabelSet(**saved["scheme"])
        self._lemmatizer = Lemmatizer(open_lexicon(saved["lexicon"]), saved["lemmas"])
        self._lemma_counts, self._has_new_lemmas = Counter(), False
        self._seen = saved["seen"]

    def _settings(self) -> dict[str, Any]:
        return {"fast": self.fast, "attrs": tuple(self.attrs), "overwrite": self.overwrite}

    def _new_engine(self, **settings: Any) -> TagEngine:
        return TagEngine(self.model, self.scheme, self.lemmatizer, **settings)


def _word_marks(docs: Sequence[Doc]) -> Any:
    return read_attrs(docs, [LOWER]).astype(np.uint32)


def _is_among(marks: Any, ordered: Any) -> Flags:
    return np.searchsorted(ordered, marks, "right") > np.searchsorted(ordered, marks)


def find_tagger(nlp: Language) -> CtxTagger | None:
    """Give a pipeline's `ctx_tagger`, whatever it is named, if it has one."""
    return next((pipe for _, pipe in nlp.pipeline if isinstance(pipe, CtxTagger)), None)
