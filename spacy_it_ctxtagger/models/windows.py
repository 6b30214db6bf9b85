"""A layer that makes windows of word vectors, which stop at a passage's edges."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from thinc.api import Model

from ..compiled.arrays import Floats, Ints
from .rows import add_to_rows

# The input is a vector for each word and their `WordBatch`, then optionally the words to do.
Window: TypeAlias = Model[tuple[Any, ...], Any]


def window(size: int) -> Window:
    """Join each word's vector to `size` more on each side, padding with zeros."""
    return Model("window", forward, attrs={"size": size})


def window_places(passages: Ints, words: Ints, size: int) -> Ints:
    """List the places around each of `words`. One outside its passage is `len(passages)`."""
    places: Any = words[:, None] + np.arange(-size, size + 1, dtype=np.int32)
    is_inside = (
        np.pad(passages, size, constant_values=-1)[places + size] == passages[words, None]
    )
    return np.where(is_inside, places, len(passages)).astype(np.int32)


def forward(
    model: Window, inputs: tuple[Any, ...], is_train: bool
) -> tuple[Floats, Callable[[Floats], Floats]]:
    vectors, batch, *chosen = inputs
    words = chosen[0] if chosen else np.arange(len(vectors), dtype=np.int32)
    places = window_places(batch.passages, words, model.attrs["size"])
    padded = np.pad(vectors, ((0, 1), (0, 0)))
    width = vectors.shape[1]

    def backprop(d_windows: Floats) -> Floats:
        d_padded = np.zeros_like(padded)
        add_to_rows(d_padded, places.reshape(-1, 1), d_windows.reshape(-1, width))
        return d_padded[:-1]

    return padded.take(places, axis=0).reshape(len(words), places.shape[1] * width), backprop
