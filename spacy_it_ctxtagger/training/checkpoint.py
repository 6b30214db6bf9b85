"""The state of an unfinished training, in one file."""

from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from thinc.api import Model, Optimizer

from ..files.writing import write_bytes
from ..models.saving import load_weights
from ..pipeline import weights

_MOMENTS = ("mom1", "mom2", "averages")


class Checkpoint:
    """Saves and restores the weights, the optimizer and the random numbers.

    `mark` stands for all that the training depends on. A file with another is ignored.
    """

    def __init__(self, path: Path, mark: str, nlp: Language, optimizer: Optimizer) -> None:
        self.path, self._mark, self._optimizer = path, mark, optimizer
        models = (getattr(pipe, "model", None) for _, pipe in nlp.pipeline)
        self._models = [model for model in models if isinstance(model, Model)]
        # The optimizer knows a layer by an ID that differs from process to process.
        self._owners = [
            (owner.id, node.ops)
            for model in self._models
            for node in model.walk()
            for owner in (node, *node.shims)
        ]

    def save(self, step: int, best_score: float) -> None:
        """Save the state that `step` starts from."""
        places = {owner: place for place, (owner, _) in enumerate(self._owners)}
        state = {
            name: [
                (places[owner], param, value)
                for (owner, param), value in (getattr(self._optimizer, name) or {}).items()
            ]
            for name in (*_MOMENTS, "nr_update")
        }
        others: dict[str, Any] = {
            "mark": self._mark,
            "progress": (step, best_score),
            "models": [model.to_dict() for model in self._models],
            "random": np.random.get_state(),
        }
        write_bytes(self.path, weights.encode(state | others))

    def restore(self) -> tuple[int, float]:
        """Give the step to start from, and the best score before it."""
        state = {}
        if self.path.exists():
            remedy = "Delete it, to train from the start."
            state = weights.decode(self.path.read_bytes(), str(self.path), remedy)
        if state.get("mark") != self._mark:
            return 0, -np.inf
        for model, saved in zip(self._models, state["models"], strict=True):
            load_weights(model, saved)
        for name in (*_MOMENTS, "nr_update"):
            for place, param, value in state[name]:
                owner, ops = self._owners[place]
                value = ops.asarray(value.copy()) if name in _MOMENTS else value
                getattr(self._optimizer, name)[owner, param] = value
        np.random.set_state(tuple(state["random"]))
        step, best_score = state["progress"]
        for _ in range(step):
            self._optimizer.step_schedules()
        return step, best_score
