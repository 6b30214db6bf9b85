"""From tokens to tags: read the forms, decide, add lemmas, then place sentence starts."""

from collections.abc import Sequence

import numpy as np
from spacy.attrs import LEMMA, MORPH, ORTH, POS, SENT_START, SPACY, TAG
from thinc.api import Model

from ..compiled.arrays import Floats, Hashes, Ints
from ..errors import WeightsError
from ..italian.lemmas import Lemmatizer
from ..italian.lexicon import Lexicon
from .analyses import Analyses
from .columns import TokenColumns, feats_of
from .decoder import decoder_for, softmax
from .forms import TaggerForms, WordBatch
from .labels import CandidateSets, LabelSet, gold_label
from .sentences import place_starts

ATTRS = {"tag": TAG, "pos": POS, "morph": MORPH, "lemma": LEMMA, "sents": SENT_START}


class TagEngine:
    """Tags batches of tokens, remembering what it can for the next."""

    def __init__(
        self,
        model: Model,
        labels: LabelSet,
        lexicon: Lexicon,
        lemmatizer: Lemmatizer,
        *,
        attrs: Sequence[str],
        overwrite: bool,
        fast: bool,
    ) -> None:
        if "sents" in attrs and "sents" not in labels.attrs:
            raise WeightsError(
                "This tagger was trained without sentence boundaries. Take `sents` out "
                "of `attrs`, or train it on documents that have them."
            )
        self._labels, self._overwrite = labels, overwrite
        self._finds_starts = "sents" in attrs
        known = set(attrs).intersection(labels.attrs) - {"sents"}
        self._word_attrs = [attr for name, attr in ATTRS.items() if name in known]
        self._needs_bundles = LEMMA in self._word_attrs or MORPH in self._word_attrs
        self.inputs: Sequence[int] = [
            ORTH,
            *([SPACY, SENT_START] if self._finds_starts else []),
            *([] if overwrite else [TAG, POS, MORPH, LEMMA]),
        ]

        self._sets = sets = CandidateSets(len(labels.labels))
        self.decoder = decoder_for(model, sets, fast)
        self.forms = TaggerForms(
            self.decoder.features, lexicon, labels, sets, finds_starts=self._finds_starts
        )
        self._analyses = Analyses(labels, lemmatizer, self._word_attrs)
        # A word's decisions are its label, bundle and boundary, as far as they are needed.
        decisions = [0] if self._word_attrs else []
        if self._needs_bundles:
            decisions.append(0)
        if self._finds_starts:
            decisions.append(sets.number(labels.sentence_columns))
        self._decisions = np.array(decisions, np.int32)[:, None]

    def is_stale(self) -> bool:
        return self.forms.is_full() or self._analyses.is_full() or self.decoder.is_stale()

    def annotate(self, tokens: TokenColumns) -> dict[int, Hashes]:
        words = self.forms.read(tokens)

        choices = self._decisions.repeat(len(words.numbers), axis=1)
        if self._word_attrs:
            choices[0] = self._label_sets(words)
        if self._needs_bundles:
            choices[1] = self.forms["bundle_sets"].take(words.numbers)
        self.decoder.decide(words, choices)

        columns = {}
        if self._word_attrs:
            bundles = choices[1] if self._needs_bundles else choices[0]
            if self._needs_bundles and not self._overwrite:
                self._use_kept_bundles(words, bundles)
            columns = self._analyses.columns(words, choices[0], bundles)
        if not self._overwrite:
            for attr, column in columns.items():
                np.copyto(column, tokens[attr], where=tokens[attr] > 0)

        if self._finds_starts:
            starts = columns[SENT_START] = np.empty(tokens.bounds[-1], np.uint64)
            place_starts(words, choices[-1], self._labels.sentence_columns[1], starts)
        return columns

    def probabilities(self, tokens: TokenColumns) -> Floats:
        """Give each token's probability for each of the label set's `tags`."""
        words, labels, tags = self.forms.read(tokens), self._labels.labels, self._labels.tags
        logits = self.decoder.logits(words, self._label_sets(words), len(labels))
        one_hot = np.eye(len(tags), dtype=np.float32)
        tag_of_label = one_hot[[tags.index(tag or upos) for upos, tag in labels]]
        table = np.tile(one_hot[-1], (tokens.bounds[-1], 1))
        table[words.positions] = softmax(logits) @ tag_of_label
        return table

    def _label_sets(self, words: WordBatch) -> Ints:
        """Give each word its form's set, unless it has a POS or a tag to keep."""
        sets = self.forms["label_sets"].take(words.numbers)
        if not self._overwrite:
            pos, tags = (words.tokens[attr][words.positions] for attr in (POS, TAG))
            kept = np.flatnonzero(tags | pos)
            cases = np.stack([words.kinds.astype(np.uint64), pos, tags], axis=1)[kept]
            cases, inverse = np.unique(cases, axis=0, return_inverse=True)
            strings = words.tokens.vocab.strings
            numbers = [
                self._sets.number(self._labels.candidates(kind, gold_label(strings, *label)))
                for kind, *label in cases.tolist()
            ]
            sets[kept] = np.array(numbers, np.int32)[inverse.ravel()]
        return sets

    def _use_kept_bundles(self, words: WordBatch, bundles: Ints) -> None:
        """Let kept features steer the lemma."""
        morphs = words.tokens[MORPH][words.positions]
        strings = words.tokens.vocab.strings
        for morph in np.unique(morphs[morphs > 0]).tolist():
            if column := self._labels.bundle_columns.get(feats_of(strings[morph])):
                bundles[morphs == morph] = column
