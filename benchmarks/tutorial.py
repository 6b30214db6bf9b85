"""Train the four window models under the protocol of the tutorial that they are from.

Every row of the treebank is a token, multiword ranges too, though those are never
targets. The vocabulary comes from the whole file and the targets from its first 100,000
rows, less the rarest fifth of the tags. Tokens are split 64/16/20 at random.
"""

from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import srsly
import typer
from spacy.cli._util import parse_config_overrides
from spacy.tokens import Doc
from spacy.util import load_config, registry
from spacy.vocab import Vocab
from thinc.api import Softmax, chain, fix_random_seed, set_dropout_rate

from spacy_it_ctxtagger.engine.forms import read_batch
from spacy_it_ctxtagger.files.reading import TextFile
from spacy_it_ctxtagger.formats.treebank import FORM, XPOS, read_sentences
from spacy_it_ctxtagger.models.ops import on_cpu

ROOT = Path(__file__).parent.parent
# For each model: its config's path, then the overrides.
MODELS = {
    name: [ROOT / arguments.split()[0], *arguments.split()[1:]]
    for name, arguments in srsly.read_yaml(ROOT / "configs/reference/models.yml").items()
}
PUBLISHED = {
    "window": 87.2,
    "window_dropout": 86.8,
    "window_two_dropouts": 64.5,
    "window_bilstm": 73.5,
}
ROWS = 100_000


def run(
    name: str, docs: list[Doc], tags: list[str], epochs: int | None
) -> tuple[int, int, float]:
    """Give a model's parameters, the number of targets and the test accuracy."""
    fix_random_seed(0)
    path, *overrides = MODELS[name]
    config = load_config(path, parse_config_overrides(overrides), interpolate=True)
    training = config["training"]
    made = registry.resolve(
        {
            "encoder": config["components"]["ctx_tagger"]["model"]["tok2vec"],
            "optimizer": training["optimizer"],
        }
    )
    encoder = made["encoder"].initialize(X=docs)
    batch = read_batch(docs)
    word_ids, context = encoder.layers
    windows = context.layers[0].predict((word_ids.predict(batch), batch))

    counts = Counter(tag for tag in tags if tag != "_")
    kept = [tag for tag, _ in counts.most_common(int(0.8 * len(counts)))]
    rows = np.random.permutation([i for i, tag in enumerate(tags[:ROWS]) if tag in kept])
    truth = np.array([kept.index(tag) + 1 if tag in kept else 0 for tag in tags])
    train, _, test = np.split(rows, [int(0.64 * len(rows)), int(0.8 * len(rows))])

    output = Softmax(len(kept) + 1, encoder.get_dim("nO")).initialize()
    model = on_cpu(chain(encoder.get_ref("classifier"), output))
    set_dropout_rate(model, training["dropout"])
    size = training["batcher"]["size"]
    for _ in range(epochs or training["max_epochs"]):
        for chosen in np.split(np.random.permutation(train), range(size, len(train), size)):
            guesses, backprop = model.begin_update(windows[chosen])
            gradient = guesses.copy()
            gradient[np.arange(len(chosen)), truth[chosen]] -= 1
            backprop(gradient / len(chosen))
            model.finish_update(made["optimizer"])
    accuracy = (model.predict(windows[test]).argmax(axis=1) == truth[test]).mean()
    return count_parameters(model), len(rows), 100 * accuracy


def count_parameters(model: Any) -> int:
    return sum(
        sum(node.get_param(name).size for name in node.param_names)
        + sum(weight.numel() for shim in node.shims for weight in shim._model.parameters())
        for node in model.walk()
    )


def main(
    treebank: Path,
    epochs: Annotated[int | None, typer.Option(show_default="as in the configs")] = None,
) -> None:
    """Print the four figures, given ISDT's train file."""
    sentences = [sentence.rows for sentence in read_sentences(TextFile(treebank))]
    vocab = Vocab()
    docs = [Doc(vocab, words=[row[FORM] for row in rows]) for rows in sentences]
    tags = [row[XPOS] for rows in sentences for row in rows]
    print("| Model | Parameters | Targets | Accuracy | Published |\n|---|---|---|---|---|")
    for name, published in PUBLISHED.items():
        parameters, targets, accuracy = run(name, docs, tags, epochs)
        print(
            f"| `{name}` | {parameters:,} | {targets:,} | {accuracy:.1f} | {published} |",
            flush=True,
        )


if __name__ == "__main__":
    typer.run(main)
