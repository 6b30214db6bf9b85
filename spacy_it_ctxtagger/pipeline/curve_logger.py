"""A logger that records loss and accuracy on train and dev, to show overfitting.

spaCy imports this module for every pipeline, so it imports nothing of ours.
"""

import json
import random
import sys
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path
from typing import IO, Any

from spacy.language import Language
from spacy.training import Example
from spacy.training.loggers import console_logger
from spacy.util import resolve_dot_names

Logger = tuple[Callable[[dict[str, Any] | None], None], Callable[[], None]]


def curve_logger(path: str | None = None, sample: int = 200) -> Callable[..., Logger]:
    """Registered as `spacy_it_ctxtagger.CurveLogger.v1`.

    It prints spaCy's usual table. Given a `path`, it also writes a JSON line there at
    each evaluation, measured without dropout on `sample` documents of each corpus.
    """

    def set_up(
        nlp: Language, stdout: IO[str] = sys.stdout, stderr: IO[str] = sys.stderr
    ) -> Logger:
        print_row, finish = console_logger()(nlp, stdout, stderr)
        if path is None:
            return print_row, finish
        pipe = next(pipe for _, pipe in nlp.pipeline if hasattr(pipe, "loss_per_token"))
        samples = {name: _sample(nlp, name, sample) for name in ("train", "dev")}
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).touch()

        def log_step(info: dict[str, Any] | None) -> None:
            print_row(info)
            if info is not None:
                row = {name: info[name] for name in ("epoch", "step", "seconds")}
                for name, examples in samples.items():
                    row[f"{name}_loss"] = pipe.loss_per_token(examples)
                    row[f"{name}_accuracy"] = _accuracy(nlp, examples)
                _write_row(Path(path), row)

        return log_step, finish

    return set_up


def _write_row(path: Path, row: dict[str, Any]) -> None:
    """Keep only the rows of earlier steps, which a resumed training does not repeat."""
    lines = path.read_text(encoding="utf-8").splitlines() if row["step"] else []
    kept = [line for line in lines if json.loads(line)["step"] < row["step"]]
    path.write_text("\n".join([*kept, json.dumps(row), ""]), encoding="utf-8")


def _sample(nlp: Language, name: str, size: int) -> list[Example]:
    config = nlp.config.interpolate()
    dot_name = config["training"][f"{name}_corpus"]
    # Unchanged text, so that the two curves compare.
    config["corpora"][dot_name.removeprefix("corpora.")].pop("augmenter", None)
    [corpus] = resolve_dot_names(config, [dot_name])
    examples = list(islice(corpus(nlp), 10 * size))
    return random.Random(0).sample(examples, min(size, len(examples)))


def _accuracy(nlp: Language, examples: Sequence[Example]) -> float | None:
    scores = nlp.evaluate(examples)
    found = (scores.get(name) for name in ("tag_acc", "pos_acc", "ents_f"))
    return next((score for score in found if score is not None), None)
