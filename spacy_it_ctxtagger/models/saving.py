"""Load saved weights into a model that a config has built."""

from typing import Any

import numpy as np
from srsly import msgpack_dumps, msgpack_loads
from thinc.api import Model

# Layers' attributes that shape the weights, but that no dimension shows.
_SHAPING = ("second_window", "memory_reach", "window_size", "max_rows")
# Those that change no weight. The config's values hold, where Thinc would take the file's.
_TUNABLE = ("margin", "word_dropout")


def fits(model: Model, saved: dict[str, Any]) -> bool:
    """Tell whether a new model, with no weights yet, can take the saved ones."""
    return model.can_from_dict(saved, strict=False) and _is_shaped_alike(model, saved)


def load_weights(model: Model, saved: dict[str, Any]) -> None:
    """Take what `Model.to_dict` gave. Raise `ValueError` if it is from another model."""
    if not _is_shaped_alike(model, saved):
        raise ValueError("The layers' settings differ.")
    for attrs in saved["attrs"]:
        if "row_dropout" in attrs:
            _recover_counts(attrs)
        for name in _TUNABLE:
            attrs.pop(name, None)
    model.from_dict(saved)
    for node in model.walk():
        for name in node.grad_names:
            node.set_grad(name, node.ops.xp.zeros_like(node.get_param(name)))


def _is_shaped_alike(model: Model, saved: dict[str, Any]) -> bool:
    return all(
        node.attrs.get(name) == (msgpack_loads(attrs[name]) if name in attrs else None)
        for node, attrs in zip(model.walk(), saved["attrs"], strict=False)
        for name in _SHAPING
    )


def _recover_counts(attrs: dict[str, Any]) -> None:
    """The first files hold each feature's dropout rate in place of its count."""
    weight, rates = map(msgpack_loads, (attrs["word_dropout"], attrs.pop("row_dropout")))
    totals = np.divide(weight, rates, np.full_like(rates, np.inf), where=rates > 0)
    attrs["row_counts"] = msgpack_dumps(totals - weight)
