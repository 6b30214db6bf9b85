"""Each kind of annotation, alone, moves the loss the right way."""

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Example
from support import SMALL_MODEL, pipeline, toy_examples, train

from spacy_it_ctxtagger.engine.features import LEXICON_COLUMNS
from spacy_it_ctxtagger.engine.forms import read_batch
from spacy_it_ctxtagger.models import feature_embed
from spacy_it_ctxtagger.models.vector_embed import _vectors_of
from spacy_it_ctxtagger.pipeline.gold import ALTERNATIVES

WORDS = ["Il", "cane", "dorme", ".", "Poi", "mangia", "."]


def example(nlp, words=WORDS, predicted=None, **gold):
    return Example(
        Doc(nlp.vocab, words=predicted or words), Doc(nlp.vocab, words=words, **gold)
    )


def loss(nlp, *args, **gold):
    return nlp.pipeline[0][1].loss_per_token([example(nlp, *args, **gold)])


def test_a_pos_without_a_tag_teaches(nlp):
    def with_pos(pos):
        return loss(nlp, ["Il", "cane"], pos=[pos, ""])

    assert 0 < with_pos("DET") < with_pos("PRON")


def test_sentence_starts_teach_and_are_scored(nlp):
    right, wrong = ([place in (0, start) for place in range(7)] for start in (4, 2))
    assert loss(nlp, sent_starts=right) < loss(nlp, sent_starts=wrong)
    scores = [nlp.evaluate([example(nlp, sent_starts=starts)]) for starts in (right, wrong)]
    assert [score["sents_f"] for score in scores] == [1, 0]


def test_the_pieces_of_a_gold_token_teach_nothing(nlp):
    assert loss(nlp, ["dorme"], tags=["S"], pos=["NOUN"]) > 0
    assert loss(nlp, ["dorme"], ["dor", "me"], tags=["S"], pos=["NOUN"]) == 0


def test_an_unknown_label_is_skipped_with_a_warning(nlp):
    with pytest.warns(UserWarning, match="no label NOUN/NN"):
        assert loss(nlp, ["cane"], tags=["NN"], pos=["NOUN"]) == 0


def test_a_teachers_doubts_about_entities_count():
    nlp = pipeline("ctx_ner")
    sure, unsure = (example(nlp, ents=["O"] * 7) for _ in range(2))
    unsure.reference.user_data[ALTERNATIVES] = [(1, "", "B-PER", 0.4)]
    ner = nlp.get_pipe("ctx_ner")
    assert ner.loss_per_token([unsure]) > ner.loss_per_token([sure])


def test_a_hidden_feature_stays_a_row_of_zeros():
    nlp = pipeline(model=SMALL_MODEL)
    model = train(nlp, toy_examples(nlp), 3).get_pipe("ctx_tagger").model
    assert not model.get_ref("tok2vec").get_ref("embed").get_param("E")[0].any()


def test_some_hidden_words_lose_their_lexicon_entry_too(nlp, monkeypatch):
    monkeypatch.setattr(feature_embed, "FEATURE_DROPOUT", 0)
    batch = read_batch([nlp.make_doc("cane " * 1000)])
    embed = feature_embed.feature_embed(width=1, max_rows=100, word_dropout=1e9)
    embed.initialize(X=batch)
    table = np.zeros_like(embed.get_param("E"))
    table[embed.attrs["features"].of_forms(batch.forms.spelled())[0, LEXICON_COLUMNS]] = 1
    table[0] = 0
    embed.set_param("E", table)
    np.random.seed(0)
    share = (embed(batch, is_train=True)[0] == 0).mean()
    assert share == pytest.approx(feature_embed.UNLISTED_SHARE, abs=0.05)


def test_a_static_vector_is_found_by_spelling_or_else_by_key():
    nlp = spacy.blank("it")
    for word, vector in {"roma": [2, 0], "Roma": [0, 2], "cane": [3, 4]}.items():
        nlp.vocab.set_vector(word, np.array(vector, np.float32))
    vectors = _vectors_of(read_batch([nlp("Roma CANE gatto")]))
    np.testing.assert_allclose(vectors, [[0, 1], [0.6, 0.8], [0, 0]])
