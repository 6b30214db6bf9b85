"""`ctxtagger evaluate`."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from ..errors import InputError
from ..files.finding import find_files
from ..files.reading import TextFile, from_system
from ..files.writing import refuse_overwriting, write_bytes
from ..formats.terminal import printable
from .options import EncodingOption, ModelOption, import_spacy, quiet_when_reader_leaves


def evaluate(
    gold: Annotated[Path, typer.Argument(metavar="GOLD.conllu", show_default=False)],
    model: ModelOption = None,
    raw: Annotated[
        bool, typer.Option("--raw", help="Also start from raw text, with the UD scorer.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the scores as JSON.")] = False,
    report: Annotated[Path | None, typer.Option(help="Write an HTML page.")] = None,
    log: Annotated[Path | None, typer.Option(help="A training log, for the page.")] = None,
    examples: Annotated[int, typer.Option(min=0, help="Sentences with errors to show.")] = 5,
    encoding: EncodingOption = "utf-8",
) -> None:
    """Score a tagger on a treebank, and show where it fails."""
    inputs = find_files([gold, log] if log else [gold])
    if log and not report:
        raise InputError("--log draws curves on the page of --report, which is not given")
    refuse_overwriting(inputs, report)
    import_spacy(model)
    from ..evaluation import curves, official, page, scores
    from ..formats.treebank import read_sentences
    from ..jobs.job import Job

    file = TextFile(None if str(gold) == "-" else gold, encoding)
    sentences = list(read_sentences(file))
    if not sentences:
        raise InputError(f"{file.name}: there is no sentence to score")
    training_log = curves.read_log(TextFile(log)) if log else []
    job = Job(model=model)
    results = scores.score(scores.pair_tokens(job.nlp, sentences), examples=examples)
    if raw:
        results["raw_text"] = official.score_raw_text(job, sentences)
    if report:
        html = page.render_page(from_system(gold.name, "replace"), results, training_log)
        write_bytes(report, html.encode())
    with quiet_when_reader_leaves():
        if as_json:
            print(json.dumps(results, indent=2))
        else:
            _print(results)


def _print(results: dict[str, Any]) -> None:
    from ..evaluation.scores import is_wrong
    from ..evaluation.tables import tables_of

    console = Console()

    def show(title: str, header: list[str], rows: list[list[str]], marked: list[bool]) -> None:
        columns = [
            Column(name, justify="right" if i else "left") for i, name in enumerate(header)
        ]
        table = Table(*columns, box=None)
        for row, is_marked in zip(rows, marked, strict=True):
            table.add_row(*(Text(printable(cell)) for cell in row), style="red" * is_marked)
        console.print(Text(title, "bold underline"), table, "")

    for table in tables_of(results):
        show(*table, [False] * len(table.rows))
    for sentence in results["examples"]:
        wrong = list(map(is_wrong, sentence))
        rows = [
            [*token.values(), "✗" * bad] for token, bad in zip(sentence, wrong, strict=True)
        ]
        show("A sentence with errors", ["Token", "Gold", "Predicted", ""], rows, wrong)
