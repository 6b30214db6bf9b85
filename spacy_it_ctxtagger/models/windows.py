"""A layer that makes windows of word vectors, which stop at a passage's edges."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from thinc.api import Model
from thinc.types import Floats2d

from ..engine.forms import WordBatch

Window: TypeAlias = Model[tuple[Any, WordBatch], Floats2d]


def window(size: int) -> Window:
    """Join each word's vector to `size` more on each side, padding with zeros."""
    return Model("window", forward, attrs={"size": size})


def forward(
    model: Window, inputs: tuple[Any, WordBatch], is_train: bool
) -> tuple[Floats2d, Callable[[Floats2d], Floats2d]]:
    vectors, batch = inputs
    size = model.attrs["size"]
    lengths: Any = np.bincount(batch.passages).astype(np.int32)

    def backprop(d_windows: Floats2d) -> Floats2d:
        return model.ops.backprop_seq2col(d_windows, size, lengths=lengths)

    return model.ops.seq2col(vectors, size, lengths=lengths), backprop
