"""The features that each word of the lexicon can have, worked out when training starts."""

from collections import Counter, defaultdict
from functools import cache

import numpy as np

from ..italian.cells import fits
from ..italian.lexicon import WORD_CLASSES, Entry, Lexicon
from ..italian.words import Word
from .labels import LabelSet, OpenBundles

_INFLECTED = ("NOUN", "ADJ", "VERB", "AUX")
# Where more of a corpus's words contradict the lexicon, it has another language or scheme.
_MOST_CONTRADICTED = 0.03


def open_bundles(labels: LabelSet, counts: Counter[Word], lexicon: Lexicon) -> OpenBundles:
    """List the bundles that contradict no cell of each entry, if the corpus keeps to them."""
    if not _keeps_to_lexicon(counts, lexicon):
        return OpenBundles()
    sets: dict[tuple[int, ...], int] = {}
    groups: dict[tuple[int, ...], int] = {}
    of_class: defaultdict[str | None, set[int]] = defaultdict(set)
    for (upos, _), columns in zip(labels.labels, labels.label_bundles, strict=True):
        of_class[WORD_CLASSES.get(upos)].update(columns)

    @cache
    def set_of(label: int, cells: tuple[str, ...]) -> int:
        own, word_class = labels.label_bundles[label], WORD_CLASSES.get(labels.labels[label][0])
        # An auxiliary may have a cell that was seen only with main verbs.
        for columns in (own, sorted(of_class[word_class])) if cells else ():
            bundles = (labels.bundles[column - labels.first_bundle] for column in columns)
            if fitting := tuple(
                c
                for c, b in zip(columns, bundles, strict=True)
                if fits(b, cells) and (b or columns is own)
            ):
                return sets.setdefault(fitting, len(sets))
        return sets.setdefault(tuple(own), len(sets))

    @cache
    def group_of(*cells: tuple[str, ...]) -> int:
        of_upos = dict(zip(_INFLECTED, cells, strict=True))
        row = (set_of(i, of_upos.get(upos, ())) for i, (upos, _) in enumerate(labels.labels))
        return groups.setdefault(tuple(row), len(groups))

    entries = map(lexicon.entry, range(len(lexicon)))
    of_entry = [group_of(*(_cells(entry, upos) for upos in _INFLECTED)) for entry in entries]
    return OpenBundles(list(sets), np.array(list(groups), "<u2"), np.array(of_entry, "<u2"))


def _cells(entry: Entry, upos: str) -> tuple[str, ...]:
    return entry.cells(WORD_CLASSES[upos]) if entry.is_listed else ()


def _keeps_to_lexicon(counts: Counter[Word], lexicon: Lexicon) -> bool:
    words = [w for w in counts if w.feats and w.upos in _INFLECTED and "_" not in w.xpos]
    numbers = lexicon.spell([word.form for word in words]).entries.tolist()
    fitting = Counter[bool]()
    for word, number in zip(words, numbers, strict=True):
        if cells := _cells(lexicon.entry(number), word.upos):
            fitting[fits(word.feats, cells)] += counts[word]
    # In Italian, the lexicon lists most of them.
    is_italian = 2 * fitting.total() > sum(map(counts.__getitem__, words))
    return is_italian and fitting[False] <= _MOST_CONTRADICTED * fitting.total()
