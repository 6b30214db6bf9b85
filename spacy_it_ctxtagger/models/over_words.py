"""Turn layers that work on a batch's words into a spaCy `tok2vec`."""

from collections.abc import Callable
from typing import Any

import numpy as np
from spacy.tokens import Doc
from thinc.api import Model, NumpyOps, to_numpy
from thinc.types import Floats2d

from ..engine.forms import WordBatch, read_batch
from .architectures import Encoder


def on_cpu(model: Model[Any, Any]) -> Model[Any, Any]:
    """Keep a model on the CPU, with NumPy's matrix product, which beats BLIS."""
    ops = NumpyOps(use_blis=False)
    for node in model.walk():
        node.ops = ops
    return model


def over_words(
    words: Model[WordBatch, Any], context: Model[tuple[Any, WordBatch], Floats2d], *, width: int
) -> Encoder:
    """Apply `words` to each word alone, then `context` to the results and the batch.

    White space gets a row of zeros. Layers marked `reads_batch` are initialised with
    the whole corpus; all other dimensions must be given.
    """
    model: Encoder = Model(
        "over_words",
        forward,
        init=init,
        dims={"nO": width},
        layers=[words, context],
        attrs={"reads_corpus": True},
    )
    return on_cpu(model)


def forward(
    model: Encoder, docs: list[Doc], is_train: bool
) -> tuple[list[Any], Callable[[list[Floats2d]], Any]]:
    words, context = model.layers
    batch = read_batch(docs)
    states = np.zeros((batch.tokens.bounds[-1], model.get_dim("nO")), np.float32)
    if not len(batch.positions):
        return batch.tokens.split(states), lambda d_states: []
    vectors, backprop_words = words(batch, is_train)
    states[batch.positions], backprop_context = context((vectors, batch), is_train)

    def backprop(d_states: list[Floats2d]) -> list[Any]:
        d_words = np.concatenate(list(map(to_numpy, d_states)))[batch.positions]
        backprop_words(backprop_context(d_words))
        return []

    return batch.tokens.split(states), backprop


def init(model: Encoder, X: list[Doc] | None = None, Y: Any = None) -> None:
    if not X:
        raise ValueError("This encoder needs sample documents to initialise.")
    batch = read_batch(X)
    # Leaf by leaf: `chain` would run the whole corpus through, to infer the widths.
    for node in model.walk(order="dfs_pre"):
        if node.attrs.get("reads_batch"):
            node.initialize(X=batch)
        elif node.name == "embed":
            size = next(n.attrs["size"] for n in model.walk() if n.name == "word_ids")
            node.set_dim("nV", size)
            node.initialize()
        elif node.name == "relu":
            node.initialize()
