"""`spacy train`, put together from its own parts so that it can resume."""

import hashlib
import shutil
import sys
from collections.abc import Iterable
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.schemas import ConfigSchemaTraining
from spacy.training import loop
from spacy.training.corpus import FILE_TYPE, walk_corpus
from spacy.util import (
    get_sourced_components,
    load_model_from_config,
    registry,
    resolve_dot_names,
)
from thinc.api import Config, fix_random_seed

from ..pretrained import shipped_lexicon
from .checkpoint import Checkpoint

CHECKPOINT = "checkpoint.bin"
# How many examples of a streamed corpus initialise the pipeline, as in `spacy train`.
_STREAM_SAMPLE = 100


def train_resumably(raw_config: Config, folder: Path) -> None:
    """Train a config's pipeline, and write `model-last` and `model-best` in `folder`."""
    nlp = load_model_from_config(raw_config, auto_fill=True)
    config = nlp.config.interpolate()
    if config["training"]["seed"] is not None:
        fix_random_seed(config["training"]["seed"])
    settings = registry.resolve(config["training"], schema=ConfigSchemaTraining)
    train, dev = resolve_dot_names(config, [settings["train_corpus"], settings["dev_corpus"]])
    if settings["max_epochs"] >= 0:
        # `spacy train` reads it once to initialise and again to train, which takes minutes.
        train = cache(lambda nlp, read=train: list(read(nlp)))
    _initialise(nlp, settings, train, get_sourced_components(raw_config.interpolate()))
    checkpoint = Checkpoint(folder / CHECKPOINT, _mark(nlp, config), nlp, settings["optimizer"])
    start, best_score = checkpoint.restore()
    if start:
        print(f"Resuming from step {start}.")
    else:
        loop.clean_output_dir(folder)
    folder.mkdir(parents=True, exist_ok=True)

    with nlp.select_pipes(disable=settings["frozen_components"]):
        log_step, finish_log = settings["logger"](nlp, sys.stdout, sys.stderr)
    for step, (_, info, is_best) in enumerate(_steps(nlp, settings, train, dev, start), start):
        is_evaluated, info["step"] = is_best is not None, step
        if is_evaluated:
            with nlp.select_pipes(disable=settings["frozen_components"]):
                loop.update_meta(settings, nlp, info)
            info["output_path"] = str(_save_last(nlp, settings, folder))
            if info["score"] >= best_score:
                best_score = info["score"]
                shutil.copytree(
                    info["output_path"], folder / loop.DIR_MODEL_BEST, dirs_exist_ok=True
                )
        log_step(info if is_evaluated else None)
        if step >= settings["max_steps"] > 0:
            break
        # spaCy evaluates the first step that it takes, so that is where a run must resume.
        if (step + 1) % settings["eval_frequency"] == 0:
            checkpoint.save(step + 1, best_score)
    finish_log()
    print(f"Wrote {_save_last(nlp, settings, folder)}.")
    checkpoint.path.unlink(missing_ok=True)


def _initialise(
    nlp: Language, settings: dict[str, Any], train: Any, sourced: Iterable[str]
) -> None:
    sample_size = _STREAM_SAMPLE if settings["max_epochs"] < 0 else None
    with nlp.select_pipes(disable=[*settings["frozen_components"], *sourced]):
        nlp.initialize(lambda: islice(train(nlp), sample_size), sgd=settings["optimizer"])


def _steps(nlp: Language, settings: dict[str, Any], train: Any, dev: Any, start: int) -> Any:
    """Give spaCy's loop, from step `start`. The seed brings the same batches again."""
    batches = loop.create_train_batches(nlp, train, settings["batcher"], settings["max_epochs"])
    dropout = settings["dropout"]
    return loop.train_while_improving(
        nlp,
        settings["optimizer"],
        islice(batches, start, None),
        loop.create_evaluation_callback(nlp, dev, settings["score_weights"]),
        dropout=dropout if isinstance(dropout, float) else islice(dropout, start, None),
        eval_frequency=settings["eval_frequency"],
        accumulate_gradient=settings["accumulate_gradient"],
        patience=settings["patience"],
        max_steps=0,
        exclude=settings["frozen_components"],
        annotating_components=settings["annotating_components"],
        before_update=settings["before_update"],
    )


def _save_last(nlp: Language, settings: dict[str, Any], folder: Path) -> Path:
    path = folder / loop.DIR_MODEL_LAST
    with nlp.use_params(settings["optimizer"].averages):
        loop.create_before_to_disk_callback(settings["before_to_disk"])(nlp).to_disk(path)
    return path


def _mark(nlp: Language, config: Config) -> str:
    """Hash the config, the labels, the lexicon and the corpora."""
    digest = hashlib.sha256(config.to_bytes() + shipped_lexicon().data)
    digest.update(ascii(nlp.pipe_labels).encode())
    for corpus in config["corpora"].values():
        for path in walk_corpus(corpus["path"], FILE_TYPE) if corpus.get("path") else ():
            digest.update(path.read_bytes())
    return digest.hexdigest()
