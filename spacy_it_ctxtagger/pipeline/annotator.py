"""From a model's decisions to the attributes of tokens."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from spacy.attrs import LEMMA, MORPH, POS, SENT_START, TAG
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..errors import WeightsError
from ..italian.kinds import SYMBOL
from ..italian.lemmas import Lemmatizer
from ..italian.tagset import SPACE_TAG
from ..models.arrays import Floats, Hashes, Ints
from ..models.batch import Batch, read_attrs
from ..models.scores import FOLLOW, Menus
from ..models.tagger import TaggerModel
from .analyses import Analyses
from .annotations import Annotations
from .base import MAX_FORMS, Caches
from .gold import softmax
from .scheme import Scheme, feats_of, gold_label
from .sentences import place_starts

ATTRS = {"tag": TAG, "pos": POS, "morph": MORPH, "lemma": LEMMA, "sents": SENT_START}
_KEPT = [TAG, POS, MORPH, LEMMA]


class Annotator(Caches):
    """Annotates batches of documents, remembering what it can for the next."""

    def __init__(
        self, model: TaggerModel, fast: bool, scheme: Scheme, lemmatizer: Lemmatizer
    ) -> None:
        super().__init__(model, fast, Menus(scheme.label_bundles))
        self._scheme, self._lemmatizer = scheme, lemmatizer
        number = self.menus.number
        self._kind_menus = np.array(
            [number(scheme.candidates(kind)) for kind in range(SYMBOL + 1)], np.int32
        )
        self._sentence_menu = number(scheme.sentence_columns)
        self._vocab: Vocab | None = None
        self._attrs: Sequence[str] = ()

    def is_stale(self) -> bool:
        is_full = self._vocab is not None and len(self._analyses) > 2 * MAX_FORMS
        return is_full or super().is_stale()

    def annotate(
        self, docs: Sequence[Doc], attrs: Sequence[str], overwrite: bool
    ) -> Annotations:
        if attrs != self._attrs:
            self._use_attrs(attrs)
        if docs[0].vocab is not self._vocab:
            self._use_vocab(docs[0].vocab)
        batch = self.index.read(docs)
        kept = None if overwrite else read_attrs(docs, _KEPT)
        # The rows are labels, bundles and boundaries, as far as they are needed.
        choices = self._first_menus.repeat(len(batch.kinds), axis=1)
        if self._needs_labels:
            choices[0] = self._label_menus(batch, kept)
        self.reader.decide(batch, choices)

        analyses = self._analyses
        if self._needs_bundles:
            if kept is not None:
                self._use_kept_bundles(batch, kept, choices[1])
            found = analyses.look_up(batch, choices, with_lemmas=LEMMA in self._written)
        values = np.empty((len(self._written), len(batch.orths)), np.uint64)
        for row, attr in enumerate(self._written):
            if attr == SENT_START:
                place_starts(batch, choices[-1], self._scheme.sentence_columns[1], values[row])
            elif attr == LEMMA:
                values[row] = _with_spaces(batch, analyses.lemmas.take(found), batch.orths)
            else:
                names = self._names[attr]
                values[row] = _with_spaces(batch, names.take(choices[0]), names[-1:])
        morphs = None
        if self._writes_morphs:
            morphs = _with_spaces(
                batch, analyses.morphs.take(found), analyses.no_features
            ).tolist()
        annotations = Annotations(batch.bounds, self._written, values.T, morphs)
        if kept is not None:
            _keep(annotations, kept, docs)
        return annotations

    def probabilities(self, doc: Doc, overwrite: bool) -> tuple[Batch, Floats]:
        """Give each word's probability for each label."""
        batch = self.index.read([doc])
        menus = self._label_menus(batch, None if overwrite else read_attrs([doc], _KEPT))
        return batch, softmax(self.reader.logits(batch, menus, len(self._scheme.labels)))

    def _use_attrs(self, attrs: Sequence[str]) -> None:
        if "sents" in attrs and "sents" not in self._scheme.attrs:
            raise WeightsError(
                "This tagger was trained without sentence boundaries. Take `sents` out "
                "of `attrs`, or train it on documents that have them."
            )
        wanted = [ATTRS[name] for name in ATTRS if name in attrs and name in self._scheme.attrs]
        self._written = [attr for attr in wanted if attr != MORPH]
        self._writes_morphs = MORPH in wanted
        self._needs_labels = wanted != [SENT_START]
        self._needs_bundles = LEMMA in wanted or MORPH in wanted
        menus = [0] * self._needs_labels + [FOLLOW] * self._needs_bundles
        menus += [self._sentence_menu] * (SENT_START in wanted)
        self._first_menus = np.array(menus, np.int32)[:, None]
        self._attrs = tuple(attrs)

    def _use_vocab(self, vocab: Vocab) -> None:
        # By label; the last is for white space.
        labels = [*self._scheme.labels, ("SPACE", SPACE_TAG)]
        self._names = {
            attr: np.array(
                [vocab.strings.add(name, allow_transient=False) for name in names], np.uint64
            )
            for attr, names in zip((POS, TAG), zip(*labels, strict=True), strict=True)
        }
        self._analyses = Analyses(self._scheme, self._lemmatizer, vocab)
        self._vocab = vocab

    def _label_menus(self, batch: Batch, kept: Hashes | None) -> Ints:
        menus = self._kind_menus.take(batch.kinds)
        if kept is not None:
            tags, pos = kept[batch.positions, :2].T
            words = np.flatnonzero(tags | pos)
            cases = np.stack([batch.kinds.astype(np.uint64), pos, tags], axis=1)[words]
            cases, inverse = np.unique(cases, axis=0, return_inverse=True)
            strings = batch.docs[0].vocab.strings
            numbers = [
                self.menus.number(self._scheme.candidates(kind, gold_label(strings, *label)))
                for kind, *label in cases.tolist()
            ]
            menus[words] = np.array(numbers, np.int32)[inverse.ravel()]
        return menus

    def _use_kept_bundles(self, batch: Batch, kept: Hashes, bundles: Ints) -> None:
        """Let kept features steer the lemma."""
        morphs = kept[batch.positions, _KEPT.index(MORPH)]
        strings = batch.docs[0].vocab.strings
        for morph in np.unique(morphs[morphs > 0]).tolist():
            if column := self._scheme.bundle_columns.get(feats_of(strings, morph)):
                bundles[morphs == morph] = column


def _with_spaces(batch: Batch, of_words: Any, of_spaces: Any) -> Any:
    """Give a value for each token. `of_spaces` has one in all, or one for each token."""
    if len(of_words) == len(batch.orths):
        return of_words
    of_tokens = np.empty(len(batch.orths), of_words.dtype)
    of_tokens[:] = of_spaces
    of_tokens[batch.positions] = of_words
    return of_tokens


def _keep(annotations: Annotations, kept: Hashes, docs: Sequence[Doc]) -> None:
    """Put back the values that were set before."""
    for attr, old in zip(_KEPT, kept.T, strict=True):
        if attr in annotations.attrs:
            new = annotations.values[:, annotations.attrs.index(attr)]
            np.copyto(new, old, where=old > 0)
        elif attr == MORPH and annotations.morphs and old.any():
            for position, token in enumerate(chain.from_iterable(docs)):
                if old[position]:
                    annotations.morphs[position] = token.morph
