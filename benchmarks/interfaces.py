"""Time every interface once, on one core, beside spaCy's pipeline on the same text.

Each job gets a new pipeline. A command's time is that of its whole process.
"""

import one_core  # noqa: F401  # isort: skip

import csv
import tempfile
from collections import deque
from pathlib import Path
from typing import Annotated

import spacy
import typer
from spacy.util import minibatch
from timing import PEER_ALL, Text, command_seconds, seconds

from spacy_it_ctxtagger import load
from spacy_it_ctxtagger.formats.names import OutputFormat
from spacy_it_ctxtagger.sklearn import ContentLemmas


def in_memory_zones(text: Text) -> float:
    nlp = load()

    def tag(batch: list[str]) -> None:
        with nlp.memory_zone():
            deque(nlp.pipe(batch), maxlen=0)

    return text.tokens / seconds(map(tag, minibatch(text.paragraphs, 10_000)))


def in_a_table(text: Text) -> dict[str, float]:
    """Time the commands on a CSV file with a paragraph in each row."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "texts.csv")
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("id", "text"), *enumerate(text.paragraphs)])
        return {
            f"`{command}` on a CSV file": text.tokens
            / command_seconds(command, path, "-o", "out")
            for command in ("tag", "lemmatize", "count")
        }


def main(
    text: Annotated[Path, typer.Option(help="A large running text.")],
    book: Annotated[Path, typer.Option(help="A text to tag as one document.")],
    tweets: Annotated[Path, typer.Option(help="CoNLL-U with short texts.")],
    treebank: Annotated[Path, typer.Option(help="A large CoNLL-U file.")],
    peer: Annotated[str, typer.Option(help="spaCy's pipeline.")] = "it_core_news_md",
) -> None:
    """Print tokens a second for each interface, and the ratio to spaCy from raw text."""
    large, short, annotated = map(Text.read, (text, tweets, treebank))
    whole = Text([book.read_text(encoding="utf-8")])
    doc = load(entities=True)(whole.paragraphs[0])  # This also loads the compiled code.
    command_seconds("tag", "--text", "Ciao.")
    print("| Job | Tokens | Tokens a second | Ratio |\n" + "|---" * 4 + "|")

    def report(source: Text, rates: dict[str, float]) -> None:
        peer_rate = source.sample().raw(spacy.load(peer, enable=PEER_ALL))
        for job, rate in rates.items():
            cells = (
                job,
                f"{source.tokens:,}",
                f"{rate / 1000:,.0f}k",
                f"{rate / peer_rate:.1f}×",
            )
            print(f"| {' | '.join(cells)} |")

    report(short, {"`nlp.pipe` on tweets": short.raw(load())})
    rates = {"A book as one document": whole.raw(load())}
    rates["Reading its `token._.words`"] = len(doc) / seconds(token._.words for token in doc)
    report(whole, rates)

    rates = {"`load(entities=True)`": large.raw(load(entities=True))}
    rates["The memory-zone loop"] = in_memory_zones(large)
    transform = ContentLemmas().transform
    rates["`ContentLemmas`"] = large.tokens / seconds(map(transform, [large.paragraphs]))
    for name in OutputFormat:
        rates[f"`tag --format {name.value}`"] = large.command_line([text], "-f", name.value)
    report(large, rates | in_a_table(large))

    rates = {"`nlp.pipe` on a treebank's sentences": annotated.raw(load())}
    for command, *options in (("tag", "-o", "out"), ("evaluate",), ("convert", "out.spacy")):
        took = command_seconds(command, treebank.resolve(), *options)
        rates[f"`{command}` on that treebank"] = annotated.tokens / took
    report(annotated, rates)
    print(f"\n`tag` on one word takes {command_seconds('tag', '--text', 'Ciao'):.1f} s.")


if __name__ == "__main__":
    typer.run(main)
