"""A linear layer whose shape is set by its weights."""

from collections.abc import Callable
from typing import Any

import numpy as np
from thinc.api import Model


def projection() -> Model[Any, Any]:
    """Give `X @ W.T + b`, starting from zero weights.

    Thinc's `Linear` cannot change its dimensions, and a component that holds the
    shipped weights must still be able to learn or load another set of labels.
    """
    return Model("projection", forward, init=init, params={"W": None, "b": None})


def forward(model: Model[Any, Any], X: Any, is_train: bool) -> tuple[Any, Callable[[Any], Any]]:
    weights = model.get_param("W")

    def backprop(d_output: Any) -> Any:
        model.inc_grad("W", d_output.T @ X)
        model.inc_grad("b", d_output.sum(axis=0))
        return d_output @ weights

    output = X @ weights.T
    output += model.get_param("b")
    return output, backprop


def init(model: Model[Any, Any], X: Any, Y: Any) -> None:
    for name, shape in (("W", (Y.shape[1], X.shape[1])), ("b", Y.shape[1:])):
        model.set_param(name, np.zeros(shape, np.float32))
        model.set_grad(name, np.zeros(shape, np.float32))
