"""Train every architecture on the standard splits, and write one table and its curves.

Each is trained by `spacy train` in a process of its own, on one core. A model that is
already trained is not trained again: delete its folder under `training/architectures`.
"""

import one_core  # noqa: F401  # isort: skip

import json
import subprocess
import sys
import time
from pathlib import Path
from typing import Annotated

import spacy
import typer
from spacy.tokens import Doc
from tutorial import MODELS, count_parameters

from spacy_it_ctxtagger.errors import import_extra
from spacy_it_ctxtagger.evaluation.curves import draw, read_log
from spacy_it_ctxtagger.files.finding import find_files
from spacy_it_ctxtagger.files.reading import TextFile
from spacy_it_ctxtagger.files.writing import write_bytes
from spacy_it_ctxtagger.formats.inputs import read_all
from spacy_it_ctxtagger.pipeline.tokenizer import blank
from spacy_it_ctxtagger.training.annotated import join_sentences, read_corpus, write_corpus
from spacy_it_ctxtagger.training.convert import read_bio, read_treebank

WORK = Path("training/architectures")
CHART_WIDTH, CHART_HEIGHT, CHARTS_ACROSS = 410, 245, 3


def convert(treebanks: Path, kind: Path) -> None:
    for part in ("train", "dev", "test"):
        file = TextFile(treebanks / f"it_isdt-ud-{part}.conllu")
        tagged = (
            read_treebank(file, isdt=True, tags_only=True)
            if part == "train"
            else read_treebank(file, tags_only=True)
        )
        write_corpus(
            WORK / f"tags-{part}.spacy", join_sentences(tagged) if part == "train" else tagged
        )
        write_corpus(
            WORK / f"entities-{part}.spacy", read_bio(TextFile(kind / f"WN_{part}.tsv"))
        )


def train_vectors(text: Path) -> Path:
    """Train word2vec on raw text, and load it with `spacy init vectors`."""
    folder = WORK / "vectors"
    if not folder.exists():
        nlp = blank()
        input_texts = read_all([TextFile(path) for path in find_files([text])], None)
        passages = [
            [t.lower_ for t in input_text.to_doc(nlp) if not t.is_space]
            for input_text in input_texts
        ]
        # Gensim reads no more than 10,000 words of a sentence.
        runs = [words[i : i + 1000] for words in passages for i in range(0, len(words), 1000)]
        word2vec = import_extra("gensim.models", "vectors").Word2Vec
        model = word2vec(runs, vector_size=100, window=2, min_count=3, workers=1, seed=0)
        model.wv.save_word2vec_format(str(WORK / "word2vec.txt"))
        run_spacy("init", "vectors", "it", WORK / "word2vec.txt", folder)
    return folder


def run_spacy(*args: object) -> None:
    subprocess.run([sys.executable, "-m", "spacy", *map(str, args)], check=True)


def measure(name: str, task: str, text: Path) -> list[str]:
    """Train a model if need be, and give its row of the table."""
    folder = WORK / name
    finished = folder / "seconds.json"
    if not finished.exists():
        paths = {part: WORK / f"{task}-{part}.spacy" for part in ("train", "dev")}
        paths["log"] = folder / "log.jsonl"
        if name == "static_vectors":
            paths["vectors"] = train_vectors(text)
        overrides = [item for key, path in paths.items() for item in (f"--paths.{key}", path)]
        start = time.perf_counter()
        run_spacy("train", *MODELS[name], "--output", folder, *overrides)
        finished.write_text(json.dumps(time.perf_counter() - start))
    nlp = spacy.load(folder / "model-best")
    pipe = nlp.pipeline[0][1]
    if task == "tags":
        pipe.attrs = ("tag", "pos")
    corpus = spacy.training.Corpus(WORK / f"{task}-test.spacy", gold_preproc=True)
    scores = nlp.evaluate(list(corpus(nlp)))
    sentences = [s for doc in read_corpus(WORK / "tags-train.spacy")[:1000] for s in doc.sents]
    docs = [Doc(nlp.vocab, words=[token.text for token in s]) for s in sentences]
    start = time.perf_counter()
    tokens = sum(map(len, nlp.pipe(docs, batch_size=64)))
    speed = tokens / (time.perf_counter() - start)
    return [
        f"`{name}`",
        f"{100 * scores['tag_acc']:.2f}"
        if task == "tags"
        else f"F1 {100 * scores['ents_f']:.1f}",
        f"{count_parameters(pipe.model):,}",
        f"{json.loads(finished.read_text()):.0f} s",
        f"{speed / 1000:,.0f}k",
    ]


def all_curves(names: list[str]) -> str:
    charts = []
    for index, name in enumerate(names):
        row, column = divmod(index, CHARTS_ACROSS)
        chart = draw(read_log(TextFile(WORK / name / "log.jsonl")), "accuracy", name)
        place = f"{column * CHART_WIDTH} {row * CHART_HEIGHT}"
        charts.append(f'<g transform="translate({place})">{chart}</g>\n')
    size = f"{CHARTS_ACROSS * CHART_WIDTH} {(row + 1) * CHART_HEIGHT}"
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {size}">\n'
    return "".join([opening, *charts, "</svg>\n"])


def main(
    treebanks: Path,
    kind: Path,
    text: Path,
    only: Annotated[list[str] | None, typer.Option(help="Just this model.")] = None,
) -> None:
    """Compare the architectures, given folders with ISDT, KIND and raw text."""
    convert(treebanks, kind)
    names = [name for name in MODELS if not only or name in only]
    rows = [["Config", "Test score", "Parameters", "Training", "Tokens a second"], ["---"] * 5]
    for name in names:
        rows.append(measure(name, "entities" if name.endswith("ner") else "tags", text))
    table = "".join(f"| {' | '.join(row)} |\n" for row in rows)
    write_bytes(Path("metrics/architectures.md"), table.encode())
    write_bytes(Path("metrics/architectures.svg"), all_curves(names).encode())
    print(table)


if __name__ == "__main__":
    typer.run(main)
