"""Helpers that several test files share."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Adam, fix_random_seed

from spacy_it_ctxtagger.files.reading import TextFile
from spacy_it_ctxtagger.training.annotated import join_sentences, make_doc
from spacy_it_ctxtagger.training.convert import read_treebank

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "tests" / "fixtures"
TOY = FIXTURES / "toy.conllu"
SENTENCE = "Io adoro dare da mangiare al mio cane mentre leggo il giornale."
SENTENCE_TAGS = "PE V V E V E_RD AP S CS V RD S FS".split()
PROSE = (
    "Quando arrivammo alla stazione, il treno era già partito. «Dimmelo tu» rispose "
    "la vecchia, e chiuse la porta.\n\nI conti non tornano: chi li ha\nfatti  dovrà "
    "rifarli entro lunedì. Che sia colpa del caldo? Marta porta sempre la sua parte."
)
SMALL_MODEL = {"tok2vec": {"width": 24, "hidden_width": 40, "max_rows": 2000}}


def window_model(window_size=2, **settings):
    encoder = {
        "@architectures": "spacy_it_ctxtagger.WindowEncoder.v1",
        "window_size": window_size,
        "word_dropout": 2.0,
        **SMALL_MODEL["tok2vec"],
    }
    model = {"@architectures": "spacy_it_ctxtagger.Tagger.v1", "tok2vec": encoder}
    return model | {"second_window": 2, "margin": 1.5} | settings


def memory_model(**settings):
    sizes = {"second_width": 50, "memory_width": 10, "memory_reach": 12}
    return window_model(**{"@architectures": "spacy_it_ctxtagger.Tagger.v2"} | sizes | settings)


def data_file(name):
    """Give a file from the folder of treebanks and texts, or skip the test."""
    if "CTXTAGGER_DATA" not in os.environ:
        pytest.skip("CTXTAGGER_DATA does not name a folder of treebanks and texts")
    return Path(os.environ["CTXTAGGER_DATA"], name).resolve()


def pipeline(factory="ctx_tagger", **config):
    nlp = spacy.blank("it")
    nlp.add_pipe(factory, config=config)
    return nlp


def annotation(doc):
    return [
        (t.text, t.tag_, t.pos_, t.lemma_, str(t.morph), t.is_sent_start, t.ent_type_)
        for t in doc
    ]


def examples_of(nlp, sentences):
    docs = [make_doc(nlp.vocab, tokens) for tokens in join_sentences(sentences)]
    return [Example(Doc(nlp.vocab, words=[t.text for t in doc]), doc) for doc in docs]


def toy_examples(nlp, path=TOY):
    return examples_of(nlp, read_treebank(TextFile(path)))


def train(nlp, examples, steps=60, initialize=True):
    fix_random_seed(0)
    if initialize:
        nlp.initialize(lambda: examples)
    optimizer = Adam(0.01)
    for _ in range(steps):
        nlp.update(examples, sgd=optimizer)
    return nlp


def python(*args, check=True, **options):
    """Run this interpreter, and give the finished process."""
    options.setdefault("stdin", None if "input" in options else subprocess.DEVNULL)
    done = subprocess.run([sys.executable, *map(str, args)], capture_output=True, **options)
    assert not check or done.returncode == 0, (done.stdout + done.stderr).decode()
    return done


def ctxtagger(*args, **options):
    return python("-m", "spacy_it_ctxtagger", *args, **options)


def failure(*args, **options):
    """Run a command that must fail with one line, and give that line."""
    done = ctxtagger(*args, check=False, **options)
    assert done.returncode != 0
    [line] = done.stderr.decode().splitlines()
    return line
