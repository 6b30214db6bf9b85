"""What spaCy's documentation promises of any pipeline and any trainable component."""

import configparser
import json

import pytest
import spacy
from spacy.cli import info
from support import (
    FIXTURES,
    PROSE,
    ROOT,
    SENTENCE,
    SENTENCE_TAGS,
    SMALL_MODEL,
    annotation,
    examples_of,
    pipeline,
    toy_examples,
    train,
)

from spacy_it_ctxtagger import load
from spacy_it_ctxtagger.errors import WeightsError
from spacy_it_ctxtagger.files.reading import TextFile
from spacy_it_ctxtagger.training.convert import read_bio

NAME = "spacy_it_ctxtagger"


def tags(nlp):
    return [token.tag_ for token in nlp(SENTENCE)]


def english_tagger():
    nlp = pipeline()
    return train(nlp, toy_examples(nlp, FIXTURES / "english.conllu"), 1).get_pipe("ctx_tagger")


def test_loads_by_name(nlp):
    assert annotation(spacy.load(NAME)(PROSE)) == annotation(nlp(PROSE))
    assert spacy.load(NAME, exclude=["ctx_tagger"]).component_names == []
    assert spacy.load(NAME, disable="ctx_tagger").disabled == ["ctx_tagger"]
    vocab = spacy.blank("it").vocab
    assert spacy.load(NAME, vocab=vocab).vocab is vocab


@pytest.mark.parametrize(
    "config",
    [
        {"components.ctx_tagger.model.margin": 7.0},
        {"components": {"ctx_tagger": {"model": {"margin": 7.0}}}},
    ],
)
def test_loads_by_name_with_overrides(config):
    nlp = spacy.load(NAME, config=config)
    assert nlp.get_pipe("ctx_tagger").model.attrs["margin"] == 7
    assert tags(nlp) == SENTENCE_TAGS
    assert load().get_pipe("ctx_tagger").model.attrs["margin"] != 7


def test_a_config_can_source_from_the_name():
    config = {
        "nlp": {"pipeline": ["ctx_tagger"]},
        "components": {"ctx_tagger": {"source": NAME}},
    }
    assert tags(spacy.blank("it", config=config)) == SENTENCE_TAGS


def test_info_has_the_packages_version():
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg", encoding="utf-8")
    assert info(NAME)["version"] == setup["metadata"]["version"]


def test_a_saved_pipeline_keeps_its_length_limit_and_licence(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    saved = spacy.load(tmp_path)
    assert saved.max_length == nlp.max_length == 20_000_000
    assert saved.meta["license"] == "CC BY-NC-SA 4.0"


@pytest.mark.parametrize("factory", ["ctx_tagger", "ctx_ner"])
def test_label_data_sets_the_labels_whatever_the_examples_have(factory):
    shipped = pipeline(factory).get_pipe(factory)
    label_data = json.loads(json.dumps(shipped.label_data))
    assert label_data == shipped.label_data
    nlp = pipeline(factory, model=SMALL_MODEL)
    nlp.config["initialize"]["components"][factory] = {"labels": label_data}
    assert train(nlp, toy_examples(nlp), 1).get_pipe(factory).labels == shipped.labels
    assert nlp(SENTENCE).has_annotation("TAG" if factory == "ctx_tagger" else "ENT_IOB")


def test_given_entity_types_outweigh_the_corpus():
    nlp = pipeline("ctx_ner", model=SMALL_MODEL)
    examples = examples_of(nlp, read_bio(TextFile(FIXTURES / "entities.tsv")))
    nlp.config["initialize"]["components"]["ctx_ner"] = {"labels": ["PER"]}
    train(nlp, examples)
    found = {entity.label_ for example in examples for entity in nlp(example.text).ents}
    assert found == {"PER"}


@pytest.mark.parametrize(("factory", "labels"), [("ctx_tagger", ["S"]), ("ctx_ner", "PER")])
def test_labels_of_another_shape_are_refused(factory, labels):
    nlp = pipeline(factory)
    with pytest.raises(ValueError, match=f"`labels` of '{factory}' must be"):
        nlp.get_pipe(factory).initialize(lambda: toy_examples(nlp), labels=labels)


def test_an_excluded_model_is_neither_written_nor_read(tmp_path):
    trained, nlp = pipeline(), pipeline()
    tagger = train(trained, toy_examples(trained), 1, initialize=False).get_pipe("ctx_tagger")
    tagger.to_disk(tmp_path, exclude=["model"])
    assert (tmp_path / "weights.bin").stat().st_size < len(tagger.to_bytes()) / 2

    pipe, doc = nlp.get_pipe("ctx_tagger"), nlp.make_doc(PROSE)
    before = pipe.probabilities(doc).tolist()
    assert tagger.probabilities(doc).tolist() != before
    pipe.from_bytes(tagger.to_bytes(), exclude=["model"])
    assert pipe.probabilities(doc).tolist() == before
    assert pipe.from_disk(tmp_path).probabilities(doc).tolist() == before


def test_weights_never_run_with_anothers_labels():
    data, nlp = english_tagger().to_bytes(), pipeline()
    tagger = nlp.get_pipe("ctx_tagger")
    tagger.from_bytes(data, exclude=["model", "cfg"])
    assert tags(nlp) == SENTENCE_TAGS
    assert "VBZ" in tagger.from_bytes(data, exclude=["model"]).labels
    with pytest.raises(WeightsError, match="has no weights"):
        nlp(SENTENCE)
    with pytest.raises(WeightsError, match="does not fit"):
        pipeline().get_pipe("ctx_tagger").from_bytes(data, exclude=["cfg"])
