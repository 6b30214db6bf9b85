"""A cache of the lemma and features of each form under each label and bundle."""

import numpy as np
from spacy.attrs import ORTH
from spacy.vocab import Vocab

from ..italian.lemmas import Lemmatizer
from ..italian.tagset import FUSED_TAGS
from ..models.arrays import Flags, Hashes, Ints, appended
from ..models.batch import Batch, FormIndex
from ..models.jit import jit
from ..models.key_table import KeyTable
from .annotations import Morphs
from .scheme import Scheme


class Analyses:
    """Belongs with one `FormIndex` and one vocabulary."""

    def __init__(
        self, scheme: Scheme, lemmatizer: Lemmatizer, index: FormIndex, vocab: Vocab
    ) -> None:
        self._labels, self._lemmatizer = scheme.labels, lemmatizer
        self._index, self._vocab = index, vocab
        self._bundles = [""] * scheme.first_bundle + scheme.bundles
        self._is_fused = np.array([tag in FUSED_TAGS for _, tag in scheme.labels])
        self._table = KeyTable()
        self.morph_table = Morphs(vocab)
        self.morphs = np.zeros(0, np.int32)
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
            self._add(batch, choices, firsts)
        if self._transient and with_lemmas:
            self._restore_strings(numbers)
        return numbers

    def _add(self, batch: Batch, choices: Ints, words: Ints) -> None:
        strings, in_zone = self._vocab.strings, self._vocab.in_memory_zone
        spellings, keys = self._index.spellings, self._index.keys
        complete = self._lemmatizer.complete
        labels, bundles, morph_table = self._labels, self._bundles, self.morph_table
        known = self._table.count - len(words)
        morphs: list[int] = []
        lemmas: list[int] = []
        for orth, number, label, bundle in zip(
            batch.tokens[ORTH].take(batch.positions.take(words)).tolist(),
            batch.numbers.take(words).tolist(),
            *choices[:2].take(words, axis=1).tolist(),
            strict=True,
        ):
            form, (upos, tag) = strings[orth], labels[label]
            lemma, feats = complete(
                form, spellings[number], keys[number], upos, tag, bundles[bundle]
            )
            if in_zone and lemma != form:
                self._transient[known + len(lemmas)] = lemma
            morphs.append(morph_table[feats])
            lemmas.append(orth if lemma == form else strings.add(lemma))
        self.morphs = appended(self.morphs, known, morphs)
        self.lemmas = appended(self.lemmas, known, lemmas)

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
