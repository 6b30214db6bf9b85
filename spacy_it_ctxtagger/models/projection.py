"""A linear layer whose shape is set by its weights."""

from typing import Any

import numpy as np
from thinc.api import Model
from thinc.layers.linear import forward


def projection() -> Model[Any, Any]:
    """Give `X @ W.T + b`, starting from zero weights.

    Thinc's `Linear` cannot change its dimensions, and a component that holds the
    shipped weights must still be able to learn or load another set of labels.
    """
    return Model("projection", forward, init=init, params={"W": None, "b": None})


def init(model: Model[Any, Any], X: Any, Y: Any) -> None:
    for name, shape in (("W", (Y.shape[1], X.shape[1])), ("b", Y.shape[1:])):
        model.set_param(name, np.zeros(shape, np.float32))
        model.set_grad(name, np.zeros(shape, np.float32))
