"""A layer that embeds each word as the sum of its features' embeddings."""

from collections.abc import Callable
from typing import Any

import numpy as np
from thinc.api import Model
from thinc.types import Floats2d

from ..engine.features import IDENTITY_COLUMNS, LEXICON_COLUMNS, FeatureRows
from ..engine.forms import WordBatch
from ..pretrained import shipped_lexicon
from .rows import add_to_rows, sum_rows

FEATURE_DROPOUT = 0.1
LEAST_WORD_DROPOUT = 0.02
# This share of the hidden words lose their lexicon entry too, as new words lack one.
UNLISTED_SHARE = 0.25


def feature_embed(
    *, width: int, max_rows: int, word_dropout: float
) -> Model[WordBatch, Floats2d]:
    """Map a batch, from `read_batch`, to an array of shape (words, width).

    In training, a word seen n times is hidden with probability
    word_dropout / (word_dropout + n), which teaches the model unknown words.
    The table's height depends on the corpus, so it is not a fixed dimension.
    """
    return Model(
        "feature_embed",
        forward,
        init=init,
        dims={"nO": width},
        params={"E": None},
        attrs={
            "reads_batch": True,
            "features": FeatureRows(),
            "max_rows": max_rows,
            "word_dropout": word_dropout,
            "row_counts": np.zeros(0, np.float32),
        },
    )


def forward(
    model: Model[WordBatch, Floats2d], batch: WordBatch, is_train: bool
) -> tuple[Floats2d, Callable[[Floats2d], Any]]:
    forms, features = batch.forms, model.attrs["features"]
    is_cached = forms.features is features
    of_forms = forms["feature_rows"] if is_cached else features.of_forms(forms.spelled())
    rows = of_forms.take(batch.numbers, axis=0)
    if is_train:
        hidden = np.random.random(rows.shape) < FEATURE_DROPOUT
        weight, counts = model.attrs["word_dropout"], model.attrs["row_counts"][rows[:, :1]]
        rates = LEAST_WORD_DROPOUT + weight / (weight + counts)
        draws = np.random.random(rates.shape)
        hidden[:, :IDENTITY_COLUMNS] = draws < rates
        hidden[:, LEXICON_COLUMNS] |= draws < rates * UNLISTED_SHARE
        rows *= ~hidden

    def backprop(d_vectors: Floats2d) -> int:
        if not model.has_grad("E"):
            model.set_grad("E", np.zeros_like(model.get_param("E")))
        # Adding in place spares a second array the size of the table.
        d_table = model.get_grad("E")
        add_to_rows(d_table, rows, np.ascontiguousarray(d_vectors))
        d_table[0] = 0
        return 0

    return sum_rows(model.get_param("E"), rows), backprop


def init(model: Model[WordBatch, Floats2d], X: WordBatch, Y: Any = None) -> None:
    uses = np.bincount(X.numbers, minlength=X.forms.count)
    max_rows = model.attrs["max_rows"]
    features, counts = FeatureRows.choose(shipped_lexicon(), X.forms.spelled(), uses, max_rows)
    table = np.random.normal(0, 0.05, (len(counts), model.get_dim("nO")))
    table[0] = 0
    model.attrs["features"] = features
    model.attrs["row_counts"] = np.maximum(counts, 1).astype(np.float32)
    model.set_param("E", table.astype(np.float32))
    model.set_grad("E", np.zeros(table.shape, np.float32))
