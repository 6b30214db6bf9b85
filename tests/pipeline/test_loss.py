import numpy as np
import pytest
from spacy.training import Example
from support import SMALL_MODEL, pipeline, toy_examples, train
from thinc.api import NumpyOps, fix_random_seed

from spacy_it_ctxtagger.pipeline.loss import LABEL_SMOOTHING, Decision, Loss
from spacy_it_ctxtagger.pipeline.word_tally import WordTally


def test_the_gradient_of_sure_doubtful_partial_and_unknown_answers():
    scores = np.random.default_rng(0).normal(size=(4, 5)).astype(np.float32)
    truth = np.array([[0, 1, 0], [0.7, 0, 0.3], [1, 0, 1], [0, 0, 0]], np.float32)
    loss = Loss([Decision.among([4, 0, 2], truth.any(axis=1), truth)])
    loss.add(scores)

    guesses, targets = NumpyOps().softmax(scores[:3, [4, 0, 2]]), truth[:3]
    targets[2] *= guesses[2] / (targets[2] @ guesses[2])
    expected = np.zeros_like(scores)
    expected[:3, [4, 0, 2]] = guesses - targets * (1 - LABEL_SMOOTHING) - LABEL_SMOOTHING / 3
    np.testing.assert_allclose(loss.gradients[0], expected / 4, atol=1e-6)
    assert loss.total == pytest.approx(-(targets * np.log(guesses)).sum(), rel=1e-5)


def test_the_words_drawn_for_the_second_look_stand_for_all():
    fix_random_seed(0)
    count = 40_000
    truth = np.tile(np.float32([1, 0]), (count, 1))
    first = truth * np.linspace(-2, 20, count, dtype=np.float32)[:, None]
    loss = Loss([Decision.among([0, 1], truth.any(axis=1), truth)])
    words = loss.add_and_draw(first)
    assert set(np.flatnonzero(first[:, 0] < 0)) <= set(words)
    assert len(words) < count / 3
    loss.add(np.zeros((len(words), 2), np.float32))
    assert loss.gradients[1][:, 1].sum() == pytest.approx(0.5 - LABEL_SMOOTHING / 2, rel=0.05)


def test_a_batch_with_no_words_teaches_nothing():
    nlp = pipeline(model=SMALL_MODEL)
    tagger = train(nlp, toy_examples(nlp), steps=1).get_pipe("ctx_tagger")
    for texts in ([], [""], [" ", "\n\n"]):
        examples = [Example(nlp.make_doc(text), nlp.make_doc(text)) for text in texts]
        assert tagger.update(examples) == {"ctx_tagger": 0.0}
    assert tagger.loss_per_token(examples) == 0


def test_the_tally_counts_every_word_and_lists_each_once():
    docs = [example.reference for example in toy_examples(pipeline())]
    tally = WordTally()
    listed = [word for part in (docs[:1], docs, docs[1:]) for word in tally.add(part)[0]]
    counts = tally.counts()
    assert sorted(listed) == sorted(counts)
    stops = sum(token.text == "." for doc in docs for token in doc)
    assert [count for word, count in counts.items() if word.form == "."] == [2 * stops]
    assert counts.total() == 2 * sum(map(len, docs))
