"""Turn layers that work on a batch's words into a spaCy `tok2vec`."""

from collections.abc import Callable
from typing import Any

import numpy as np
from spacy.tokens import Doc
from thinc.api import Model, to_numpy
from thinc.types import Floats2d

from ..engine.forms import WordBatch, read_batch
from .ops import on_cpu


def over_words(
    words: Model[WordBatch, Any], context: Model[tuple[Any, WordBatch], Floats2d], *, width: int
) -> Model[list[Doc], list[Floats2d]]:
    """Apply `words` to each word alone, then `context` to the results and the batch.

    White space gets a row of zeros. Layers marked `reads_batch` are initialised with
    the whole corpus; all other dimensions must be given.
    """
    model: Model[list[Doc], list[Floats2d]] = Model(
        "over_words",
        forward,
        init=init,
        dims={"nO": width},
        layers=[words, context],
        attrs={"reads_corpus": True},
    )
    return on_cpu(model)


def forward(
    model: Model, docs: list[Doc], is_train: bool
) -> tuple[list[Any], Callable[[list[Floats2d]], Any]]:
    batch = read_batch(docs)
    states = np.zeros((batch.tokens.bounds[-1], model.get_dim("nO")), np.float32)
    if not len(batch.positions):
        return batch.tokens.split(states), lambda d_states: []
    states[batch.positions], _, backprop_words = encode_words(model, batch, is_train)

    def backprop(d_states: list[Floats2d]) -> Any:
        return backprop_words(np.concatenate(list(map(to_numpy, d_states)))[batch.positions])

    return batch.tokens.split(states), backprop


def encode_words(
    model: Model, batch: WordBatch, is_train: bool
) -> tuple[Any, Any, Callable[..., Any]]:
    """Give the results of `context` and of `words`, and a backprop for their gradients."""
    words, context = model.layers
    vectors, backprop_words = words(batch, is_train)
    states, backprop_context = context((vectors, batch), is_train)

    def backprop(d_states: Any, d_vectors: Any = None) -> list[Any]:
        d_read = backprop_context(d_states)
        backprop_words(d_read if d_vectors is None else d_read + d_vectors)
        return []

    return states, vectors, backprop


def init(model: Model, X: list[Doc] | None = None, Y: Any = None) -> None:
    if not X:
        raise ValueError("This encoder needs sample documents to initialise.")
    _init_leaves(model, read_batch(X))


def _init_leaves(layer: Model, corpus: WordBatch) -> None:
    """Go past combinators, which would run the whole corpus through to infer the widths."""
    if layer.attrs.get("reads_batch"):
        layer.initialize(X=corpus)
    elif layer.param_names:
        layer.initialize()
    else:
        for child in layer.layers:
            _init_leaves(child, corpus)
