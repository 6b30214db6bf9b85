"""Decisions among a model's output columns, from the plain forward pass."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from ..compiled.arrays import Floats, Ints
from ..models.tagger import TaggerModel
from .forms import WordBatch

# In place of a menu: the one that follows the column that the last decision picked.
FOLLOW = -1


class CandidateSets:
    """Numbered sets of columns. Each decision picks one column from one menu."""

    def __init__(self, followers: Sequence[Sequence[int]]) -> None:
        """`followers` has the menu that follows each of the first columns."""
        self._numbers: dict[tuple[int, ...], int] = {}
        self.columns: list[list[int]] = []
        self.following: Ints = np.array(list(map(self.number, followers)), np.int32)

    def number(self, columns: Sequence[int]) -> int:
        """Give a menu's number, adding the menu if it is new."""
        number = self._numbers.setdefault(tuple(columns), len(self.columns))
        if number == len(self.columns):
            self.columns.append(list(columns))
        return number


class Decoder(Protocol):
    """Runs a model over batches that all come from one `FormIndex`."""

    def decide(self, batch: WordBatch, choices: Ints) -> None:
        """Replace each menu number by its best column. The shape is (decisions, words)."""

    def logits(self, batch: WordBatch, menus: Ints, width: int) -> Floats:
        """Score the first `width` columns for each word; -inf for those off its menu."""


class PlainDecoder:
    """Works with any encoder, and is the reference that the fast path must match."""

    def __init__(self, model: TaggerModel, menus: CandidateSets) -> None:
        self._model, self._menus = model, menus

    def decide(self, batch: WordBatch, choices: Ints) -> None:
        if len(batch.positions):
            looks = self._model.predict(list(batch.tokens.docs))
            for decision, menus in enumerate(choices):
                if menus[0] == FOLLOW:
                    menus[:] = self._menus.following[choices[decision - 1]]
                menus[:] = self._logits(looks, menus, looks[0].shape[1]).argmax(axis=1)

    def logits(self, batch: WordBatch, menus: Ints, width: int) -> Floats:
        looks = self._model.predict(list(batch.tokens.docs)) if len(menus) else []
        return self._logits(looks, menus, width)

    def _logits(self, looks: list[Floats], menus: Ints, width: int) -> Floats:
        logits = np.full((len(menus), width), -np.inf, np.float32)
        for menu in np.unique(menus):
            columns = self._menus.columns[menu]
            cells = np.ix_(np.flatnonzero(menus == menu), columns)
            scores = looks[0][cells]
            if len(columns) > 1 and len(looks) > 1:
                runner_up, winner = np.sort(scores, axis=1)[:, -2:].T
                unsure = winner - runner_up < self._model.attrs["margin"]
                scores[unsure] = looks[1][cells][unsure]
            logits[cells] = scores
        return logits
