"""A cache of the lemma and features of each form under each label and bundle."""

import numpy as np
from spacy.attrs import ORTH
from spacy.vocab import Vocab

from ..compiled.arrays import Flags, Hashes, Ints, appended
from ..compiled.jit import jit
from ..compiled.key_table import KeyTable
from ..italian.lemmas import Lemmatizer
from ..italian.tagset import FUSED_TAGS
from .annotations import Morphs
from .forms import FormIndex, WordBatch
from .labels import LabelSet


class Analyses:
    """Belongs with one `FormIndex` and one vocabulary."""

    def __init__(
        self, scheme: LabelSet, lemmatizer: Lemmatizer, index: FormIndex, vocab: Vocab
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

    def look_up(self, batch: WordBatch, choices: Ints, *, with_lemmas: bool) -> Ints:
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

    def _add(self, batch: WordBatch, choices: Ints, words: Ints) -> None:
        orths = batch.tokens[ORTH].take(batch.positions.take(words))
        forms, numbers = batch.tokens.texts(orths), batch.numbers.take(words).tolist()
        keys = [self._index.keys[number] for number in numbers]
        completed = map(
            self._lemmatizer.complete,
            forms,
            map(self._index.spellings.__getitem__, numbers),
            keys,
            self._lemmatizer.lexicon.entry_numbers.get_all(keys).tolist(),
            map(self._labels.__getitem__, choices[0].take(words).tolist()),
            map(self._bundles.__getitem__, choices[1].take(words).tolist()),
        )
        add, in_zone = self._vocab.strings.add, self._vocab.in_memory_zone
        known, lemmas, morphs = self._table.count - len(words), orths.tolist(), []
        for place, (lemma, feats) in enumerate(completed):
            morphs.append(self.morph_table[feats])
            if lemma != forms[place]:
                lemmas[place] = add(lemma)
                if in_zone:
                    self._transient[known + place] = lemma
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
