"""The `ctx_tagger` component."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from spacy.attrs import LOWER, ORTH
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Optimizer

from ..compiled.arrays import Flags, Floats, Hashes
from ..engine.columns import TokenColumns
from ..engine.forms import WordBatch
from ..engine.labels import LabelSet
from ..engine.open_bundles import open_bundles
from ..engine.shortlists import extend_shortlists, start_shortlists
from ..engine.tag import ATTRS, TagEngine
from ..italian.lemmas import Lemmatizer
from ..italian.lexicon import open_lexicon
from ..italian.words import Word
from ..models.tagger import TaggerModel
from ..pretrained import shipped_lexicon
from .base import WindowPipe
from .docs import read_docs
from .loss import Decision
from .scorers import score_tagger
from .tagger_loss import tagger_decisions
from .word_tally import WordTally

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
        self._lexicon = shipped_lexicon()
        self._lemmatizer = Lemmatizer(self._lexicon, {})
        # The words seen in training; the lemmatizer learns their lemmas before its next use.
        self._tally = WordTally()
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
        del saved["shortlists"], saved["open_bundles"]
        return saved | {"labels": list(map(list, self.scheme.labels))}

    @property
    def _width(self) -> int:
        return self.scheme.width

    @property
    def lemmatizer(self) -> Lemmatizer:
        if self._has_new_lemmas:
            counts = self._tally.counts().items()
            self._lemmatizer.learn(Counter({w: n for w, n in counts if w.lemma.strip("_ ")}))
            self._has_new_lemmas = False
        return self._lemmatizer

    def probabilities(self, doc: Doc) -> Floats:
        """Give an array with a row for each token and a column for each of `labels`."""
        return self.token_probabilities(read_docs([doc], [ORTH]))

    def token_probabilities(self, tokens: TokenColumns) -> Floats:
        """Do as `probabilities`, for the tokens of many documents."""
        return self._run(lambda engine: engine.probabilities(tokens))

    def was_trained_on(self, doc: Doc) -> Flags:
        """Tell, for each token, whether the training data had its word in any case."""
        return _is_among(doc.to_array(LOWER).astype(np.uint32), self._seen)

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
            self._remember(*self._tally.add([example.reference for example in examples]))
        return losses

    def _decisions(self, examples: Sequence[Example], batch: WordBatch) -> list[Decision]:
        return tagger_decisions(self.scheme, examples, batch)

    def _remember(self, words: list[Word], lowers: Hashes) -> None:
        """Note what the tally has met for the first time."""
        marks = lowers.astype(np.uint32)
        if len(unseen := marks[~_is_among(marks, self._seen)]):
            self._seen = np.union1d(self._seen, unseen)
        extend_shortlists(self.scheme, words)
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
        self.scheme, self._lexicon = scheme, shipped_lexicon()
        self._lemmatizer, self._tally = Lemmatizer(self._lexicon, {}), WordTally()
        self._seen = self._seen[:0]
        if references:
            news = self._tally.add(references)
            counts = self._tally.counts()
            start_shortlists(scheme, counts, self._lexicon)
            scheme.open_bundles = open_bundles(scheme, counts, self._lexicon)
            self._remember(*news)
        return True

    def _add_strings(self) -> None:
        for tag in self.labels:
            self.vocab.strings.add(tag, allow_transient=False)
        for bundle in self.scheme.bundles:
            self.vocab.morphology.add(bundle)

    def _saved_labels(self) -> dict[str, Any]:
        return {
            "scheme": self.scheme.saved(),
            "lexicon": self._lexicon.data,
            "lemmas": self.lemmatizer.table,
            "seen": self._seen,
        }

    def _restore_labels(self, saved: dict[str, Any]) -> None:
        self.scheme = LabelSet(**saved["scheme"])
        self._lexicon = open_lexicon(saved["lexicon"])
        # Format 1's lexicon still decides the tags, but has too little for today's lemmas.
        for_lemmas = self._lexicon if self._lexicon.is_full else shipped_lexicon()
        self._lemmatizer = Lemmatizer(for_lemmas, saved["lemmas"])
        self._tally, self._has_new_lemmas = WordTally(), False
        self._seen = saved["seen"]

    def _settings(self) -> dict[str, Any]:
        return {"fast": self.fast, "attrs": tuple(self.attrs), "overwrite": self.overwrite}

    def _new_engine(self, **settings: Any) -> TagEngine:
        return TagEngine(self.model, self.scheme, self._lexicon, self.lemmatizer, **settings)


def _is_among(marks: Any, ordered: Any) -> Flags:
    return np.searchsorted(ordered, marks, "right") > np.searchsorted(ordered, marks)


def find_tagger(nlp: Language) -> CtxTagger | None:
    """Give a pipeline's `ctx_tagger`, whatever it is named, if it has one."""
    return next((pipe for _, pipe in nlp.pipeline if isinstance(pipe, CtxTagger)), None)
