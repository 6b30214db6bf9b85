"""Thinc's CPU operations, with faster ones for those that most of a training step uses."""

from typing import Any

import numpy as np
from thinc.api import Model, NumpyOps

_LEVELS = 1 << 16


class _FastOps(NumpyOps):
    # Thinc's ReLU branches on each number, and its dropout draws a double for each.

    def relu(self, X: Any, inplace: bool = False) -> Any:
        return np.maximum(X, 0, out=X if inplace else None)

    def backprop_relu(self, dY: Any, Y: Any, inplace: bool = False) -> Any:
        return np.multiply(dY, Y > 0, out=dY if inplace else None)

    def get_dropout_mask(self, shape: Any, drop: float | None) -> Any:
        if not drop or drop >= 1:
            return super().get_dropout_mask(shape, drop)
        # Seeded from the generator that `fix_random_seed` sets, which is itself slower.
        source, size = np.random.SFC64(np.random.randint(1 << 31)), np.prod(shape)
        draws = source.random_raw(size // 4 + 1).view(np.uint16)[:size].reshape(shape)
        return (draws >= int(drop * _LEVELS)) * np.float32(1 / (1 - drop))


def on_cpu(model: Model[Any, Any]) -> Model[Any, Any]:
    """Keep a model on the CPU, with NumPy's matrix product, which beats BLIS."""
    ops = _FastOps(use_blis=False)
    for node in model.walk():
        node.ops = ops
    return model
