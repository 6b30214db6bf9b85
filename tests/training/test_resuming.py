import json
import shutil

import pytest
import spacy
from support import ROOT
from typer.testing import CliRunner

from spacy_it_ctxtagger.cli.main import app
from spacy_it_ctxtagger.pipeline.tagger import CtxTagger
from spacy_it_ctxtagger.training.annotated import read_corpus, tokens_of, write_corpus
from spacy_it_ctxtagger.training.resumable import CHECKPOINT

CONFIG = ROOT / "configs" / "default.cfg"


@pytest.fixture
def overrides(toy_corpus, tmp_path):
    corpus = str(shutil.copy(toy_corpus, tmp_path))
    return {
        "paths.train": corpus,
        "paths.dev": corpus,
        "paths.log": str(tmp_path / "log.jsonl"),
        "training.batcher.size": 100,
        "training.max_steps": 15,
        "training.eval_frequency": 5,
    }


def run(folder, overrides, monkeypatch, stop_after=None):
    """Run `ctxtagger train`, perhaps interrupt it, and count its steps."""
    update, steps = CtxTagger.update, []

    def counted(*args, **options):
        if len(steps) == stop_after:
            raise KeyboardInterrupt
        steps.append(None)
        return update(*args, **options)

    options = [f"--{name}={value}" for name, value in overrides.items()]
    with monkeypatch.context() as patch:
        patch.setattr(CtxTagger, "update", counted)
        result = CliRunner().invoke(app, ["train", str(CONFIG), "-o", str(folder), *options])
    assert (result.exit_code == 0) == (stop_after is None), result.exception
    return len(steps)


def test_an_interrupted_training_ends_as_a_whole_one_does(overrides, tmp_path, monkeypatch):
    def result(folder):
        pipes = (
            spacy.load(folder / name).pipeline[0][1] for name in ("model-last", "model-best")
        )
        log = map(json.loads, (tmp_path / "log.jsonl").read_text().splitlines())
        return [p.model.to_bytes() for p in pipes], [(r["step"], r["dev_loss"]) for r in log]

    run(tmp_path / "whole", overrides, monkeypatch)
    expected, folder = result(tmp_path / "whole"), tmp_path / "resumed"
    run(folder, overrides, monkeypatch, stop_after=7)
    run(folder, overrides, monkeypatch, stop_after=6)
    assert run(folder, overrides, monkeypatch) == 6
    assert result(folder) == expected
    assert not (folder / CHECKPOINT).exists()


@pytest.mark.parametrize("changed", ["config", "corpus"])
def test_another_training_starts_afresh(changed, overrides, toy_corpus, tmp_path, monkeypatch):
    run(tmp_path / "out", overrides, monkeypatch, stop_after=7)
    if changed == "config":
        overrides["training.dropout"] = 0.3
    else:
        write_corpus(tmp_path / toy_corpus.name, map(tokens_of, read_corpus(toy_corpus)[::-1]))
    assert run(tmp_path / "out", overrides, monkeypatch) == 16
