"""What a tagger learns: labels, then features given the label, then sentence starts."""

import warnings
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

import numpy as np
from spacy.attrs import MORPH, POS, SENT_START, TAG
from spacy.strings import StringStore
from spacy.training import Example

from ..compiled.arrays import Floats
from ..engine.columns import feats_of
from ..engine.forms import WordBatch
from ..engine.labels import LabelSet, gold_label, matching
from .gold import Gold
from .loss import Decision


def tagger_decisions(
    scheme: LabelSet, examples: Sequence[Example], batch: WordBatch
) -> list[Decision]:
    """Say what is right for each word, from whatever annotation the examples have."""
    gold = Gold(examples, batch, [POS, TAG, MORPH, SENT_START])
    pos, tags, morphs, starts = gold.columns
    strings = examples[0].reference.vocab.strings

    marks, rows = _possible_labels(scheme, strings, pos, tags)
    labels = np.where(marks.sum(axis=1) == 1, marks.argmax(axis=1), -1)[rows]
    truth = marks[rows]
    gold.add_alternatives(scheme.labels, truth)
    of_labels = Decision.among(range(len(scheme.labels)), marks.max(axis=1)[rows] > 0, truth)

    # Column 0 is a label, so no bundle matches it.
    distinct, inverse = np.unique(morphs, return_inverse=True)
    bundles = np.array(
        [
            scheme.bundle_columns.get(feats_of(strings[morph]), 0) if morph else 0
            for morph in distinct.tolist()
        ],
        np.int32,
    )[inverse]
    table = np.array(list(zip_longest(*scheme.label_bundles, fillvalue=-1)), np.int32).T.copy()
    is_right = table[labels] == bundles[:, None]
    sets = np.where(is_right.any(axis=1), labels, -1).astype(np.int32)
    of_bundles = Decision(table, sets, is_right.astype(np.float32))

    # A passage's first word always starts a sentence, so it teaches nothing.
    starts = starts.view(np.int64)
    is_known = (starts != 0) & (np.diff(batch.passages, prepend=-1) == 0)
    truth = (starts[:, None] == [-1, 1]).astype(np.float32)
    return [of_labels, of_bundles, Decision.among(scheme.sentence_columns, is_known, truth)]


def _possible_labels(
    scheme: LabelSet, strings: StringStore, pos: Any, tags: Any
) -> tuple[Floats, Any]:
    """Mark the labels that agree with each distinct POS and tag, and give each word's row."""
    _, firsts, inverse = np.unique(tags * np.uint64(31) + pos, True, True)
    marks = np.zeros((len(firsts), len(scheme.labels)), np.float32)
    for row, first in enumerate(firsts):
        label = gold_label(strings, int(pos[first]), int(tags[first]))
        if any(label):
            found = matching(scheme.labels, label)
            marks[row, found] = 1
            if not found:
                warnings.warn(
                    f"The tagger has no label {'/'.join(label)}, and skips such tokens. "
                    "To learn new labels, train from scratch.",
                    stacklevel=1,
                )
    return marks, inverse
