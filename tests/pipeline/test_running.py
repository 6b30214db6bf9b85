"""How a component batches documents, and when it renews its engine."""

import pickle

import pytest
from spacy.tokens import Doc
from spacy.util import ignore_error
from support import PROSE, SENTENCE, SMALL_MODEL, annotation, pipeline

from spacy_it_ctxtagger.engine import analyses, forms
from spacy_it_ctxtagger.errors import WeightsError
from spacy_it_ctxtagger.pipeline import docs, weights


def test_settings_changed_after_use_take_effect_and_are_pickled():
    nlp = pipeline(attrs=["tag"])
    tagger = nlp.get_pipe("ctx_tagger")
    assert not nlp(SENTENCE).has_annotation("LEMMA")
    tagger.attrs, tagger.overwrite = ("tag", "lemma"), False
    for pipe in (tagger, pickle.loads(pickle.dumps(tagger))):
        doc = pipe(Doc(nlp.vocab, words=["Il", "cane"], lemmas=["", "fido"]))
        assert [token.lemma_ for token in doc] == ["il", "fido"]


def test_kept_features_steer_the_lemma():
    nlp = pipeline(overwrite=False)

    def lemma(mood):
        morph = f"Mood={mood}|Number=Sing|Person=3|Tense=Pres|VerbForm=Fin"
        doc = Doc(nlp.vocab, words=["fonda"], tags=["V"], pos=["VERB"], morphs=[morph])
        return nlp(doc)[0].lemma_

    assert (lemma("Ind"), lemma("Sub")) == ("fondare", "fondere")


def test_an_interrupt_leaves_no_cache_half_filled(monkeypatch):
    def interrupt(*args):
        raise KeyboardInterrupt

    nlp = pipeline()
    nlp("Ciao")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(analyses.Analyses, "_analyse", interrupt)
        nlp(PROSE)
    assert annotation(nlp(PROSE)) == annotation(pipeline()(PROSE))


@pytest.mark.parametrize(
    ("factory", "cache"), [("ctx_tagger", analyses), ("ctx_tagger", forms), ("ctx_ner", forms)]
)
def test_each_cache_is_bounded(factory, cache, monkeypatch):
    monkeypatch.setattr(cache, "MAX_FORMS", 10)
    nlp = pipeline(factory)
    nlp(PROSE)
    nlp("Ciao")
    assert nlp.get_pipe(factory)._engine.forms.count == 1


@pytest.mark.parametrize(
    ("length", "batch_size"), [(1, 3), (docs.TOKENS_PER_BATCH // 3 + 1, 99)]
)
def test_a_stream_is_read_one_batch_ahead(nlp, length, batch_size):
    stream = iter([Doc(nlp.vocab, words=["casa"] * length) for _ in range(5)])
    next(nlp.get_pipe("ctx_tagger").pipe(stream, batch_size=batch_size))
    assert len(list(stream)) == 2


def test_a_stream_follows_the_error_handler():
    nlp = pipeline(model=SMALL_MODEL)
    with pytest.raises(WeightsError):
        list(nlp.pipe([SENTENCE]))
    nlp.set_error_handler(ignore_error)
    assert list(nlp.pipe([SENTENCE])) == []


def test_a_file_from_a_newer_version_says_so(monkeypatch):
    tagger = pipeline(model=SMALL_MODEL).get_pipe("ctx_tagger")
    with monkeypatch.context() as patch:
        patch.setattr(weights, "FORMAT_VERSION", weights.FORMAT_VERSION + 1)
        data = tagger.to_bytes()
    with pytest.raises(WeightsError, match="Upgrade the package"):
        tagger.from_bytes(data)
