import numpy as np
import pytest
import spacy
from support import PROSE, memory_model, pipeline, toy_examples, train, window_model

from spacy_it_ctxtagger.engine.forms import read_batch
from spacy_it_ctxtagger.models.tagger import score_words

SPACY_ENCODER = dict(spacy.blank("it").get_factory_meta("tok2vec").default_config["model"])


@pytest.mark.parametrize(
    "config",
    [window_model(), memory_model(), memory_model(tok2vec=SPACY_ENCODER | {"depth": 1})],
    ids=["window", "memory", "memory over another encoder"],
)
def test_backprop_gives_the_slope_of_the_scores(config):
    nlp = pipeline(model=config)
    model = train(nlp, toy_examples(nlp), steps=5).get_pipe("ctx_tagger").model
    batch = read_batch([nlp.make_doc(PROSE), nlp.make_doc("Il gatto dorme.")])

    def run():
        return score_words(
            model, batch, False, lambda first: np.arange(0, len(first), 2, dtype=np.int32)
        )

    scores, backprop = run()
    rng = np.random.default_rng(0)
    # The second look counts for more, so that a wrong term of its gradient shows.
    d_scores = [rng.normal(0, 5**i, s.shape).astype(np.float32) for i, s in enumerate(scores)]
    backprop([d.copy() for d in d_scores])
    gradients = model.get_gradients()
    assert len(gradients) >= 11
    for key, (weights, gradient) in gradients.items():
        length, totals = np.linalg.norm(gradient), []
        for step in (0.001, -0.001):
            with model.use_params({key: weights + step * gradient / length}):
                totals.append(sum(map(np.vdot, run()[0], map(np.float64, d_scores))))
        assert (totals[0] - totals[1]) / 0.002 == pytest.approx(length, rel=0.02), key


def test_settings_that_make_no_layer_are_refused():
    with pytest.raises(ValueError, match="`second_width` and `memory_reach` must be"):
        pipeline(model=memory_model(second_width=0))
