import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Span
from support import FIXTURES, SMALL_MODEL, examples_of, pipeline, train

from spacy_it_ctxtagger.engine.entities import _best_path
from spacy_it_ctxtagger.files.reading import TextFile
from spacy_it_ctxtagger.training.convert import read_bio

NLP = pipeline("ctx_ner")
TEXT = "Ieri Giulia Moretti è andata a Palermo per la Banca Centrale Europea."


def entities(doc):
    return [(entity.text, entity.label_) for entity in doc.ents]


def test_finds_entities_at_once():
    assert entities(NLP(TEXT)) == [
        ("Giulia Moretti", "PER"),
        ("Palermo", "LOC"),
        ("Banca Centrale Europea", "ORG"),
    ]
    assert entities(NLP("")) == entities(NLP("\n")) == []


def test_an_entity_spans_a_line_break_but_not_a_blank_line():
    assert entities(NLP(TEXT.replace("Giulia ", "Giulia\n")))[0] == ("Giulia\nMoretti", "PER")
    assert not any("\n" in e.text for e in NLP(TEXT.replace("Giulia ", "Giulia\n\n")).ents)


@pytest.mark.parametrize("start", [4, 5])
def test_an_entity_ends_with_its_sentence(start):
    doc = NLP.make_doc("Ho visto Mario Rossi\nLuca Bianchi è partito.")
    doc[start].is_sent_start = True
    assert entities(NLP(doc)) == [("Mario Rossi", "PER"), ("Luca Bianchi", "PER")]


def test_existing_entities_and_blocked_tokens_are_kept():
    doc = NLP.make_doc(TEXT)
    doc.set_ents([Span(doc, 0, 2, "MINE")], blocked=[doc[6:7]], default="missing")
    found = entities(NLP(doc))
    assert found[0] == ("Ieri Giulia", "MINE")
    assert found[-1] == ("Banca Centrale Europea", "ORG")
    assert "Palermo" not in dict(found)


@given(seed=st.integers(0, 10_000))
def test_sequences_are_always_valid(seed):
    rng = np.random.default_rng(seed)
    logits = rng.normal(size=(30, 7)).astype("f")
    passages = np.sort(rng.integers(0, 4, 30)).astype("i")
    starts = (rng.random(30) < 0.2).astype("uint64")
    path = _best_path(
        logits, np.arange(30, dtype="i"), passages, starts, np.zeros(30, "uint64")
    )
    for word, column in enumerate(path):
        if column and column % 2 == 0:
            assert word > 0 and passages[word] == passages[word - 1] and not starts[word]
            assert path[word - 1] in (column - 1, column)


def test_learns_and_scores_whole_entities():
    nlp = pipeline("ctx_ner", model=SMALL_MODEL)
    examples = examples_of(nlp, read_bio(TextFile(FIXTURES / "entities.tsv")))
    scores = train(nlp, examples).evaluate(examples)
    assert (scores["ents_p"], scores["ents_r"], scores["ents_f"]) == (1, 1, 1)
    assert nlp.get_pipe("ctx_ner").labels == ("LOC", "ORG", "PER")
