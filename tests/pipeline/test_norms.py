import pickle

import pytest
import spacy
from hypothesis import example, given
from hypothesis import strategies as st
from spacy.attrs import IS_STOP, NORM
from spacy.lang.lex_attrs import LEX_ATTRS

from spacy_it_ctxtagger import load

NORMS = {
    "E'": "è",
    "perche'": "perché",
    "Perchè": "perché",
    "dell’": "dell'",
    "gia": "già",
    "xké": "perché",
    "tantooo": "tanto",
    "sùbito": "subito",
    "àncora": "ancora",
    "po’": "po'",
    "de’": "de'",
    "CN": "cn",
    "Casa": "casa",
    "José": "josé",
    "e": "e",
    "«": '"',
}


@pytest.mark.parametrize("copy", ["none", "pickle", "disk"])
def test_norm_is_the_standard_spelling(nlp, copy, tmp_path):
    if copy == "pickle":
        nlp = pickle.loads(pickle.dumps(nlp))
    elif copy == "disk":
        nlp.to_disk(tmp_path)
        nlp = spacy.load(tmp_path)
    assert {form: nlp.vocab[form].norm_ for form in NORMS} == NORMS
    doc = nlp("perche' e' gia nell’acqua bellooo")
    assert [token.is_stop for token in doc] == [True, True, True, True, False, False]


def test_other_pipelines_keep_their_norms(nlp):
    assert spacy.blank("it").vocab["gia"].norm_ == "gia"


def test_a_special_case_is_read_as_its_norm():
    nlp = load()
    nlp.tokenizer.add_special_case("cpt", [{"ORTH": "cpt", "NORM": "capito"}])
    for copy in (nlp, pickle.loads(pickle.dumps(nlp))):
        for text in ("Non ho cpt niente.", "Non ho cpt la parola 'zucca' ieri."):
            token = copy(text)[2]
            assert (token.text, token.norm_, token.lemma_) == ("cpt", "capito", "capire")


PARTS = ["www", "http", "://", ".", "it", "a", "Z", "È", "ª", "@", "/", "7", "€", "!", " ", "ǅ"]


@given(st.lists(st.sampled_from(PARTS) | st.characters(codec="utf-8"), min_size=1).map("".join))
@example("casetta")
@example("Casetta")
@example("x" * 100)
def test_the_other_attributes_are_spacys(nlp, text):
    for attr, getter in LEX_ATTRS.items():
        if attr not in (NORM, IS_STOP):
            assert nlp.vocab.lex_attr_getters[attr](text) == getter(text)
