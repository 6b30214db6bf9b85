"""A layer that projects each word's static vector."""

from collections.abc import Callable
from typing import Any

import numpy as np
from thinc.api import Model, to_numpy
from thinc.types import Floats2d

from ..compiled.arrays import Floats
from ..engine.forms import WordBatch
from .projection import projection


def vector_embed(width: int) -> Model[WordBatch, Floats2d]:
    """Map a batch to (words, width), from the vectors of the documents' vocabulary."""
    return Model(
        "vector_embed",
        forward,
        init=init,
        dims={"nO": width},
        layers=[projection()],
        attrs={"reads_batch": True},
    )


def _vectors_of(batch: WordBatch) -> Floats:
    """Give a unit vector for each distinct form, looked up as spelled or by its key."""
    vectors = batch.tokens.vocab.vectors
    if not vectors.size:
        raise ValueError(
            "This model needs static vectors. Make them with `spacy init vectors`, "
            "and train with `--paths.vectors FOLDER`."
        )
    forms = batch.forms.spelled()
    if vectors.mode == "floret":
        table = to_numpy(vectors.get_batch(forms.spellings))
    else:
        rows = to_numpy(vectors.find(keys=forms.spellings))
        rows = np.where(rows < 0, to_numpy(vectors.find(keys=forms.keys)), rows)
        table = to_numpy(vectors.data[rows]) * (rows >= 0)[:, None]
    lengths = np.linalg.norm(table, axis=1, keepdims=True)
    return np.asarray(table / np.maximum(lengths, 1e-6), np.float32)


def forward(
    model: Model[WordBatch, Floats2d], batch: WordBatch, is_train: bool
) -> tuple[Floats2d, Callable[[Floats2d], Any]]:
    output, backprop = model.layers[0](_vectors_of(batch)[batch.numbers], is_train)

    def backprop_to_nothing(d_output: Floats2d) -> int:
        backprop(d_output)
        return 0  # Thinc's `add` sums the gradients of its layers' inputs.

    return output, backprop_to_nothing


def init(model: Model[WordBatch, Floats2d], X: WordBatch, Y: Any = None) -> None:
    model.layers[0].initialize(X=_vectors_of(X), Y=np.zeros((1, model.get_dim("nO"))))
