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
    from .second_looks import narrow_look
    from .tagger import tagger

    look = narrow_look(size=second_window) if second_window else None
    return tagger(tok2vec, look, second_window=second_window, margin=margin)


def build_memory_tagger(
    tok2vec: Encoder,
    *,
    second_window: int,
    second_width: int,
    memory_width: int,
    memory_reach: int,
    margin: float,
) -> Model:
    """Registered as `spacy_it_ctxtagger.Tagger.v2`: a wide second look, with a gated memory."""
    from .second_looks import wide_look
    from .tagger import tagger

    if min(second_width, memory_reach) < 1 or min(second_window, memory_width) < 0:
        raise ValueError(
            "`second_width` and `memory_reach` must be 1 or more, and `second_window` and "
            "`memory_width` 0 or more. For a model with no second look, use Tagger.v1."
        )
    sizes = {"memory_width": memory_width, "memory_reach": memory_reach}
    look = wide_look(size=second_window, width=second_width, **sizes)
    sizes |= {"second_window": second_window, "second_width": second_width}
    return tagger(tok2vec, look, margin=margin, **sizes)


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
