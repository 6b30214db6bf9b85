"""The tagger's loss: labels, then features given the label, then sentence starts."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.attrs import MORPH, POS, SENT_START, TAG
from spacy.strings import StringStore
from spacy.training import Example

from ..compiled.arrays import Floats
from ..engine.columns import feats_of
from ..engine.labels import LabelSet, gold_label, matching
from .gold import Gold, Loss


def tagger_loss(scheme: LabelSet, examples: Sequence[Example], looks: list[Floats]) -> Loss:
    """Compare a model's scores with whatever annotation the examples have."""
    gold = Gold(examples, [POS, TAG, MORPH, SENT_START])
    pos, tags, morphs, starts = gold.columns
    strings = examples[0].reference.vocab.strings
    loss = Loss(looks)

    truth = _possible_labels(scheme, strings, pos, tags)
    possible = truth.sum(axis=1)
    labels = np.where(possible == 1, truth.argmax(axis=1), -1)
    gold.add_alternatives(scheme.labels, truth)
    columns = np.arange(len(scheme.labels))
    for words, any_of in ((possible == 1, False), (possible > 1, True)):
        loss.add(np.flatnonzero(words), columns, truth[words], any_of=any_of)

    distinct, inverse = np.unique(morphs, return_inverse=True)
    bundles = np.array(
        [
            scheme.bundle_columns.get(feats_of(strings[morph]), -1) if morph else -1
            for morph in distinct.tolist()
        ]
    )[inverse]
    for label, allowed in enumerate(scheme.label_bundles):
        if len(allowed) > 1:
            words = np.flatnonzero(labels == label)
            is_right = bundles[words, None] == allowed
            known = is_right.any(axis=1)
            loss.add(words[known], allowed, is_right[known].astype(np.float32))

    # A passage's first word always starts a sentence, so it teaches nothing.
    starts = starts.view(np.int64)
    words = np.flatnonzero((starts != 0) & (np.diff(gold.batch.passages, prepend=-1) == 0))
    is_right = starts[words, None] == [-1, 1]
    loss.add(words, scheme.sentence_columns, is_right.astype(np.float32))
    return loss


def _possible_labels(scheme: LabelSet, strings: StringStore, pos: Any, tags: Any) -> Floats:
    """Mark, for each word, the labels that agree with its gold POS and tag."""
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
    return marks[inverse]
