"""Cross-entropy over a word's decisions, and the words that the second look learns from."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..compiled.arrays import Floats, Ints
from ..compiled.jit import jit

LABEL_SMOOTHING = 0.02
# A word is drawn for the second look this many times as often as the first would miss it.
_DRAWS_PER_MISS = 3.0
_LEAST_CHANCE = 0.1


class Decision(NamedTuple):
    """A choice that each word makes among one of several sets of columns."""

    # A row holds a set's columns, then -1s.
    table: Ints
    # For each word: its set, or -1 if the answer is unknown, and a probability for each
    # column of that set. Several ones instead mark the columns that could be right, as
    # when the gold has a POS but no tag.
    sets: Ints
    truth: Floats

    @classmethod
    def among(cls, columns: Sequence[int], is_known: Any, truth: Floats) -> "Decision":
        """Make a decision that has the same columns for all words."""
        return cls(np.array([columns], np.int32), is_known.astype(np.int32) - 1, truth)


class Loss:
    """The loss of a batch, averaged over the looks that are added, and their gradients."""

    def __init__(self, decisions: Sequence[Decision]) -> None:
        self._decisions = decisions
        self._totals: list[float] = []
        self.gradients: list[Floats] = []
        count = len(decisions[0].sets)
        # The words that the next look scores, and how many words each stands for.
        self._words, self._weights = (
            np.arange(count, dtype=np.int32),
            np.ones(count, np.float32),
        )

    @property
    def total(self) -> float:
        return sum(self._totals) / len(self._totals)

    def add(self, scores: Floats) -> Floats:
        """Add a look. Give the number of decisions that each word is expected to miss."""
        gradient, misses = np.zeros_like(scores), np.zeros(len(scores), np.float32)
        total, outputs = 0.0, (gradient, misses)
        for decision in self._decisions:
            total += _cross_entropy(*decision, scores, self._words, self._weights, *outputs)
        self._totals.append(total)
        self.gradients.append(gradient)
        return misses

    def add_and_draw(self, first_scores: Floats) -> Ints:
        """Add the first look, and draw the words for the second, mostly among the hard ones.

        Their weights keep the expected gradient the same as that of all words.
        """
        chances = np.clip(_DRAWS_PER_MISS * self.add(first_scores), _LEAST_CHANCE, 1)
        chances[chances.argmax()] = 1
        is_drawn = ~(np.random.random(len(chances)) >= chances)
        self._words, self._weights = self._words[is_drawn], 1 / chances[is_drawn]
        return self._words


@jit
def _cross_entropy(
    table: Ints,
    sets: Ints,
    truth: Floats,
    scores: Floats,
    words: Ints,
    weights: Floats,
    gradient: Floats,
    misses: Floats,
) -> float:
    """Give one decision's loss, fill its columns of `gradient`, and add to `misses`."""
    sizes = (table >= 0).sum(axis=1)
    guesses, total = np.empty(table.shape[1], np.float32), 0.0
    for row, word in enumerate(words):
        if sets[word] < 0 or sizes[sets[word]] < 2:
            continue
        columns, size = table[sets[word]], sizes[sets[word]]
        top, exp_sum = np.float32(-np.inf), np.float32(0)
        for k in range(size):
            top = max(top, scores[row, np.uint32(columns[k])])
        for k in range(size):
            guesses[k] = np.exp(max(scores[row, np.uint32(columns[k])] - top, np.float32(-30)))
            exp_sum += guesses[k]
        truth_sum = hit = np.float32(0)
        for k in range(size):
            guesses[k] /= exp_sum
            truth_sum += truth[word, k]
            hit += truth[word, k] * guesses[k]
        misses[row] += 1 - hit
        scale, floor = weights[row] / np.float32(len(sets)), np.float32(LABEL_SMOOTHING / size)
        for k in range(size):
            error = guesses[k] - floor
            if truth[word, k]:
                target = truth[word, k] * (
                    guesses[k] / hit if truth_sum > 1.01 else 1 / truth_sum
                )
                total -= weights[row] * target * np.log(guesses[k])
                error -= np.float32(target * (1 - LABEL_SMOOTHING))
            gradient[row, np.uint32(columns[k])] = scale * error
    return total
