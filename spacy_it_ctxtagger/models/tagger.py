"""The output layers, with a second look at the words where the first is unsure."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from spacy.tokens import Doc
from thinc.api import Dropout, Model, Relu, chain, to_numpy
from thinc.types import Floats2d

from ..compiled.arrays import Floats
from ..engine.forms import read_batch
from .over_words import on_cpu
from .projection import projection
from .windows import window

# Its output is one array of shape (words, columns) for each look.
TaggerModel: TypeAlias = Model[list[Doc], list[Floats]]


def tagger(
    tok2vec: Model[list[Doc], list[Floats2d]], *, second_window: int, margin: float
) -> TaggerModel:
    """Score the words of some documents, once or twice.

    first scores  = C h + c, where h is a word's vector from `tok2vec`
    g             = h + relu(D [h of each word in the second window] + d)
    second scores = F g + f

    Both are trained on every word. A decision uses the second scores if its two best
    first scores are less than `margin` apart. With `second_window` 0 there are none.
    """
    refs: dict[str, Any] = {"tok2vec": tok2vec, "first_output": projection()}
    layers = [tok2vec, on_cpu(refs["first_output"])]
    if second_window:
        refs |= {"second_dense": Relu(), "second_output": projection()}
        layers.append(on_cpu(chain(window(second_window), refs["second_dense"], Dropout())))
        layers.append(on_cpu(refs["second_output"]))
    return Model(
        "ctx_tagger",
        forward,
        init=init,
        layers=layers,
        refs=refs,
        attrs={"second_window": second_window, "margin": margin},
    )


def forward(
    model: TaggerModel, docs: list[Doc], is_train: bool
) -> tuple[list[Floats], Callable[[list[Floats]], Any]]:
    tok2vec, first_output, *second_layers = model.layers
    batch = read_batch(docs)
    encoded, backprop_tok2vec = tok2vec(docs, is_train)
    all_states = np.concatenate([to_numpy(rows) for rows in encoded if len(rows)])
    states = all_states[batch.positions]
    first_scores, backprop_first = first_output(states, is_train)
    scores = [first_scores]
    if second_layers:
        change, backprop_change = second_layers[0]((states, batch), is_train)
        second_scores, backprop_second = second_layers[1](states + change, is_train)
        scores.append(second_scores)

    def backprop(d_scores: list[Floats]) -> Any:
        d_states = backprop_first(d_scores[0])
        if second_layers:
            d_changed = backprop_second(d_scores[1])
            d_states += d_changed
            d_states += backprop_change(d_changed)
        d_all = np.zeros_like(all_states)
        d_all[batch.positions] = d_states
        return backprop_tok2vec(batch.tokens.split(tok2vec.ops.asarray(d_all)))

    return scores, backprop


def init(model: TaggerModel, X: list[Doc], Y: list[Floats]) -> None:
    tok2vec, first_output, *second_layers = model.layers
    # Our encoders count the whole corpus; spaCy's encoders run their sample.
    tok2vec.initialize(X=X if tok2vec.attrs.get("reads_corpus") else X[:10])
    width = tok2vec.maybe_get_dim("nO") or tok2vec.predict(X[:1])[0].shape[1]
    states = np.zeros((1, width), np.float32)
    first_output.initialize(X=states, Y=Y[0])
    if second_layers:
        windows = np.tile(states, 2 * model.attrs["second_window"] + 1)
        model.get_ref("second_dense").initialize(X=windows, Y=states)
        second_layers[1].initialize(X=states, Y=Y[0])
