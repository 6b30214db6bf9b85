"""The report's tables, for the terminal and the page alike."""

from typing import Any, NamedTuple

from .scores import percent

COMMONEST_CONFUSIONS = 15
_NAMES = {"upos": "UPOS", "xpos": "XPOS", "feats": "Features", "lemma": "Lemmas"}
_RATES = ("precision", "recall", "f1")


class Table(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]


def tables_of(report: dict[str, Any]) -> list[Table]:
    """Lay out the scores, with fractions as percentages."""
    tables = [
        Table(
            "Accuracy on gold tokens",
            ["", "All", "Tokens", "Seen in training", "Tokens", "Unseen", "Tokens"],
            [
                [_NAMES[name]]
                + [
                    cell
                    for part in parts.values()
                    for cell in (percent(part["accuracy"]), f"{part['tokens']:,}")
                ]
                for name, parts in report["accuracy"].items()
            ],
        ),
        Table(
            "Each tag",
            ["Tag", "Precision", "Recall", "F1", "Support"],
            [[tag, *_rates(row), f"{row['support']:,}"] for tag, row in report["tags"].items()],
        ),
        Table(
            "Commonest confusions",
            ["Gold", "Predicted", "Tokens"],
            [
                [row["gold"], row["predicted"], f"{row['count']:,}"]
                for row in report["confusions"][:COMMONEST_CONFUSIONS]
            ],
        ),
    ]
    if "raw_text" in report:
        rows = [[metric, *_rates(row)] for metric, row in report["raw_text"].items()]
        header = ["", "Precision", "Recall", "F1"]
        tables.insert(0, Table("From raw text, by the UD scorer", header, rows))
    return tables


def _rates(row: dict[str, Any]) -> list[str]:
    return [percent(row[name]) for name in _RATES]
