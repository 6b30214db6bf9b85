"""Decisions among a model's output columns, by the fast path or the plain forward pass."""

from typing import Protocol

import numpy as np
from thinc.api import Model, NumpyOps

from ..compiled.arrays import Floats, Ints
from .features import FeatureRows
from .forms import WordBatch
from .labels import CandidateSets
from .network import FastDecoder, has_fast_path

softmax = NumpyOps().softmax


class Decoder(Protocol):
    """Runs a model over batches that all come from one `Forms`, made with these `features`."""

    features: FeatureRows | None

    def is_stale(self) -> bool:
        """Tell whether a weight was replaced, as by `use_params`, since it was copied."""

    def decide(self, batch: WordBatch, choices: Ints) -> None:
        """Replace each set number by its best column. The shape is (decisions, words)."""

    def logits(self, batch: WordBatch, sets: Ints, width: int) -> Floats:
        """Score the first `width` columns for each word; -inf for those outside its set."""


def decoder_for(model: Model, sets: CandidateSets, fast: bool) -> Decoder:
    return (FastDecoder if fast and has_fast_path(model) else PlainDecoder)(model, sets)


class PlainDecoder:
    """Works with any encoder, and is the reference that the fast path must match."""

    def __init__(self, model: Model, sets: CandidateSets) -> None:
        self._model, self._sets = model, sets
        self.features: FeatureRows | None = None

    def is_stale(self) -> bool:
        return False

    def decide(self, batch: WordBatch, choices: Ints) -> None:
        if len(batch.positions):
            looks = self._model.predict(list(batch.tokens.docs))
            for decision, sets in enumerate(choices):
                if sets[0] < 0:
                    sets[:] = self._sets.following[~sets, choices[decision - 1]]
                sets[:] = self._logits(looks, sets, looks[0].shape[1]).argmax(axis=1)

    def logits(self, batch: WordBatch, sets: Ints, width: int) -> Floats:
        looks = self._model.predict(list(batch.tokens.docs)) if len(sets) else []
        return self._logits(looks, sets, width)

    def _logits(self, looks: list[Floats], sets: Ints, width: int) -> Floats:
        logits = np.full((len(sets), width), -np.inf, np.float32)
        for number in np.unique(sets):
            columns = self._sets.columns[number]
            cells = np.ix_(np.flatnonzero(sets == number), columns)
            scores = looks[0][cells]
            if len(columns) > 1 and len(looks) > 1:
                runner_up, winner = np.sort(scores, axis=1)[:, -2:].T
                unsure = winner - runner_up < self._model.attrs["margin"]
                scores[unsure] = looks[1][cells][unsure]
            logits[cells] = scores
        return logits
