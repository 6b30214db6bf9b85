"""The fast path: the same function as the plain forward pass, arranged differently.

A word's product with each position's slice of the window layer is computed once and
cached, so that the layer costs a few additions for each token.
"""

from typing import Any

import numpy as np

from .arrays import Floats, Ints, with_room
from .batch import Batch
from .fast_pass import PROTECTED_RUNS, RUN_LENGTH, Memory, Weights, fast_pass
from .lanes import LANES
from .scores import Menus
from .tagger import TaggerModel
from .word_features import COLUMN_COUNT

CACHED_FORMS = 1 << 14
_CACHE_LINE = 64
_NOTHING = np.zeros((0, 0), np.float32)


def has_fast_path(model: TaggerModel) -> bool:
    """Tell whether the model's encoder is one whose words can be cached."""
    return bool(model.get_ref("tok2vec").has_ref("window_dense"))


def _zeros(rows: int, columns: int) -> Floats:
    """Allocate a matrix whose rows are whole lanes, aligned to cache lines."""
    columns += -columns % LANES
    memory = np.zeros(rows * columns + _CACHE_LINE, np.float32)
    start = -memory.ctypes.data % _CACHE_LINE // memory.itemsize
    return memory[start : start + rows * columns].reshape(rows, columns)


def _padded(values: Any) -> Floats:
    matrix = _zeros(*values.shape)
    matrix[:, : values.shape[1]] = values
    return matrix


def tile(weights: Any, bias: Any) -> Floats:
    """Lay out weights of shape (output parts, outputs, input parts, inputs).

    Each run of `LANES` outputs gets a row for its bias, then one for each input.
    """
    parts, outputs, _, inputs = weights.shape
    extra = (0, -outputs % LANES)
    weights = np.pad(weights, ((0, 0), extra, (0, 0), (0, -inputs % LANES)))
    bias = np.pad(bias.reshape(parts, outputs), ((0, 0), extra)).reshape(-1, LANES, 1)
    tiles = np.concatenate([bias, weights.reshape(len(bias), LANES, -1)], axis=2)
    return _padded(tiles.transpose(0, 2, 1).reshape(-1, LANES))


def _params(model: Any, name: str) -> tuple[Any, Any]:
    layer = model.get_ref(name)
    return layer.get_param("W"), layer.get_param("b")


def _dense_tiles(weights: Any, bias: Any, inputs: int) -> Floats:
    return tile(weights.reshape(1, len(bias), -1, inputs), bias)


def _output_rows(weights: Any, bias: Any) -> Floats:
    return _padded(np.column_stack([_padded(weights), bias]))


def _arrange(model: TaggerModel, leading: int) -> Weights:
    encoder = model.get_ref("tok2vec")
    table = encoder.get_ref("embed").get_param("E")
    width, hidden = table.shape[1], encoder.get_dim("nO")
    window_size, second_window = (encoder.attrs["window_size"], model.attrs["second_window"])
    window_weights, window_bias = _params(encoder, "window_dense")
    by_position = window_weights.reshape(hidden, -1, 1, width).swapaxes(0, 1)
    # Every window has its middle word, so that word's product carries the bias.
    position_biases = np.pad(window_bias[None], ((window_size, window_size), (0, 0)))
    first_weights, first_bias = _params(model, "first_output")
    return Weights(
        _padded(table) if width % LANES or not table.flags.writeable else table,
        _dense_tiles(*_params(encoder, "word_dense"), width),
        tile(by_position, position_biases),
        _dense_tiles(first_weights[:leading], first_bias[:leading], hidden)
        if leading
        else _NOTHING,
        _output_rows(first_weights, first_bias),
        _dense_tiles(*_params(model, "second_dense"), hidden) if second_window else _NOTHING,
        _output_rows(*_params(model, "second_output")) if second_window else _NOTHING,
        float(model.attrs["margin"] if second_window else 0),
        window_size,
        second_window,
    )


class FastReader:
    """Holds copies of a model's weights, so it must be dropped when they change."""

    def __init__(self, model: TaggerModel, menus: Menus) -> None:
        encoder = model.get_ref("tok2vec")
        self._feature_rows = encoder.get_ref("embed").attrs["features"]
        self._menus, self._masks = menus, _NOTHING
        self._weights = weights = _arrange(model, len(menus.following))
        rows = RUN_LENGTH + 2 * (weights.window_size + weights.second_window)
        slots = max(CACHED_FORMS, (PROTECTED_RUNS + 1) * rows)
        states = _zeros(rows + 1, encoder.get_dim("nO"))
        self._form_count = 0
        self._memory = Memory(
            features=np.zeros((0, COLUMN_COUNT), np.int32),
            slot_of=np.zeros(0, np.int32),
            products=_zeros(slots, (2 * weights.window_size + 1) * states.shape[1]),
            owners=np.full((slots + 1, 2), -1, np.int32),
            sums=_zeros(rows, weights.table.shape[1]),
            vectors=_zeros(rows, weights.table.shape[1]),
            states=states,
            second_states=_zeros(*states.shape),
            leading_scores=_zeros(rows, len(menus.following)),
        )

    def decide(self, batch: Batch, choices: Ints) -> None:
        self._run(batch, choices, _NOTHING)

    def logits(self, batch: Batch, menus: Ints, width: int) -> Floats:
        logits = np.full((len(menus), width), -np.inf, np.float32)
        self._run(batch, menus[None].copy(), logits)
        return logits

    def _run(self, batch: Batch, choices: Ints, logits: Floats) -> None:
        if batch.new.keys:
            self._add_forms(batch)
        menus = self._menus
        if len(self._masks) != len(menus.table):
            self._mask_menus()
        fast_pass(
            self._weights, self._memory, batch.numbers, batch.passages,
            menus.table, self._masks, menus.following, choices, logits,
        )  # fmt: skip

    def _add_forms(self, batch: Batch) -> None:
        known = self._form_count
        self._form_count = count = known + len(batch.new.keys)
        if count > len(self._memory.slot_of):
            self._memory = self._memory._replace(
                features=with_room(self._memory.features, count),
                slot_of=with_room(self._memory.slot_of, count, -1),
            )
        self._memory.features[known:count] = self._feature_rows.of_forms(batch.new)

    def _mask_menus(self) -> None:
        leading = len(self._menus.following)
        self._masks = _zeros(len(self._menus.table), leading)
        self._masks[:] = -np.inf
        for mask, row in zip(self._masks, self._menus.table, strict=True):
            columns = row[1 : row[0] + 1]
            mask[columns[columns < leading]] = 0
