import shutil

import numpy as np
import pytest
import spacy
from support import PROSE, SMALL_MODEL, annotation, pipeline, toy_examples, train
from thinc.api import Config

from spacy_it_ctxtagger import pretrained
from spacy_it_ctxtagger.errors import InputError
from spacy_it_ctxtagger.italian.lexicon import empty_lexicon
from spacy_it_ctxtagger.pipeline import weights
from spacy_it_ctxtagger.training import ship
from spacy_it_ctxtagger.training.ship import ship_pipeline


@pytest.fixture
def package(tmp_path, monkeypatch):
    """A copy of the package's folder of weights, which takes its place."""
    folder = shutil.copytree(pretrained.FOLDER, tmp_path / "pretrained")
    monkeypatch.setattr(pretrained, "FOLDER", folder)
    return folder


def test_a_shipped_model_is_small_and_tags_as_it_did(package, tmp_path, monkeypatch):
    monkeypatch.setattr(weights, "_LARGE_TABLE", 5000)
    nlp = pipeline(model=SMALL_MODEL)
    tagger = train(nlp, toy_examples(nlp), steps=30).get_pipe("ctx_tagger")
    nlp.to_disk(tmp_path / "trained")
    written = ship_pipeline(tmp_path / "trained")
    assert written == [package / "ctx_tagger.bin", package / "ctx_tagger.cfg"]
    assert written[0].stat().st_size < len(pretrained.shipped_lexicon().data)

    shipped = pipeline(**Config().from_disk(written[1])).get_pipe("ctx_tagger")
    doc = nlp.make_doc(PROSE)
    difference = np.abs(shipped.probabilities(doc) - tagger.probabilities(doc)).max()
    # Rounding to 8 bits must show, but only just.
    assert 0 < difference < 0.05


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: pipeline(model=SMALL_MODEL), "must be trained"),
        (lambda: spacy.blank("it"), "has no ctx_tagger"),
    ],
)
def test_refuses_what_cannot_be_shipped(make, message, package, tmp_path):
    before = (package / "ctx_tagger.bin").read_bytes()
    make().to_disk(tmp_path / "saved")
    with pytest.raises(InputError, match=message):
        ship_pipeline(tmp_path / "saved")
    assert (package / "ctx_tagger.bin").read_bytes() == before


def test_the_shipped_weights_outlive_a_new_lexicon(package, monkeypatch):
    expected = annotation(pipeline()(PROSE))
    monkeypatch.setattr(ship, "LEXICON", package / "lexicon.bin")
    ship.ship_lexicon(empty_lexicon().data)
    assert ship.LEXICON.read_bytes() == empty_lexicon().data
    monkeypatch.setattr(weights, "shipped_lexicon", empty_lexicon)
    assert annotation(pipeline()(PROSE)) == expected
