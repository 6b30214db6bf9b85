"""A memory that runs towards a word from both sides, with gates that each word sets alone."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from thinc.api import Linear, Model

from ..compiled.arrays import Floats, Ints
from ..compiled.jit import jit
from ..engine.forms import WordBatch
from .windows import window_places

GatedMemory: TypeAlias = Model[tuple[Floats, WordBatch, Ints], Floats]

# The lanes start by keeping from half to 96% of their state at each word.
_LARGEST_BIAS = 2.5


def gated_memory(*, width: int, reach: int) -> GatedMemory:
    """Map all words' vectors, their batch and some words to an array of (words, 2 * width).

    x, v = K w + k, for a word's vector w                (each 2 * width)
    f    = (1 + x / sqrt(1 + x * x)) / 2                 (a sigmoid with no `exp`)
    m    = f * m + (1 - f) * v

    The first half of m is run over the `reach` words before a word, and the second half
    over those after it, backwards. Each starts from zero, and stays inside the passage.
    """
    gates = Linear(4 * width)
    return Model(
        "gated_memory",
        forward,
        init=init,
        dims={"nO": 2 * width},
        layers=[gates],
        refs={"gates": gates},
        attrs={"reach": reach},
    )


def forward(
    model: GatedMemory, inputs: tuple[Floats, WordBatch, Ints], is_train: bool
) -> tuple[Floats, Callable[[Floats], Floats]]:
    vectors, batch, words = inputs
    reach = model.attrs["reach"]
    projected, backprop_gates = model.layers[0](vectors, is_train)
    # From here, each word has one row for each direction, and so has each of `words` a path.
    width = model.get_dim("nO") // 2
    openings, values = (half.copy().reshape(-1, width) for half in np.hsplit(projected, 2))
    scales = 1 / np.sqrt(1 + openings * openings)
    gates = (1 + openings * scales) / 2
    places = 2 * window_places(batch.passages, words, reach)
    paths = np.hstack([places[:, :reach], places[:, :reach:-1] + 1]).reshape(-1, reach)
    states = _run(gates, values, paths)

    def backprop(d_last: Floats) -> Floats:
        d_last = np.ascontiguousarray(d_last).reshape(-1, width)
        d_gates, d_values = _backprop_run(gates, values, paths, states, d_last)
        d_openings = d_gates * (scales * scales * scales / 2)
        d_vectors: Floats = backprop_gates(
            np.hstack([d.reshape(-1, 2 * width) for d in (d_openings, d_values)])
        )
        return d_vectors

    return states[:, reach].reshape(-1, 2 * width), backprop


def init(model: GatedMemory, X: Floats, Y: Any = None) -> None:
    gates, width = model.layers[0].initialize(X=X), model.get_dim("nO") // 2
    gates.get_param("b")[: 2 * width] = np.tile(np.linspace(0, _LARGEST_BIAS, width), 2)


@jit
def _run(gates: Floats, values: Floats, paths: Ints) -> Floats:
    """Give the state before each step of each path, then its last state."""
    count, reach = paths.shape
    states = np.zeros((count, reach + 1, gates.shape[1]), np.float32)
    for i in range(count):
        for step, place in enumerate(paths[i]):
            if place < len(gates):
                gate, value = gates[place], values[place]
                before, after = states[i, step], states[i, step + 1]
                for k in range(len(gate)):
                    after[k] = value[k] + gate[k] * (before[k] - value[k])
    return states


@jit
def _backprop_run(
    gates: Floats, values: Floats, paths: Ints, states: Floats, d_last: Floats
) -> tuple[Floats, Floats]:
    """Give the gradients of `gates` and `values`."""
    count, reach = paths.shape
    d_gates, d_values = np.zeros_like(gates), np.zeros_like(values)
    for i in range(count):
        d_state = d_last[i].copy()
        for step in range(reach - 1, -1, -1):
            place = paths[i, step]
            if place < len(gates):
                gate, value, before = gates[place], values[place], states[i, step]
                d_gate, d_value = d_gates[place], d_values[place]
                for k in range(len(gate)):
                    d_gate[k] += d_state[k] * (before[k] - value[k])
                for k in range(len(gate)):
                    d_value[k] += d_state[k] - d_state[k] * gate[k]
                    d_state[k] *= gate[k]
    return d_gates, d_values
