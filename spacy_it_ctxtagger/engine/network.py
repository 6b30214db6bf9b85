"""The fast path: the same function as the plain forward pass, arranged differently.

A word's product with each position's slice of the window layer is computed once and
cached, so that the layer costs a few additions for each token.
"""

from typing import Any

import numpy as np
from thinc.api import Model

from ..compiled.arrays import Floats, Ints
from ..compiled.lanes import LANES
from .fast_pass import LONG_SET, RUN_LENGTH, Memory, SetLayout, Weights, fast_pass
from .features import COLUMN_COUNT, FeatureRows
from .forms import WordBatch
from .labels import CandidateSets

CACHED_FORMS = 1 << 14
_CACHE_LINE = 64
_NOTHING = np.zeros((0, 0), np.float32)


def has_fast_path(model: Model) -> bool:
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


def _gate_tiles(model: Model, width: int) -> Floats:
    if not model.has_ref("memory"):
        return _NOTHING
    weights, bias = _params(model.get_ref("memory"), "gates")
    return tile(weights.reshape(4, -1, 1, width), bias)


def _second_tiles(model: Model, hidden: int) -> Floats:
    """Pad each state and each memory among the second look's inputs to whole lanes."""
    weights, bias = _params(model, "second_dense")
    widths = [hidden] * (2 * model.attrs["second_window"] + 1)
    widths += [model.attrs.get("memory_width", 0)] * 2
    padded = np.hstack([_padded(part) for part in np.hsplit(weights, np.cumsum(widths[:-1]))])
    return _dense_tiles(padded, bias, padded.shape[1])


def _arrange(model: Model) -> Weights:
    encoder = model.get_ref("tok2vec")
    table = encoder.get_ref("embed").get_param("E")
    width, hidden = table.shape[1], encoder.get_dim("nO")
    window_size, second_window = (encoder.attrs["window_size"], model.attrs["second_window"])
    looks_twice = model.has_ref("second_dense")
    memory_reach = model.attrs["memory_reach"] if model.has_ref("memory") else 0
    window_weights, window_bias = _params(encoder, "window_dense")
    by_position = window_weights.reshape(hidden, -1, 1, width).swapaxes(0, 1)
    # Every window has its middle word, so that word's product carries the bias.
    position_biases = np.pad(window_bias[None], ((window_size, window_size), (0, 0)))
    return Weights(
        _padded(table) if width % LANES or not table.flags.writeable else table,
        _dense_tiles(*_params(encoder, "word_dense"), width),
        tile(by_position, position_biases),
        _gate_tiles(model, width),
        _output_rows(*_params(model, "first_output")),
        _second_tiles(model, hidden) if looks_twice else _NOTHING,
        _output_rows(*_params(model, "second_output")) if looks_twice else _NOTHING,
        np.float32(model.attrs["margin"] if looks_twice else 0),
        second_window,
        memory_reach,
        reach=max(window_size + second_window, memory_reach),
        is_residual="second_width" not in model.attrs,
    )


def _lay_out(model: Model, sets: CandidateSets) -> SetLayout:
    weights, bias = _params(model, "first_output")
    groups = np.array(list(map(len, sets.columns)), np.int32)
    table = np.zeros((len(groups), 1 + groups.max()), np.int32)
    tiles = [np.zeros((0, LANES), np.float32)] * LONG_SET
    for number, columns in enumerate(sets.columns):
        table[number, : len(columns) + 1] = len(columns), *columns
        if len(columns) >= LONG_SET:
            # Spare lanes get a score that never wins.
            spare = -len(columns) % LANES
            set_weights = np.pad(weights[columns], ((0, spare), (0, 0)))
            set_bias = np.pad(bias[columns], (0, spare), constant_values=-np.inf)
            groups[number] = len(tiles)
            tiles.append(_dense_tiles(set_weights, set_bias, weights.shape[1]))
    return SetLayout(
        table,
        sets.following,
        groups,
        _padded(np.concatenate(tiles)),
        np.cumsum([0, *map(len, tiles)]),
        _zeros(RUN_LENGTH, table.shape[1]),
    )


class FastDecoder:
    """Holds copies of a model's weights, so it must be dropped when they change."""

    def __init__(self, model: Model, sets: CandidateSets) -> None:
        encoder = model.get_ref("tok2vec")
        self.features: FeatureRows | None = encoder.get_ref("embed").attrs["features"]
        self._model, self._sets = model, sets
        self._params = [
            (node, name, node.get_param(name))
            for node in model.walk()
            for name in node.param_names
        ]
        self._weights = weights = _arrange(model)
        self._layout: SetLayout | None = None
        rows = RUN_LENGTH + 2 * weights.reach
        slots = max(CACHED_FORMS, 2 * rows)
        states = _zeros(rows, encoder.get_dim("nO"))
        memory_width = _zeros(0, model.attrs.get("memory_width", 0)).shape[1]
        second_inputs = (2 * weights.second_window + 1) * states.shape[1] + 2 * memory_width
        self._memory = Memory(
            features=np.zeros((0, COLUMN_COUNT), np.int32),
            slot_of=np.zeros(0, np.int32),
            products=_zeros(slots, (2 * encoder.attrs["window_size"] + 1) * states.shape[1]),
            gates=_zeros(slots, 4 * memory_width),
            owners=np.full((slots + 1, 3), -1, np.int32),
            sums=_zeros(rows, weights.table.shape[1]),
            vectors=_zeros(rows, weights.table.shape[1]),
            states=states,
            second_inputs=_zeros(rows, second_inputs),
            second_states=_zeros(rows, model.attrs.get("second_width", states.shape[1])),
        )

    def is_stale(self) -> bool:
        for node, name, param in self._params:  # noqa: SIM110
            if node.get_param(name) is not param:
                return True
        return False

    def decide(self, batch: WordBatch, choices: Ints) -> None:
        self._run(batch, choices, _NOTHING)

    def logits(self, batch: WordBatch, sets: Ints, width: int) -> Floats:
        logits = np.full((len(sets), width), -np.inf, np.float32)
        self._run(batch, sets[None].copy(), logits)
        return logits

    def _run(self, batch: WordBatch, choices: Ints, logits: Floats) -> None:
        features, memory = batch.forms["feature_rows"], self._memory
        if features is not memory.features:
            extra = len(features) - len(memory.slot_of)
            slot_of = np.pad(memory.slot_of, (0, extra), constant_values=-1)
            self._memory = memory = memory._replace(features=features, slot_of=slot_of)
        sets, layout = self._sets, self._layout
        if layout is None or len(layout.table) < len(sets.columns):
            layout = self._layout = _lay_out(self._model, sets)
        if layout.following is not sets.following:
            layout = self._layout = layout._replace(following=sets.following)
        fast_pass(self._weights, layout, memory, batch.numbers, batch.passages, choices, logits)
