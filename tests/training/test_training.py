import json

import pytest
import spacy
import srsly
from spacy.cli._util import app, parse_config_overrides
from spacy.cli.convert import convert
from spacy.cli.evaluate import evaluate
from spacy.cli.init_pipeline import init_vectors_cli
from spacy.cli.train import train as spacy_train
from spacy.util import load_config, load_model_from_config
from support import (
    FIXTURES,
    ROOT,
    SENTENCE,
    SMALL_MODEL,
    TOY,
    examples_of,
    pipeline,
    toy_examples,
    train,
)
from typer.testing import CliRunner

from spacy_it_ctxtagger.errors import WeightsError
from spacy_it_ctxtagger.files.reading import TextFile
from spacy_it_ctxtagger.pipeline.gold import ALTERNATIVES
from spacy_it_ctxtagger.training.annotated import join_sentences, write_corpus
from spacy_it_ctxtagger.training.convert import read_bio, read_treebank

CONFIGS = ROOT / "configs"
DEFAULT = CONFIGS / "default.cfg"
MODELS = srsly.read_yaml(CONFIGS / "reference" / "models.yml") | {"ner": "configs/ner.cfg"}
RECURRENT = ("lstm", "gru")


def run_config(config, corpus, folder, steps=60, **overrides):
    """Run `spacy train` briefly, and give the pipeline and its log."""
    settings = {
        "paths.train": str(corpus),
        "paths.dev": str(corpus),
        "paths.log": str(folder / "log.jsonl"),
        "training.max_steps": steps,
        "training.max_epochs": 0,
        "training.eval_frequency": steps - 1,
    }
    spacy_train(config, folder, overrides=overrides | settings)
    log = list(map(json.loads, (folder / "log.jsonl").read_text().splitlines()))
    return spacy.load(folder / "model-last"), log


def model_named(name):
    """Give a model's config and overrides, or skip the test if it cannot be built."""
    if any(cell in name for cell in RECURRENT):
        pytest.importorskip("torch")
    path, *overrides = MODELS[name].split()
    return ROOT / path, parse_config_overrides(overrides)


@pytest.fixture(scope="module")
def entity_corpus(tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "entities.spacy"
    write_corpus(path, join_sentences(read_bio(TextFile(FIXTURES / "entities.tsv"))))
    return path


@pytest.mark.parametrize("config", sorted(CONFIGS.rglob("*.cfg")), ids=lambda path: path.stem)
def test_spacys_commands_take_every_config(config, toy_corpus, entity_corpus, tmp_path):
    if "SentenceRNN" in config.read_text():
        pytest.importorskip("torch")
    [name] = load_config(config)["nlp"]["pipeline"]
    corpus = entity_corpus if name == "ctx_ner" else toy_corpus

    def run(*command):
        arguments = [*command, "--paths.train", corpus, "--paths.dev", corpus]
        return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).output

    assert "Config is valid" in CliRunner().invoke(app, ["debug", "config", str(config)]).output
    assert "model looks good" in run("debug", "model", config, name)
    # It goes on to say that the corpus is too small.
    assert "Summary" in run("debug", "data", config)
    run("init", "labels", config, tmp_path)

    settings = load_config(config)
    labels = {"@readers": "spacy.read_labels.v1", "path": str(tmp_path / f"{name}.json")}
    settings["initialize"]["components"][name] = {"labels": labels | {"require": True}}
    nlp = load_model_from_config(settings)
    nlp.initialize()
    assert nlp.get_pipe(name).label_data == srsly.read_json(labels["path"])
    assert {"PER", "E_RD"} & set(nlp.get_pipe(name).labels)


@pytest.mark.parametrize("name", MODELS)
def test_every_config_learns(name, toy_corpus, entity_corpus, tmp_path):
    config, overrides = model_named(name)
    corpus = entity_corpus if name.endswith("ner") else toy_corpus
    if name == "static_vectors":
        (tmp_path / "vectors.txt").write_text("2 3\ngatto 1 0 2\nmangia 0 3 1\n")
        init_vectors_cli(
            "it",
            tmp_path / "vectors.txt",
            tmp_path / "vectors",
            -1,
            0,
            "default",
            None,
            False,
            None,
            "ORTH",
        )
        overrides["paths.vectors"] = str(tmp_path / "vectors")
    if "min_count" in config.read_text():
        component = load_config(config)["nlp"]["pipeline"][0]
        overrides[f"components.{component}.model.tok2vec.min_count"] = 1
        overrides["training.optimizer.learn_rate"] = 0.01
        # At 0.9, two dropouts need thousands of steps to learn anything.
        overrides["training.dropout"] = 0.2
    nlp, log = run_config(config, corpus, tmp_path, **overrides)
    assert log[-1]["train_loss"] < 0.9 * log[0]["train_loss"]
    assert log[-1]["dev_accuracy"] > log[0]["dev_accuracy"]
    assert nlp.resume_training()
    assert nlp(SENTENCE).has_annotation("ENT_IOB" if name.endswith("ner") else "TAG")


@pytest.mark.parametrize("name", ["sentence_bilstm", "sentence_bigru", "encoder_decoder_gru"])
def test_sentence_models_train_on_english(name, tmp_path):
    config, overrides = model_named(name)
    corpus = tmp_path / "english.spacy"
    write_corpus(corpus, read_treebank(TextFile(FIXTURES / "english.conllu")))
    nlp, log = run_config(config, corpus, tmp_path, 150, **overrides, **{"nlp.lang": "en"})
    assert log[-1]["dev_accuracy"] > 0.7
    assert nlp("The dog barks.")[0].tag_ == "DT"


@pytest.mark.parametrize(("config", "factory"), [("default", "ctx_tagger"), ("ner", "ctx_ner")])
def test_the_shipped_models_have_the_architecture_of_their_config(config, factory):
    loaded = load_config(CONFIGS / f"{config}.cfg")
    configured = loaded["components"][factory]["model"]
    assert configured == spacy.blank("it").get_factory_meta(factory).default_config["model"]


def test_trains_on_from_the_shipped_weights_and_evaluates(toy_corpus, tmp_path):
    pipeline().to_disk(tmp_path / "shipped")
    config = load_config(DEFAULT)
    config["components"]["ctx_tagger"] = {"source": str(tmp_path / "shipped")}
    config.to_disk(tmp_path / "config.cfg")
    nlp, log = run_config(tmp_path / "config.cfg", toy_corpus, tmp_path, 15)
    assert log[0]["dev_accuracy"] > 0.9
    assert log[-1]["train_loss"] < log[0]["train_loss"]
    assert nlp(SENTENCE)[7].lemma_ == "cane"
    scores = evaluate(str(tmp_path / "model-last"), toy_corpus)
    assert min(scores[f"{name}_acc"] for name in ("tag", "pos", "morph", "lemma")) > 0.95


def test_further_training_teaches_lemmas():
    nlp = pipeline()
    examples = toy_examples(nlp)
    examples[0].reference[1].lemma_ = "micio"
    assert train(nlp, examples, 1, initialize=False)("Il gatto dorme.")[1].lemma_ == "micio"


def test_docbins_from_spacy_convert_train(tmp_path):
    convert(
        TOY, tmp_path, file_type="spacy", converter="conllu", merge_subtokens=True, n_sents=4
    )
    nlp, log = run_config(DEFAULT, tmp_path / "toy.spacy", tmp_path, 100)
    assert log[-1]["dev_accuracy"] > 0.95
    token = nlp("Il gatto dorme sul divano.")[3]
    assert (token.tag_, token.pos_, token.lemma_) == ("E_RD", "ADP", "su il")


@pytest.mark.parametrize("is_shared", [False, True])
def test_trains_with_a_spacy_encoder(is_shared, tmp_path):
    nlp = spacy.blank("it")
    encoder = dict(nlp.get_factory_meta("tok2vec").default_config["model"])
    if is_shared:
        nlp.add_pipe("tok2vec")
        encoder = {"@architectures": "spacy.Tok2VecListener.v1", "width": 96}
    nlp.add_pipe("ctx_tagger", config={"model": {"tok2vec": encoder}})
    train(nlp, toy_examples(nlp), steps=30).to_disk(tmp_path)
    doc = spacy.load(tmp_path)("Il gatto dorme sul divano della nonna.")
    assert [token.tag_ for token in doc] == "RD S V E_RD S E_RD S FS".split()


@pytest.mark.parametrize("blank", [{"lemma": ""}, {"feats": None}, {"xpos": ""}, {"upos": ""}])
@pytest.mark.parametrize("every", [1, 2])
def test_a_column_may_be_missing_wholly_or_in_part(blank, every):
    sentences = [
        [token._replace(**blank) if index % every == 0 else token for token in sentence]
        for index, sentence in enumerate(read_treebank(TextFile(TOY)), 1)
    ]
    nlp = pipeline(model=SMALL_MODEL)
    token = train(nlp, examples_of(nlp, sentences), 80)("Il gatto dorme sul divano.")[2]
    expected = {"lemma": "dormire", "upos": "VERB", "xpos": "V", "feats": ["Ind"]}
    if every == 1 and "lemma" not in blank:
        expected |= {name: [] if name == "feats" else "" for name in blank}
    found = [token.lemma_, token.pos_, token.tag_, token.morph.get("Mood")]
    assert found == list(expected.values())


def test_sentences_need_training_for_them():
    nlp = pipeline(attrs=["sents"], model=SMALL_MODEL)
    train(nlp, examples_of(nlp, read_treebank(TextFile(TOY), posts=True)), 1)
    with pytest.raises(WeightsError, match="without sentence boundaries"):
        nlp(SENTENCE)


def test_learns_a_teachers_probabilities():
    nlp = pipeline(model=SMALL_MODEL)
    examples = toy_examples(nlp)
    examples[0].reference.user_data[ALTERNATIVES] = [(1, "ADJ", "A", 0.4)]
    tagger = train(nlp, examples, 150).get_pipe("ctx_tagger")
    row = tagger.probabilities(examples[0].predicted)[1]
    assert row[tagger.labels.index("A")] == pytest.approx(0.4, abs=0.2)
