"""Layers for the classic architectures, over a plain vocabulary of lower-cased words."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from spacy.attrs import ORTH, SENT_START
from thinc.api import Dropout, Embed, Model, chain

from ...compiled.arrays import Ints
from ...engine.forms import WordBatch

_Forward = tuple[Any, Callable[[Any], Any]]


def id_windows(size: int) -> Model[tuple[Ints, WordBatch], Any]:
    """Map word IDs to their windows inside the sentence, (words, 2 * size + 1)."""
    return Model("id_windows", _id_windows, attrs={"size": size})


def flattened(embed: Model[Any, Any]) -> Model[Any, Any]:
    """Map windows of IDs to their embeddings, joined in one row."""
    return Model("flatten", _flatten_windows, layers=[embed])


def word_ids(min_count: int, embed: Model[Any, Any]) -> Model[WordBatch, Any]:
    """Number the words seen `min_count` times or more from 1. Any other word is 0.

    Initialising it sets the height of `embed`, the later layer that takes these numbers.
    """
    attrs = {"min_count": min_count, "ids": {}, "reads_batch": True}
    return Model("word_ids", _look_up_words, init=partial(_count_words, embed), attrs=attrs)


def embedded_words(min_count: int, width: int) -> Model[WordBatch, Any]:
    """Map a batch to its words' embeddings, (words, width)."""
    embed = Embed(width)
    return chain(word_ids(min_count, embed), embed, Dropout())


def _lower_case_words(batch: WordBatch) -> list[str]:
    return [form.lower() for form in batch.tokens.texts(batch.tokens[ORTH][batch.positions])]


def _count_words(
    embed: Model, model: Model[WordBatch, Any], X: WordBatch, Y: Any = None
) -> None:
    counts = Counter(_lower_case_words(X))
    kept = sorted(word for word in counts if counts[word] >= model.attrs["min_count"])
    model.attrs["ids"] = {word: index for index, word in enumerate(kept, 1)}
    embed.set_dim("nV", len(kept) + 1)


def _look_up_words(model: Model[WordBatch, Any], batch: WordBatch, is_train: bool) -> _Forward:
    ids = model.attrs["ids"]
    return np.array(
        [ids.get(word, 0) for word in _lower_case_words(batch)], np.int32
    ), _no_gradient


def _no_gradient(d_output: Any) -> None:
    return None


def sentence_numbers(batch: WordBatch) -> Ints:
    """Number each word's sentence: its passage, cut at any boundaries that are set."""
    starts = np.cumsum(batch.tokens[SENT_START] == 1)[batch.positions]
    return np.asarray(np.unique(starts + batch.passages, return_inverse=True)[1], np.int32)


def windows_of_ids(ids: Ints, sentences: Ints, size: int) -> Ints:
    """Give the IDs around each word, with 0 for places outside its sentence."""
    places = np.arange(len(ids))[:, None] + np.arange(-size, size + 1)
    clipped = places.clip(0, len(ids) - 1)
    inside = (places == clipped) & (sentences[clipped] == sentences[:, None])
    return np.asarray(ids[clipped] * inside, np.int32)


def _id_windows(
    model: Model[Any, Any], inputs: tuple[Ints, WordBatch], is_train: bool
) -> _Forward:
    ids, batch = inputs
    return windows_of_ids(ids, sentence_numbers(batch), model.attrs["size"]), _no_gradient


def _flatten_windows(model: Model[Any, Any], windows: Ints, is_train: bool) -> _Forward:
    vectors, backprop = model.layers[0](windows.ravel(), is_train)
    return vectors.reshape(len(windows), -1), lambda d: backprop(d.reshape(vectors.shape))
