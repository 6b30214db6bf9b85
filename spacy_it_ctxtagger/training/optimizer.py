"""Adam in one pass over the weights."""

from typing import Any

import numpy as np
from thinc.api import Optimizer

from ..compiled.arrays import Floats
from ..compiled.jit import jit

# A rare feature's moments decay for ever, and denormal numbers are slow.
_TINY = np.float32(1e-30)


def fused_adam(
    learn_rate: Any,
    *,
    L2: float = 0.0,
    beta1: float = 0.9,
    beta2: float = 0.999,
    eps: float = 1e-8,
    grad_clip: float = 1.0,
    use_averages: bool = False,
) -> Optimizer:
    """Registered as `spacy_it_ctxtagger.FusedAdam.v1`: the same steps as Thinc's `Adam.v1`.

    That one makes a dozen passes over the embeddings, which take longer than the batch.
    """
    return _FusedAdam(
        learn_rate,
        L2=L2,
        beta1=beta1,
        beta2=beta2,
        eps=eps,
        grad_clip=grad_clip,
        use_averages=use_averages,
    )


class _FusedAdam(Optimizer):
    def __call__(
        self, key: tuple[int, str], weights: Any, gradient: Any, *, lr_scale: float = 1.0
    ) -> tuple[Any, Any]:
        if not isinstance(weights, np.ndarray) or self.averages is not None:
            return super().__call__(key, weights, gradient, lr_scale=lr_scale)
        if key not in self.mom1:
            self.mom1[key], self.mom2[key] = np.zeros((2, weights.size), np.float32)
        self.nr_update[key] += 1
        weights, gradient = np.ascontiguousarray(weights), np.ascontiguousarray(gradient)
        norm, rate, steps = (
            np.linalg.norm(gradient),
            lr_scale * self.learn_rate,
            self.nr_update[key],
        )
        settings = (
            self.grad_clip / norm if 0 < self.grad_clip < norm else 1,
            self.b1,
            self.b2,
            self.eps,
            rate * (1 - self.b2**steps) ** 0.5 / (1 - self.b1**steps),
            1 - rate * self.L2,
        )
        moments: Any = self.mom1[key], self.mom2[key]
        _step(weights.ravel(), gradient.ravel(), moments, np.array(settings, np.float32))
        return weights, gradient


@jit
def _step(
    weights: Floats, gradient: Floats, moments: tuple[Floats, Floats], settings: Floats
) -> None:
    mom1, mom2 = moments
    clip, beta1, beta2, eps, rate, decay = settings
    zero, one = np.float32(0), np.float32(1)
    for i in range(len(weights)):
        slope = clip * gradient[i]
        first = beta1 * mom1[i] + (one - beta1) * slope
        second = beta2 * mom2[i] + (one - beta2) * slope * slope
        weights[i] = decay * (weights[i] - rate * first / (np.sqrt(second) + eps))
        mom1[i] = zero if abs(first) < _TINY else first
        mom2[i] = zero if second < _TINY else second
        gradient[i] = zero
