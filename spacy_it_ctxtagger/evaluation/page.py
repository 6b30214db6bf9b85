"""The evaluation report as one self-contained page."""

from collections.abc import Sequence
from typing import Any

from ..formats.terminal import printable
from .curves import TEMPLATES, draw
from .scores import is_wrong
from .tables import tables_of


def render_page(name: str, report: dict[str, Any], log: Sequence[dict[str, float]]) -> str:
    """Add a confusion heat map and, given a training log, its curves."""
    errors = {(row["gold"], row["predicted"]): row["count"] for row in report["confusions"]}
    titles = {"loss": "Loss for each token", "accuracy": "Accuracy (%)"}
    page = TEMPLATES.get_template("report.html").render(
        name=name,
        report=report,
        tables=tables_of(report),
        errors=errors,
        most_errors=max(errors.values(), default=1),
        charts=[draw(log, measure, title) for measure, title in titles.items() if log],
        is_wrong=is_wrong,
    )
    return printable(page)
