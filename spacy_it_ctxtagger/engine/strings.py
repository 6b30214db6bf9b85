"""Hashes that can be cached, though a memory zone takes its strings away when it ends."""

from functools import cache

from spacy.vocab import Vocab

from ..compiled.arrays import Hashes
from ..compiled.key_table import KeyTable


class Strings:
    """Adds strings to a vocabulary, and notes those that it adds inside a zone.

    They cannot be made to last: a string stays transient if the zone's text had it first.
    """

    def __init__(self, vocab: Vocab) -> None:
        self._vocab, self._add = vocab, vocab.strings.add
        self._transient: dict[int, str] = {}
        self.morph = cache(self._morph)

    def add(self, text: str) -> int:
        key: int = self._add(text)
        if self._vocab.in_memory_zone:
            self._transient[key] = text
        return key

    def restore(self, keys: Hashes) -> None:
        """See that the vocabulary has the strings of these hashes."""
        if self._transient:
            in_zone, (_, firsts) = self._vocab.in_memory_zone, KeyTable().number(keys)
            for key in self._transient.keys() & keys.take(firsts).tolist():
                self._add(self._transient[key] if in_zone else self._transient.pop(key))

    def _morph(self, feats: str) -> int:
        morphology = self._vocab.morphology
        morphology.add(feats)
        return self.add(morphology.normalize_features(feats))
