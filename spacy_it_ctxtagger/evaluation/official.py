"""Score raw text with the official UD scorer, from the `eval` extra."""

from collections.abc import Iterable, Sequence
from io import BytesIO, StringIO
from typing import Any

from ..errors import InputError, import_extra
from ..files.reading import TextFile
from ..formats.inputs import read_all
from ..formats.names import InputFormat
from ..formats.treebank import DEPREL, DEPS, HEAD, ID, Sentence, read_sentences
from ..formats.writers.conllu import without_lost_characters
from ..jobs.job import Job

METRICS = ("Tokens", "Sentences", "Words", "UPOS", "XPOS", "UFeats", "AllTags", "Lemmas")


def score_raw_text(job: Job, gold: Sequence[Sentence]) -> dict[str, Any]:
    """Run a treebank's sentences together as one paragraph, tag it and score it."""
    scorer = import_extra("udtools.udeval", "eval")
    text = TextFile(None, text=" ".join(sentence.text for sentence in gold))
    tagged = BytesIO()
    job.run(read_all([text], InputFormat.text), tagged)
    system = read_sentences(TextFile(None, text=tagged.getvalue().decode()))
    try:
        results = scorer.evaluate(
            scorer.load_conllu(_with_dummy_trees(gold), "gold", {}),
            scorer.load_conllu(_with_dummy_trees(system), "system", {}),
        )
    except scorer.UDError as error:
        raise InputError(f"the UD scorer refused the treebank: {error}") from None
    return {
        metric: {name: getattr(results[metric], name) for name in ("precision", "recall", "f1")}
        for metric in METRICS
    }


def _with_dummy_trees(sentences: Iterable[Sentence]) -> StringIO:
    """Attach every word to the first, because the scorer rejects a blank HEAD."""
    lines = []
    for sentence in sentences:
        for row in sentence.rows:
            row = row.copy()
            if row[ID].isdigit():
                row[HEAD], row[DEPREL] = ("0", "root") if row[ID] == "1" else ("1", "dep")
                row[DEPS] = "_"
            if "." not in row[ID]:
                lines.append("\t".join(row))
        lines.append("")
    return StringIO(without_lost_characters("\n".join(lines)) + "\n")
