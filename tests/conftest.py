import os

import pytest
import spacy
from hypothesis import settings
from support import TOY

import spacy_it_ctxtagger
from spacy_it_ctxtagger.files.reading import TextFile
from spacy_it_ctxtagger.training.annotated import join_sentences, write_corpus
from spacy_it_ctxtagger.training.convert import read_treebank

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=150, database=None
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def nlp():
    """The whole pipeline. Tests must not change it."""
    return spacy_it_ctxtagger.load()


@pytest.fixture(scope="session")
def toy_corpus(tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "toy.spacy"
    write_corpus(path, join_sentences(read_treebank(TextFile(TOY))))
    return path


@pytest.fixture
def peer():
    """A new copy of spaCy's own Italian pipeline."""
    name = os.environ.get("CTXTAGGER_PEER", "it_core_news_md")
    if "CTXTAGGER_PEER" not in os.environ and not spacy.util.is_package(name):
        pytest.skip("it_core_news_md is not installed, and CTXTAGGER_PEER is not set")
    return name
