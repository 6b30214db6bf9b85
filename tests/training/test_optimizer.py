import numpy as np
import pytest
from thinc.api import Adam, warmup_linear

from spacy_it_ctxtagger.training.optimizer import fused_adam


@pytest.mark.parametrize("grad_clip", [0.0, 1.0, 100.0])
def test_takes_the_same_steps_as_thincs_adam(grad_clip):
    settings = {"L2": 0.05, "beta2": 0.99, "eps": 1e-3, "grad_clip": grad_clip}
    results = []
    for make in (Adam, fused_adam):
        optimizer = make(warmup_linear(0.1, 3, 30), use_averages=False, **settings)
        rng = np.random.default_rng(0)
        weights = rng.normal(size=(20, 7)).astype(np.float32)
        for _ in range(20):
            gradient = rng.normal(size=weights.shape).astype(np.float32)
            gradient[rng.random(len(weights)) < 0.7] = 0
            weights, gradient = optimizer((1, "E"), weights, gradient)
            optimizer.step_schedules()
            assert not gradient.any()
        results.append(weights)
    np.testing.assert_allclose(*results, atol=1e-5)
