"""The registered architectures.

spaCy imports this module for any pipeline that has a model, so the layers, which
bring in Numba or PyTorch, are imported only when they are built.
"""

from typing import Any, TypeAlias

from spacy.tokens import Doc
from thinc.api import Dropout, Embed, Model, Relu, add, chain, residual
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
    sizes = [width, hidden_width, window_size, max_rows]
    encoder.attrs["settings"] = [*sizes, word_dropout, include_static_vectors]
    if not include_static_vectors:
        # The fast path is built from these.
        encoder.attrs["window_size"] = window_size
        encoder.set_ref("embed", embed)
        encoder.set_ref("word_dense", word_dense)
        encoder.set_ref("window_dense", window_dense)
    return encoder


def build_plain_window(
    *,
    width: int,
    window_size: int,
    min_count: int,
    dense_widths: list[int],
    lstm_width: int = 0,
) -> Encoder:
    """Registered as `spacy_it_ctxtagger.PlainWindow.v1`.

    The window's embeddings are flattened or, given `lstm_width`, read by a BiLSTM.
    Dense ReLU layers follow, each with dropout at the training's rate.
    """
    from .over_words import over_words
    from .reference.word_ids import flattened_embed, id_windows, word_ids

    span = 2 * window_size + 1
    layers: list[Any] = [flattened_embed(width)]
    inputs = span * width
    if lstm_width:
        from .reference.recurrent import window_lstm

        layers.append(window_lstm(width, lstm_width))
        inputs = 2 * lstm_width
    for outputs in dense_widths:
        layers += [Relu(outputs, inputs), Dropout()]
        inputs = outputs
    classifier = chain(*layers)
    encoder = over_words(
        word_ids(min_count), chain(id_windows(window_size), classifier), width=inputs
    )
    encoder.set_ref("classifier", classifier)
    return encoder


def build_sentence_rnn(*, width: int, hidden_width: int, min_count: int, cell: str) -> Encoder:
    """Registered as `spacy_it_ctxtagger.SentenceRNN.v1`: a BiLSTM or BiGRU."""
    from .over_words import over_words
    from .reference.recurrent import sentence_rnn
    from .reference.word_ids import word_ids

    words = chain(word_ids(min_count), Embed(width), Dropout())
    return over_words(words, sentence_rnn(cell, width, hidden_width), width=2 * hidden_width)


def build_encoder_decoder(
    *, width: int, hidden_width: int, min_count: int, cell: str
) -> Encoder:
    """Registered as `spacy_it_ctxtagger.EncoderDecoder.v1`.

    One network reads the sentence; a second gets only its last state, at every word.
    """
    from .over_words import over_words
    from .reference.recurrent import encoder_decoder
    from .reference.word_ids import word_ids

    words = chain(word_ids(min_count), Embed(width), Dropout())
    return over_words(words, encoder_decoder(cell, width, hidden_width), width=hidden_width)
