import random

from spacy.tokens import Doc
from support import FIXTURES, SMALL_MODEL, pipeline, toy_examples, train

from spacy_it_ctxtagger.italian.cells import fits
from spacy_it_ctxtagger.training.harmonise import listed_cells


def contradictions(nlp, words):
    return [
        token.text
        for token in nlp(Doc(nlp.vocab, words=words))
        if "_" not in token.tag_ and (cells := listed_cells(token.text, token.pos_))
        if not fits(str(token.morph), cells)
    ]


def test_even_a_poor_model_keeps_to_the_lexicon():
    nlp = pipeline(model=SMALL_MODEL)
    train(nlp, toy_examples(nlp), steps=3)
    # The toy treebank has these words' cells, though not the words.
    words = "canta ridevano tavolo sedie rossa la il .".split() * 30
    random.Random(0).shuffle(words)
    assert contradictions(nlp, words) == []
    assert contradictions(pipeline(model=SMALL_MODEL).from_bytes(nlp.to_bytes()), words) == []


def test_another_language_is_not_held_to_it():
    nlp = pipeline(model=SMALL_MODEL)
    train(nlp, toy_examples(nlp, FIXTURES / "english.conllu"), steps=1)
    assert not nlp.get_pipe("ctx_tagger").scheme.open_bundles.sets
