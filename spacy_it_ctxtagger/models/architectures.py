"""The registered architectures.

spaCy imports this module for any pipeline that has a model, so the layers, which
bring in Numba or PyTorch, are imported only when they are built.
"""

from typing import Any, TypeAlias

from spacy.tokens import Doc
from thinc.api import Dropout, Model, Relu, add, chain, residual
from thinc.types import Floats2d

Encoder: TypeAlias = Model[list[Doc], list[Floats2d]]


def build_tagger(tok2vec: Encoder, *, second_window: int = 0, margin: float = 0.0) -> Model:
    """Registered as `spacy_it_ctxtagger.Tagger.v1`: output layers over any encoder."""
    from .tagger import tagger

    return tagger(tok2vec, second_window=second_window, margin=margin)


def build_window_encoder(
    *,
    width: int,
    hidden_width: int,
    window_size: int,
    max_rows: int,
    word_dropout: float,
    include_static_vectors: bool = False,
) -> Encoder:
    """Registered as `spacy_it_ctxtagger.WindowEncoder.v1`.

    e = the sum of a word's feature embeddings          (width)
    w = e + relu(A e + a)                               (width)
    h = relu(B [w of each word in the window] + b)      (hidden_width)
    """
    from .feature_embed import feature_embed
    from .over_words import over_words
    from .vector_embed import vector_embed
    from .windows import window

    embed = feature_embed(width=width, max_rows=max_rows, word_dropout=word_dropout)
    word_dense = Relu(width, width)
    window_dense = Relu(hidden_width, width * (2 * window_size + 1))
    first: Any = add(embed, vector_embed(width)) if include_static_vectors else embed
    encoder = over_words(
        chain(first, residual(word_dense), Dropout()),
        chain(window(window_size), window_dense, Dropout()),
        width=hidden_width,
    )
    if not include_static_vectors:
        # The fast path is built from these.
        encoder.attrs["window_size"] = window_size
        encoder.set_ref("embed", embed)
        encoder.set_ref("word_dense", word_dense)
        encoder.set_ref("window_dense", window_dense)
    return encoder
