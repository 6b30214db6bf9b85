"""The hidden layer of a second look, in each version of the architecture."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from thinc.api import Dropout, Model, Relu, chain

from ..compiled.arrays import Floats, Ints
from ..engine.forms import WordBatch
from .gated_memory import gated_memory
from .rows import add_to_rows
from .windows import window

# It gives the gradients of `Encoded.states` and `Encoded.vectors`.
_Backprop = Callable[[Floats], tuple[Floats, Any]]


class Encoded(NamedTuple):
    """Two arrays with a row for each word of a batch."""

    batch: WordBatch
    # The encoder's output.
    states: Floats
    # What it made of each word alone. Without a fast path, these are the states.
    vectors: Floats


def look_again(
    layer: Model, encoded: Encoded, words: Ints, is_train: bool
) -> tuple[Floats, _Backprop]:
    """Give a row for each of `words`, from either kind of layer."""
    if layer.name == "wide_look":
        return layer((encoded, words), is_train)
    change, backprop_change = layer((encoded.states, encoded.batch, words), is_train)

    def backprop(d_hidden: Floats) -> tuple[Floats, Any]:
        d_states = backprop_change(d_hidden)
        add_to_rows(d_states, words[:, None], d_hidden)
        return d_states, None

    return encoded.states[words] + change, backprop


def narrow_look(*, size: int) -> tuple[Model, dict[str, Model]]:
    """g = h + relu(D [h of each word in the window] + d). `look_again` adds the h."""
    dense = Relu()
    return chain(window(size), dense, Dropout()), {"second_dense": dense}


def wide_look(
    *, size: int, width: int, memory_width: int, memory_reach: int
) -> tuple[Model, dict[str, Model]]:
    """g = relu(D [h of each word in the window, the word's gated memory] + d)."""
    refs: dict[str, Model] = {"second_dense": Relu(width)}
    layers: list[Model] = [chain(refs["second_dense"], Dropout()), window(size)]
    if memory_width:
        refs["memory"] = gated_memory(width=memory_width, reach=memory_reach)
        layers.append(refs["memory"])
    return Model("wide_look", _wide_forward, layers=layers), refs


def _wide_forward(
    model: Model, inputs: tuple[Encoded, Ints], is_train: bool
) -> tuple[Floats, _Backprop]:
    (batch, states, vectors), words = inputs
    dense, window_layer, *memory = model.layers
    joined, backprop_window = window_layer((states, batch, words), is_train)
    border = joined.shape[1]
    if memory:
        recalled, backprop_memory = memory[0]((vectors, batch, words), is_train)
        joined = np.hstack([joined, recalled])
    hidden, backprop_dense = dense(joined, is_train)

    def backprop(d_hidden: Floats) -> tuple[Floats, Any]:
        d_joined = backprop_dense(d_hidden)
        d_vectors = backprop_memory(d_joined[:, border:]) if memory else None
        return backprop_window(np.ascontiguousarray(d_joined[:, :border])), d_vectors

    return hidden, backprop
