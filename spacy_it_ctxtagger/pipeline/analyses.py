"""A cache of the lemma and features of each form under each label and bundle."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import MorphAnalysis
from spacy.vocab import Vocab

from ..italian.lemmas import Lemmatizer
from ..italian.tagset import FUSED_TAGS
from ..models.arrays import Flags, Hashes, Ints, with_room
from ..models.batch import Batch
from ..models.jit import jit
from ..models.key_table import KeyTable
from .scheme import Scheme


class _Morphs(dict[str, MorphAnalysis]):
    def __init__(self, vocab: Vocab) -> None:
        self._vocab = vocab

    def __missing__(self, feats: str) -> MorphAnalysis:
        return self.setdefault(feats, MorphAnalysis(self._vocab, feats))


class Analyses:
    """Belongs with one `FormIndex` and one vocabulary."""

    def __init__(self, scheme: Scheme, lemmatizer: Lemmatizer, vocab: Vocab) -> None:
        self._labels, self._lemmatizer, self._vocab = scheme.labels, lemmatizer, vocab
        self._bundles = [""] * scheme.first_bundle + scheme.bundles
        self._is_fused = np.array([tag in FUSED_TAGS for _, tag in scheme.labels])
        self._table = KeyTable()
        self._morph_of = _Morphs(vocab)
        self.no_features = np.empty(1, object)
        self.no_features[0] = self._morph_of[""]
        self.morphs: NDArray[Any] = np.zeros(0, object)
        self.lemmas = np.zeros(0, np.uint64)
        # Lemmas that differ from their form and were first added in a memory zone,
        # which takes its strings with it when it ends.
        self._transient: dict[int, str] = {}

    def __len__(self) -> int:
        return self._table.count

    def look_up(self, batch: Batch, choices: Ints, *, with_lemmas: bool) -> Ints:
        """Give each word's place in `morphs` and, if they are wanted, in `lemmas`.

        The first rows of `choices` hold each word's label and bundle.
        """
        keys = np.empty(len(batch.numbers), np.uint64)
        _make_keys(batch.numbers, choices, self._is_fused, with_lemmas, keys)
        numbers, firsts = self._table.number(keys)
        if len(firsts):
            self._add(batch.orths[batch.positions[firsts]].tolist(), keys[firsts].tolist())
        if self._transient and with_lemmas:
            self._restore_strings(numbers)
        return numbers

    def _add(self, orths: list[int], keys: list[int]) -> None:
        strings, in_zone = self._vocab.strings, self._vocab.in_memory_zone
        complete, count = self._lemmatizer.complete, self._table.count
        self.morphs = morphs = with_room(self.morphs, count)
        self.lemmas = lemmas = with_room(self.lemmas, count)
        for number, orth, key in zip(range(count - len(keys), count), orths, keys, strict=True):
            form = strings[orth]
            upos, tag = self._labels[key >> 16 & 0xFFFF]
            lemma, feats = complete(form, upos, tag, self._bundles[key & 0xFFFF])
            morphs[number] = self._morph_of[feats]
            lemmas[number] = orth if lemma == form else strings.add(lemma)
            if in_zone and lemma != form:
                self._transient[number] = lemma

    def _restore_strings(self, numbers: Ints) -> None:
        in_zone, add = self._vocab.in_memory_zone, self._vocab.strings.add
        for number in self._transient.keys() & numbers.tolist():
            add(self._transient[number] if in_zone else self._transient.pop(number))


@jit
def _make_keys(
    numbers: Ints, choices: Ints, is_fused: Flags, with_lemmas: bool, keys: Hashes
) -> None:
    for word in range(len(keys)):
        label, bundle = np.int64(choices[0, word]), np.int64(choices[1, word])
        # Only a fused token's features depend on its form.
        form = np.int64(numbers[word]) + 1 if with_lemmas or is_fused[label] else 0
        keys[word] = form << 32 | label << 16 | bundle
