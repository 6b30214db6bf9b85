import json
import pickle

import pytest
import spacy
from support import (
    FIXTURES,
    PROSE,
    SENTENCE,
    SENTENCE_TAGS,
    SMALL_MODEL,
    annotation,
    pipeline,
    python,
    toy_examples,
    train,
)
from thinc.api import fix_random_seed

from spacy_it_ctxtagger import load, pretrained
from spacy_it_ctxtagger.errors import WeightsError


def test_disk_bytes_and_pickle(tmp_path):
    nlp = load(entities=True)
    text = PROSE + " Disse 'ciao' a Marta Neri, perche' sì."
    expected = annotation(nlp(text))
    nlp.to_disk(tmp_path)
    assert annotation(spacy.load(tmp_path)(text)) == expected
    assert annotation(load(entities=True).from_bytes(nlp.to_bytes())(text)) == expected
    assert annotation(pickle.loads(pickle.dumps(nlp))(text)) == expected


def test_another_label_set_replaces_the_shipped_one(tmp_path):
    nlp = pipeline()
    examples = toy_examples(nlp, FIXTURES / "english.conllu")
    train(nlp, examples).to_disk(tmp_path)
    for copy in (spacy.load(tmp_path), pipeline().from_bytes(nlp.to_bytes())):
        assert [t.tag_ for t in copy("The dog barks.")] == ["DT", "NN", "VBZ", "."]
        train(copy, toy_examples(copy, FIXTURES / "english.conllu"), 1, initialize=False)


def test_source_then_save(tmp_path):
    source, nlp = pipeline(), spacy.blank("it")
    expected = annotation(source(PROSE))
    nlp.add_pipe("ctx_tagger", source=source)
    assert annotation(nlp(PROSE)) == expected
    nlp.to_disk(tmp_path)
    assert annotation(spacy.load(tmp_path)(PROSE)) == expected


def test_a_bare_initialize_keeps_the_weights():
    nlp = load(entities=True)
    expected = annotation(nlp(PROSE))
    nlp.initialize()
    assert annotation(nlp(PROSE)) == expected


def test_two_processes_under_spawn(tmp_path):
    script = tmp_path / "spawn.py"
    script.write_text(
        "import multiprocessing, sys, spacy_it_ctxtagger\n"
        "if __name__ == '__main__':\n"
        "    multiprocessing.set_start_method('spawn')\n"
        "    nlp = spacy_it_ctxtagger.load(entities=True)\n"
        "    nlp(sys.argv[1])\n"
        "    for doc in nlp.pipe(sys.argv[1:] * 4, n_process=2, batch_size=1):\n"
        "        print(*[t.tag_ for t in doc], *[w.lemma for w in doc[5]._.words])\n"
    )
    lines = python(script, SENTENCE).stdout.decode().splitlines()
    assert lines == [" ".join([*SENTENCE_TAGS, "a", "il"])] * 4


@pytest.mark.parametrize("model", [SMALL_MODEL, {"second_window": 4}])
def test_never_tags_without_weights(model, tmp_path):
    nlp = pipeline(model=model)
    nlp.to_disk(tmp_path)
    for action in (lambda: nlp(SENTENCE), nlp.initialize, lambda: spacy.load(tmp_path)("a")):
        with pytest.raises(WeightsError, match=r"has no weights.*spacy train"):
            action()


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-9],
        lambda data: data[:999_999] + b"!?" + data[1_000_001:],
    ],
)
def test_damaged_files_say_what_to_do(damage, tmp_path, monkeypatch):
    pipeline().to_disk(tmp_path / "saved")
    saved = tmp_path / "saved" / "ctx_tagger" / "weights.bin"
    saved.write_bytes(damage(saved.read_bytes()))
    with pytest.raises(WeightsError, match=r"weights\.bin is damaged\. Restore"):
        spacy.load(tmp_path / "saved")

    shipped = pretrained.weights_path("ctx_tagger").read_bytes()
    (tmp_path / "ctx_tagger.bin").write_bytes(damage(shipped))
    monkeypatch.setattr(pretrained, "FOLDER", tmp_path)
    with pytest.raises(WeightsError, match=r"ctx_tagger\.bin is damaged\. Reinstall"):
        pipeline()(SENTENCE)


@pytest.mark.parametrize("model", [SMALL_MODEL, {"second_window": 4}])
def test_weights_of_another_architecture_are_refused(model):
    with pytest.raises(WeightsError, match="does not fit"):
        pipeline(model=model).from_bytes(pipeline().to_bytes())


def test_a_new_margin_keeps_the_weights_and_takes_effect(tmp_path):
    def probabilities(nlp):
        return nlp.get_pipe("ctx_tagger").probabilities(nlp(PROSE)).tolist()

    pipeline().to_disk(tmp_path)
    override = {"components.ctx_tagger.model.margin": 50}
    wide = pipeline(model={"margin": 50})
    assert [token.tag_ for token in wide(SENTENCE)] == SENTENCE_TAGS
    assert probabilities(wide) != probabilities(pipeline())
    assert probabilities(wide) == probabilities(spacy.load(tmp_path, config=override))


def test_a_new_word_dropout_keeps_the_weights_and_takes_effect():
    def loss(word_dropout):
        override = {"components.ctx_tagger.model.tok2vec.word_dropout": word_dropout}
        nlp = spacy.load(FIXTURES / "saved_v1" / "pipeline", config=override)
        fix_random_seed(0)
        return nlp.get_pipe("ctx_tagger").update(toy_examples(nlp))["ctx_tagger"]

    assert loss(0.0) < loss(2.0) < loss(1e6)
    doc = pipeline(model={"tok2vec": {"word_dropout": 0.5}})(SENTENCE)
    assert [token.tag_ for token in doc] == SENTENCE_TAGS


def test_a_pipeline_saved_in_format_1_gives_the_same_output():
    """Never regenerate this fixture: it stands for the models that users have saved."""
    folder = FIXTURES / "saved_v1"
    nlp = spacy.load(folder / "pipeline")
    expected = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
    doc = nlp(expected["text"])
    assert [list(row) for row in annotation(doc)] == expected["tokens"]
    confidence = nlp.get_pipe("ctx_tagger").probabilities(doc).max(axis=1)
    assert confidence.tolist() == pytest.approx(expected["confidence"], abs=1e-3)
