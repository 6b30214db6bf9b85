"""From a model's decisions to the attributes of tokens."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.attrs import LEMMA, MORPH, ORTH, POS, SENT_START, TAG
from spacy.vocab import Vocab

from ..compiled.arrays import Floats, Hashes, Ints, appended
from ..compiled.jit import jit
from ..errors import WeightsError
from ..italian.kinds import SYMBOL
from ..italian.lemmas import Lemmatizer
from ..italian.tagset import SPACE_TAG
from ..models.tagger import TaggerModel
from ..pipeline.base import MAX_FORMS, Caches
from ..pipeline.gold import softmax
from .analyses import Analyses
from .annotations import Annotations
from .columns import TokenColumns, feats_of
from .decoder import FOLLOW, CandidateSets
from .forms import WordBatch
from .labels import LabelSet, gold_label
from .sentences import place_starts

ATTRS = {"tag": TAG, "pos": POS, "morph": MORPH, "lemma": LEMMA, "sents": SENT_START}
_NO_FEATURES = np.zeros(1, np.int32)


class Annotator(Caches):
    """Annotates batches of documents, remembering what it can for the next."""

    def __init__(
        self, model: TaggerModel, fast: bool, scheme: LabelSet, lemmatizer: Lemmatizer
    ) -> None:
        menus = CandidateSets(scheme.label_bundles)
        self._kind_menus = [menus.number(scheme.candidates(kind)) for kind in range(SYMBOL + 1)]
        self._common_menus = {
            spelling: menus.number(labels)
            for spelling, labels in scheme.shortlists.items()
            if labels
        }
        self._sentence_menu = menus.number(scheme.sentence_columns)
        super().__init__(model, fast, menus)
        self._scheme, self._lemmatizer = scheme, lemmatizer
        self._form_menus = np.zeros(0, np.int32)
        self._vocab: Vocab | None = None
        self._attrs: Sequence[str] = ()

    def is_stale(self) -> bool:
        is_full = self._vocab is not None and len(self._analyses) > 2 * MAX_FORMS
        return is_full or super().is_stale()

    def annotate(
        self, tokens: TokenColumns, attrs: Sequence[str], overwrite: bool
    ) -> Annotations:
        if attrs != self._attrs:
            self._use_attrs(attrs)
        if tokens.vocab is not self._vocab:
            self._use_vocab(tokens.vocab)
        batch = self._read(tokens)
        # The rows are labels, bundles and boundaries, as far as they are needed.
        choices = self._first_menus.repeat(len(batch.kinds), axis=1)
        if self._needs_labels:
            choices[0] = self._label_menus(batch, overwrite)
        self.reader.decide(batch, choices)

        analyses, positions, labels = self._analyses, batch.positions, choices[0]
        if self._needs_bundles:
            if not overwrite:
                self._use_kept_bundles(batch, choices[1])
            found = analyses.look_up(batch, choices, with_lemmas=LEMMA in self._written)
        values = np.empty((len(self._written), tokens.bounds[-1]), np.uint64)
        for row, attr in enumerate(self._written):
            if attr == SENT_START:
                start_column = self._scheme.sentence_columns[1]
                place_starts(batch, self.index, choices[-1], start_column, values[row])
            elif attr == LEMMA:
                _spread(analyses.lemmas, found, positions, tokens[ORTH], values[row])
            else:
                names, of_space = self._names[attr]
                _spread(names, labels, positions, of_space, values[row])
        morphs = None
        if self._writes_morphs:
            numbers = np.empty(tokens.bounds[-1], np.int32)
            _spread(analyses.morphs, found, positions, _NO_FEATURES, numbers)
            morphs = analyses.morph_table, numbers
        annotations = Annotations(tokens.bounds, self._written, values, morphs)
        if not overwrite:
            _keep(annotations, tokens)
        return annotations

    def probabilities(self, tokens: TokenColumns, overwrite: bool) -> tuple[WordBatch, Floats]:
        """Give each word's probability for each label."""
        batch = self._read(tokens)
        menus = self._label_menus(batch, overwrite)
        return batch, softmax(self.reader.logits(batch, menus, len(self._scheme.labels)))

    def _read(self, tokens: TokenColumns) -> WordBatch:
        known, batch = len(self.index), self.index.read(tokens)
        if batch.new.kinds:
            # White space has a negative kind, and its menu is never used.
            by_kind = map(self._kind_menus.__getitem__, batch.new.kinds)
            menus = list(map(self._common_menus.get, batch.new.spellings, by_kind))
            self._form_menus = appended(self._form_menus, known, menus)
        return batch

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
        labels = [*self._scheme.labels, ("SPACE", SPACE_TAG)]
        # For POS and TAG: each label's value, and that of white space.
        self._names: dict[int, list[Hashes]] = {}
        for attr, names in zip((POS, TAG), zip(*labels, strict=True), strict=True):
            hashes = [vocab.strings.add(name, allow_transient=False) for name in names]
            self._names[attr] = np.split(np.array(hashes, np.uint64), [-1])
        self._analyses = Analyses(self._scheme, self._lemmatizer, self.index, vocab)
        self._vocab = vocab

    def _label_menus(self, batch: WordBatch, overwrite: bool) -> Ints:
        menus = self._form_menus.take(batch.numbers)
        if not overwrite:
            pos, tags = (batch.tokens[attr][batch.positions] for attr in (POS, TAG))
            words = np.flatnonzero(tags | pos)
            cases = np.stack([batch.kinds.astype(np.uint64), pos, tags], axis=1)[words]
            cases, inverse = np.unique(cases, axis=0, return_inverse=True)
            strings = batch.tokens.vocab.strings
            numbers = [
                self.menus.number(self._scheme.candidates(kind, gold_label(strings, *label)))
                for kind, *label in cases.tolist()
            ]
            menus[words] = np.array(numbers, np.int32)[inverse.ravel()]
        return menus

    def _use_kept_bundles(self, batch: WordBatch, bundles: Ints) -> None:
        """Let kept features steer the lemma."""
        morphs = batch.tokens[MORPH][batch.positions]
        strings = batch.tokens.vocab.strings
        for morph in np.unique(morphs[morphs > 0]).tolist():
            if column := self._scheme.bundle_columns.get(feats_of(strings[morph])):
                bundles[morphs == morph] = column


@jit
def _spread(table: Any, picks: Ints, positions: Ints, of_spaces: Any, of_tokens: Any) -> None:
    """Give each word its pick from `table`. `of_spaces` has one value, or one a token."""
    for position in range(len(of_tokens)):
        of_tokens[position] = of_spaces[min(position, len(of_spaces) - 1)]
    for word in range(len(positions)):
        of_tokens[positions[word]] = table[picks[word]]


def _keep(annotations: Annotations, tokens: TokenColumns) -> None:
    """Put back the values that were set before."""
    for attr, new in zip(annotations.attrs, annotations.values, strict=True):
        np.copyto(new, tokens[attr], where=tokens[attr] > 0)
    if annotations.morphs:
        table, new = annotations.morphs
        is_set = tokens[MORPH] > 0
        old, inverse = np.unique(tokens[MORPH][is_set], return_inverse=True)
        numbers = [table[feats_of(tokens.vocab.strings[morph])] for morph in old.tolist()]
        new[is_set] = np.array(numbers, np.int32)[inverse]
