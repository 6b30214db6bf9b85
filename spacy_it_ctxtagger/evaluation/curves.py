"""Read a training run's log, and draw its curves as SVG."""

import math
from collections.abc import Sequence
from json import JSONDecoder
from typing import Any

from jinja2 import Environment, PackageLoader

from ..files.reading import TextFile
from ..formats.readers.json import json_objects

TEMPLATES = Environment(
    loader=PackageLoader("spacy_it_ctxtagger.evaluation"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)
_FIELDS = ("step", "train_loss", "dev_loss", "train_accuracy", "dev_accuracy")
_LEFT, _RIGHT, _TOP, _BOTTOM = 52, 385, 30, 205


def read_log(file: TextFile) -> list[dict[str, float]]:
    """Read what `CurveLogger` wrote."""
    rows = []
    for line_number, row, _ in json_objects(file, JSONDecoder()):
        if not all(isinstance(row.get(name), int | float) for name in _FIELDS):
            raise file.error(line_number, f"a training log needs {', '.join(_FIELDS)}")
        rows.append(row)
    if not rows:
        raise file.error(1, "the training log is empty")
    # The untrained model's scores would flatten the rest.
    return rows[1:] if len(rows) > 2 and rows[0]["step"] == 0 else rows


def draw(log: Sequence[dict[str, float]], measure: str, title: str) -> str:
    """Draw the train and dev curves of "loss" or "accuracy"."""
    factor = 100 if measure == "accuracy" else 1
    series = {
        name: [
            (row["step"], factor * value)
            for row in log
            if math.isfinite(value := row[f"{name}_{measure}"])
        ]
        for name in ("train", "dev")
    }
    steps = _Axis([row["step"] for row in log], _LEFT, _RIGHT)
    values = _Axis([value for points in series.values() for _, value in points], _BOTTOM, _TOP)
    return TEMPLATES.get_template("curves.svg").render(
        title=title,
        x_ticks=steps.ticks,
        y_ticks=values.ticks,
        lines={
            name: [(steps.place(step), values.place(value)) for step, value in points]
            for name, points in series.items()
        },
    )


class _Axis:
    """Spreads values over a span of pixels, between round numbers."""

    def __init__(self, values: Sequence[float], start: int, end: int) -> None:
        low, high = min(values, default=0), max(values, default=1)
        rough = (high - low or 1) / 4
        power = 10 ** math.floor(math.log10(rough))
        step = next(power * size for size in (1, 2, 5, 10) if power * size >= rough)
        first = math.floor(low / step)
        last = max(math.ceil(high / step), first + 1)
        self._low, self._start = first * step, start
        self._scale = (end - start) / ((last - first) * step)
        self.ticks: list[Any] = [
            (self.place(index * step), f"{index * step:g}") for index in range(first, last + 1)
        ]

    def place(self, value: float) -> float:
        return float(round(self._start + (value - self._low) * self._scale, 1))
