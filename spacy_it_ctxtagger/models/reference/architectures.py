"""The registered classic architectures. As in `..architectures`, layers are imported late."""

from typing import Any

from thinc.api import Dropout, Embed, Relu, chain

from ..architectures import Encoder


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
    from ..over_words import over_words
    from .word_ids import flattened, id_windows, word_ids

    span = 2 * window_size + 1
    embed = Embed(width)
    layers: list[Any] = [flattened(embed)]
    inputs = span * width
    if lstm_width:
        from .recurrent import window_lstm

        layers.append(window_lstm(width, lstm_width))
        inputs = 2 * lstm_width
    for outputs in dense_widths:
        layers += [Relu(outputs, inputs), Dropout()]
        inputs = outputs
    classifier = chain(*layers)
    encoder = over_words(
        word_ids(min_count, embed), chain(id_windows(window_size), classifier), width=inputs
    )
    encoder.set_ref("classifier", classifier)
    return encoder


def build_sentence_rnn(*, width: int, hidden_width: int, min_count: int, cell: str) -> Encoder:
    """Registered as `spacy_it_ctxtagger.SentenceRNN.v1`: a BiLSTM or BiGRU."""
    from ..over_words import over_words
    from .recurrent import sentence_rnn
    from .word_ids import embedded_words

    words = embedded_words(min_count, width)
    return over_words(words, sentence_rnn(cell, width, hidden_width), width=2 * hidden_width)


def build_encoder_decoder(
    *, width: int, hidden_width: int, min_count: int, cell: str
) -> Encoder:
    """Registered as `spacy_it_ctxtagger.EncoderDecoder.v1`.

    One network reads the sentence; a second gets only its last state, at every word.
    """
    from ..over_words import over_words
    from .recurrent import encoder_decoder
    from .word_ids import embedded_words

    words = embedded_words(min_count, width)
    return over_words(words, encoder_decoder(cell, width, hidden_width), width=hidden_width)
