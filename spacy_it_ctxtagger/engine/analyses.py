"""The tag, POS, features and lemma of a form under a label and a bundle, worked out once."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.attrs import LEMMA, MORPH, ORTH, POS, TAG
from spacy.vocab import Vocab

from ..compiled.arrays import Flags, Hashes, Ints
from ..compiled.jit import jit
from ..compiled.memo import Memo
from ..italian.lemmas import Lemmatizer
from ..italian.stato import STATO, STATO_REACH, lemma_of_stato
from ..italian.tagset import FUSED_TAGS, SPACE_TAG
from .forms import MAX_FORMS, WordBatch
from .labels import LabelSet
from .strings import Strings

_ATTRS = (TAG, POS, MORPH, LEMMA)


class Analyses:
    """Takes batches that all come from one `TaggerForms`, and gives `attrs` for them."""

    def __init__(self, labels: LabelSet, lemmatizer: Lemmatizer, attrs: Sequence[int]) -> None:
        self._labels, self._lemmatizer = labels.labels, lemmatizer
        self._bundles = [""] * labels.first_bundle + labels.bundles
        self._rows = {attr: _ATTRS.index(attr) for attr in attrs}
        # Lemmas depend on the form, and so do a fused token's features.
        self._needs_form = np.array(
            [
                LEMMA in attrs or (MORPH in attrs and tag in FUSED_TAGS)
                for _, tag in self._labels
            ]
        )
        self._vocab: Vocab | None = None

    def is_full(self) -> bool:
        return self._vocab is not None and self._memo.count > 2 * MAX_FORMS

    def columns(self, words: WordBatch, labels: Ints, bundles: Ints) -> dict[int, Hashes]:
        """Give the values of all tokens, from each word's output columns.

        A label's column in the place of a bundle's stands for no features.
        """
        if words.tokens.vocab is not self._vocab:
            self._start(words.tokens.vocab)
        keys = _make_keys(words.numbers, labels, bundles, self._needs_form)
        numbers = self._memo.number(
            keys, lambda new: self._analyse(words, labels, bundles, new)
        )
        orths = words.tokens[ORTH]
        values = _spread(self._memo["values"], numbers, words.positions, self._of_space, orths)
        if self._has_stato and LEMMA in self._rows:
            for word in self._memo["is_stato"].take(numbers).nonzero()[0].tolist():
                lemma = self._lemma_of_stato(words, labels, word)
                values[self._rows[LEMMA], words.positions[word]] = self._strings.add(lemma)
        self._strings.restore(values.ravel())
        return {attr: values[row] for attr, row in self._rows.items()}

    def _lemma_of_stato(self, words: WordBatch, labels: Ints, word: int) -> str:
        near = np.arange(max(word - STATO_REACH, 0), min(word + STATO_REACH + 1, len(labels)))
        near = near[words.passages[near] == words.passages[word]]
        keys = words.forms["keys"][words.numbers[near]]
        upos = [self._labels[label][0] for label in labels[near]]
        return lemma_of_stato(list(keys), upos, word - near[0])

    def _start(self, vocab: Vocab) -> None:
        self._vocab, self._strings = vocab, Strings(vocab)
        self._memo = Memo(values=(np.uint64, len(_ATTRS)), is_stato=np.bool_)
        self._has_stato = False
        add = self._strings.add
        self._of_label = np.array(
            [(add(tag), add(upos)) for upos, tag in self._labels], np.uint64
        )
        self._of_space = np.array(
            [add(SPACE_TAG), add("SPACE"), self._strings.morph("")], np.uint64
        )

    def _analyse(self, words: WordBatch, labels: Ints, bundles: Ints, new: Ints) -> Any:
        orths = words.tokens[ORTH].take(words.positions.take(new))
        texts, numbers, labels = (
            words.tokens.texts(orths),
            words.numbers.take(new),
            labels.take(new),
        )
        keys, entries = (
            words.forms[name].take(numbers).tolist() for name in ("keys", "entries")
        )
        if words.forms.lexicon is not self._lemmatizer.lexicon:
            keys, found = self._lemmatizer.lexicon.standardise(keys)
            entries = found.tolist()
        completed = map(
            self._lemmatizer.complete,
            texts,
            words.forms["spellings"].take(numbers).tolist(),
            keys,
            entries,
            map(self._labels.__getitem__, labels.tolist()),
            map(self._bundles.__getitem__, bundles.take(new).tolist()),
        )
        add, morph = self._strings.add, self._strings.morph
        morphs, lemmas = [], orths.tolist()
        for place, (lemma, feats) in enumerate(completed):
            morphs.append(morph(feats))
            if lemma != texts[place]:
                lemmas[place] = add(lemma)
        values = np.empty((len(new), len(_ATTRS)), np.uint64)
        values[:, :2], values[:, 2], values[:, 3] = (
            self._of_label.take(labels, 0),
            morphs,
            lemmas,
        )
        return {
            "values": values,
            "is_stato": self._find_stato(words, keys, labels, bundles.take(new)),
        }

    def _find_stato(
        self, words: WordBatch, keys: list[str], labels: Ints, bundles: Ints
    ) -> Flags:
        """Mark the participles whose lemma is left to their neighbours, except in format 1."""
        marks = np.zeros(len(keys), np.bool_)
        if words.forms.lexicon.is_full and not STATO.isdisjoint(keys):
            for place in (place for place, key in enumerate(keys) if key in STATO):
                is_main_verb = self._labels[labels[place]][0] == "VERB"
                marks[place] = is_main_verb and "Part" in self._bundles[bundles[place]]
            self._has_stato |= bool(marks.any())
        return marks


@jit
def _make_keys(numbers: Ints, labels: Ints, bundles: Ints, needs_form: Flags) -> Hashes:
    keys = np.empty(len(numbers), np.uint64)
    for word in range(len(keys)):
        label, bundle = np.int64(labels[word]), np.int64(bundles[word])
        form = np.int64(numbers[word]) + 1 if needs_form[label] else 0
        keys[word] = form << 32 | label << 16 | bundle
    return keys


@jit
def _spread(
    table: Hashes, numbers: Ints, positions: Ints, of_space: Hashes, orths: Hashes
) -> Hashes:
    """Give each word its row of `table`. White space is its own lemma."""
    values = np.empty((len(_ATTRS), len(orths)), np.uint64)
    for row in range(len(_ATTRS)):
        for position in range(len(orths)):
            values[row, position] = of_space[row] if row < len(of_space) else orths[position]
    for word in range(len(positions)):
        for row in range(len(_ATTRS)):
            values[row, positions[word]] = table[numbers[word], row]
    return values
