from contextlib import nullcontext
from itertools import product

import pytest
import spacy
from support import PROSE, annotation

from spacy_it_ctxtagger import load

# Words that are also tags, entity types, features and later lemmas.
CLASHING = "A Roma piove, E _ _SP S PER LOC Number Number=Sing Definite: sblorfare, rosso."
TEXTS = [CLASHING, "Loro sblorfavano a Roma la  casa rossa.\n", PROSE]


def read(doc):
    """Read every string that a token has."""
    return annotation(doc), [(list(token.morph), token._.words) for token in doc]


@pytest.fixture(scope="module")
def expected():
    return list(map(read, load(entities=True).pipe(TEXTS)))


@pytest.mark.parametrize("zones", list(product([True, False], repeat=2)))
def test_zones_in_any_order(zones, expected):
    nlp = load(entities=True)
    for text, in_zone in zip(
        [0, 1, 1, 2, 0, 1], [*zones, True, True, False, False], strict=True
    ):
        with nlp.memory_zone() if in_zone else nullcontext():
            assert read(nlp(TEXTS[text])) == expected[text]


def test_zones_of_another_vocabulary(expected):
    nlp, other = load(entities=True), load(exclude=["ctx_tagger"])
    for text, in_zone in [(0, True), (1, True), (1, False), (0, False), (2, False)]:
        with other.memory_zone() if in_zone else nullcontext():
            assert read(nlp(other(TEXTS[text]))) == expected[text]


def test_zones_with_workers(expected):
    nlp = load(entities=True)
    for text in (0, 1, 2, 0):
        with nlp.memory_zone():
            docs = nlp.pipe([TEXTS[text]] * 2, n_process=2, batch_size=1)
            assert list(map(read, docs)) == [expected[text]] * 2
    assert list(map(read, nlp.pipe(TEXTS))) == expected


def test_a_sourced_component_in_zones():
    nlp = spacy.blank("it")
    nlp.add_pipe("ctx_tagger", source=load())
    with nlp.memory_zone():
        nlp(CLASHING)
    assert nlp("La casa rossa")[2].tag_ == "A"
