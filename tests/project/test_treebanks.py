"""Floors for the shipped weights on real data. Only dev sets, so no test set steers work."""

import dataclasses
import gzip
import unicodedata

import pytest
from support import ctxtagger, data_file, examples_of, pipeline, python

from spacy_it_ctxtagger.evaluation.official import score_raw_text
from spacy_it_ctxtagger.evaluation.scores import pair_tokens, score
from spacy_it_ctxtagger.files.reading import TextFile
from spacy_it_ctxtagger.formats.treebank import read_sentences
from spacy_it_ctxtagger.jobs.job import Job
from spacy_it_ctxtagger.training.convert import read_bio


def dev(name):
    return list(read_sentences(TextFile(data_file(f"ud/it_{name}-ud-dev.conllu"))))


def accuracy(nlp, sentences):
    scores = score(pair_tokens(nlp, sentences))["accuracy"]
    return {name: 100 * parts["all"]["accuracy"] for name, parts in scores.items()}


@pytest.mark.parametrize(
    ("name", "floors"),
    [
        ("isdt", {"upos": 97.7, "xpos": 97.5, "feats": 97.5, "lemma": 98.4}),
        ("postwita", {"upos": 95.3}),
        ("vit", {"upos": 96.0}),
    ],
)
def test_accuracy(nlp, name, floors):
    scores = accuracy(nlp, dev(name))
    assert {key: scores[key] for key in floors if scores[key] < floors[key]} == {}


def test_raw_text():
    pytest.importorskip("udtools")
    scores = score_raw_text(Job(), dev("isdt"))
    assert scores["Words"]["f1"] > 0.996
    assert scores["Sentences"]["f1"] > 0.96


@pytest.mark.parametrize("recase", [str.lower, str.upper])
def test_case_costs_little(nlp, recase):
    clean = dev("vit")
    recased = [
        dataclasses.replace(s, tokens=[t._replace(form=recase(t.form)) for t in s.tokens])
        for s in clean
    ]
    assert accuracy(nlp, clean)["upos"] - accuracy(nlp, recased)["upos"] <= 0.8


@pytest.mark.parametrize(
    "retype",
    [
        lambda text: text.replace("'", "’"),
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace(" d", "\nd").replace(" ", "  "),
    ],
)
def test_typing_changes_no_tag(nlp, retype):
    def tags(texts):
        return [[t.tag_ for t in doc if not t.is_space] for doc in nlp.pipe(texts)]

    texts = [sentence.text for sentence in dev("vit")]
    assert tags(map(retype, texts)) == tags(texts)


def test_entities():
    nlp = pipeline("ctx_ner")
    examples = examples_of(nlp, read_bio(TextFile(data_file("kind/WN_dev.tsv"))))
    assert nlp.evaluate(examples)["ents_f"] > 0.8


def test_conllu_output_passes_the_ud_validator(tmp_path):
    pytest.importorskip("udtools")
    with gzip.open(data_file("text/novels.txt.gz"), "rt", encoding="utf-8") as novels:
        paragraphs = [*novels.readlines()[::60], *(s.text for s in dev("postwita"))]
    output = tmp_path / "out.conllu"
    ctxtagger("tag", "-o", output, input="\n\n".join(paragraphs).encode())
    validate = "import sys, udtools.cli; sys.exit(udtools.cli.main())"
    assert b"PASSED" in python("-c", validate, "--lang", "it", "--level", 1, output).stderr
