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
    openings, values = map(np.ascontiguousarray, np.hsplit(projected, 2))
    scales = 1 / np.sqrt(1 + openings * openings)
    gates = (1 + openings * scales) / 2
    places = window_places(batch.passages, words, reach)
    paths = np.stack([places[:, :reach], places[:, :reach:-1]], axis=1)
    states = _run(gates, values, paths)

    def backprop(d_last: Floats) -> Floats:
        d_gates, d_values = _backprop_run(gates, values, paths, states, d_last.copy())
        d_openings = d_gates * (scales * scales * scales / 2)
        d_vectors: Floats = backprop_gates(np.hstack([d_openings, d_values]))
        return d_vectors

    return states[:, reach], backprop


def init(model: GatedMemory, X: Floats, Y: Any = None) -> None:
    gates, width = model.layers[0].initialize(X=X), model.get_dim("nO") // 2
    gates.get_param("b")[: 2 * width] = np.tile(np.linspace(0, _LARGEST_BIAS, width), 2)


@jit
def _run(gates: Floats, values: Floats, paths: Ints) -> Floats:
    """Give the state before each step of each word's two paths, then the last state."""
    count, _, reach = paths.shape
    width = gates.shape[1] // 2
    states = np.zeros((count, reach + 1, 2 * width), np.float32)
    for i in range(count):
        for side in range(2):
            for step in range(reach):
                place = np.uint32(paths[i, side, step])
                if place < len(gates):
                    for lane in range(width):
                        k = np.uint32(side * width + lane)
                        gap = states[i, step, k] - values[place, k]
                        states[i, step + 1, k] = values[place, k] + gates[place, k] * gap
    return states


@jit
def _backprop_run(
    gates: Floats, values: Floats, paths: Ints, states: Floats, d_states: Floats
) -> tuple[Floats, Floats]:
    """Give the gradients of `gates` and `values`. That of the last states is overwritten."""
    count, _, reach = paths.shape
    width = gates.shape[1] // 2
    d_gates, d_values = np.zeros_like(gates), np.zeros_like(values)
    for i in range(count):
        for side in range(2):
            for step in range(reach - 1, -1, -1):
                place = np.uint32(paths[i, side, step])
                if place < len(gates):
                    for lane in range(width):
                        k = np.uint32(side * width + lane)
                        d_state = d_states[i, k]
                        d_gates[place, k] += d_state * (states[i, step, k] - values[place, k])
                        d_states[i, k] = d_kept = d_state * gates[place, k]
                        d_values[place, k] += d_state - d_kept
    return d_gates, d_values
