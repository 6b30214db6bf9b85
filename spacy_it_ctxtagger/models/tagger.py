"""The output layers, with a second look at the words where the first is unsure."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from spacy.tokens import Doc
from thinc.api import Model, to_numpy
from thinc.types import Floats2d

from ..compiled.arrays import Floats, Ints
from ..engine.forms import WordBatch, read_batch
from ..engine.network import has_fast_path
from .ops import on_cpu
from .over_words import encode_words
from .projection import projection
from .second_looks import Encoded, look_again

# Its output is one array of shape (words, columns) for each look.
TaggerModel: TypeAlias = Model[list[Doc], list[Floats]]


def tagger(
    tok2vec: Model[list[Doc], list[Floats2d]],
    second_look: tuple[Model, dict[str, Model]] | None,
    **settings: Any,
) -> TaggerModel:
    """Score the words of some documents, once or twice.

    first scores  = C h + c, where h is a word's vector from `tok2vec`
    second scores = F g + f, where g is its vector from `second_look`

    A decision uses the second scores if its two best first scores are less than
    `margin` apart. `second_look` is a layer, and the names of the layers in it.
    """
    refs: dict[str, Any] = {"tok2vec": tok2vec, "first_output": projection()}
    layers = [tok2vec, on_cpu(refs["first_output"])]
    if second_look:
        refs |= second_look[1] | {"second_output": projection()}
        layers += [on_cpu(second_look[0]), on_cpu(refs["second_output"])]
    return Model("ctx_tagger", forward, init=init, layers=layers, refs=refs, attrs=settings)


def forward(
    model: TaggerModel, docs: list[Doc], is_train: bool
) -> tuple[list[Floats], Callable[[list[Floats]], Any]]:
    return score_words(
        model, read_batch(docs), is_train, lambda first: np.arange(len(first), dtype=np.int32)
    )


def score_words(
    model: TaggerModel, batch: WordBatch, is_train: bool, choose: Callable[[Floats], Ints]
) -> tuple[list[Floats], Callable[[list[Floats]], Any]]:
    """Score twice only the words that `choose` lists, which is given the first scores."""
    tok2vec, first_output, *second_layers = model.layers
    encode = _encode_words if has_fast_path(model) else _encode_docs
    encoded, backprop_encoder = encode(tok2vec, batch, is_train)
    first_scores, backprop_first = first_output(encoded.states, is_train)
    scores = [first_scores]
    if second_layers:
        words = choose(first_scores)
        hidden, backprop_hidden = look_again(second_layers[0], encoded, words, is_train)
        second_scores, backprop_second = second_layers[1](hidden, is_train)
        scores.append(second_scores)

    def backprop(d_scores: list[Floats]) -> Any:
        d_states, d_vectors = backprop_first(d_scores[0]), None
        if second_layers:
            d_looked_at, d_vectors = backprop_hidden(backprop_second(d_scores[1]))
            d_states += d_looked_at
        return backprop_encoder(d_states, d_vectors)

    return scores, backprop


def _encode_words(tok2vec: Model, batch: WordBatch, is_train: bool) -> tuple[Encoded, Any]:
    states, vectors, backprop = encode_words(tok2vec, batch, is_train)
    return Encoded(batch, states, vectors), backprop


def _encode_docs(tok2vec: Model, batch: WordBatch, is_train: bool) -> tuple[Encoded, Any]:
    encoded, backprop_tok2vec = tok2vec(list(batch.tokens.docs), is_train)
    all_states = np.concatenate([to_numpy(rows) for rows in encoded if len(rows)])
    states = all_states[batch.positions]

    def backprop(d_states: Floats, d_vectors: Any) -> Any:
        d_all = np.zeros_like(all_states)
        d_all[batch.positions] = d_states if d_vectors is None else d_states + d_vectors
        return backprop_tok2vec(batch.tokens.split(tok2vec.ops.asarray(d_all)))

    return Encoded(batch, states, states), backprop


def init(model: TaggerModel, X: list[Doc], Y: list[Floats]) -> None:
    tok2vec, first_output, *second_layers = model.layers
    # Our encoders count the whole corpus; spaCy's encoders run their sample.
    tok2vec.initialize(X=X if tok2vec.attrs.get("reads_corpus") else X[:10])
    width = tok2vec.maybe_get_dim("nO") or tok2vec.predict(X[:1])[0].shape[1]
    first_output.initialize(X=_row(width), Y=Y[0])
    if second_layers:
        inputs = width * (2 * model.attrs["second_window"] + 1)
        if model.has_ref("memory"):
            words = tok2vec.get_ref("embed").get_dim("nO") if has_fast_path(model) else width
            inputs += model.get_ref("memory").initialize(X=_row(words)).get_dim("nO")
        hidden = _row(model.attrs.get("second_width", width))
        model.get_ref("second_dense").initialize(X=_row(inputs), Y=hidden)
        second_layers[1].initialize(X=hidden, Y=Y[0])


def _row(width: int) -> Floats:
    return np.zeros((1, width), np.float32)
