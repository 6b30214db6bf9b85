"""What several commands share."""

import atexit
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from io import BytesIO, TextIOWrapper
from typing import Annotated

import typer

from ..formats.names import InputFormat


def _text_encoding(name: str) -> str:
    try:
        TextIOWrapper(BytesIO(), name)
    except LookupError:
        raise typer.BadParameter(f"{name!r} is not a text encoding") from None
    return name


EncodingOption = Annotated[
    str, typer.Option(help="The encoding of the input.", callback=_text_encoding)
]
ModelOption = Annotated[
    str | None,
    typer.Option("--model", "-m", help="A trained pipeline: its folder or package name."),
]
InputFormatOption = Annotated[
    InputFormat | None,
    typer.Option(
        "--input-format",
        "-i",
        help="Running text, one document a line, one sentence a line, one tokenised "
        "sentence a line, JSON Lines or CoNLL-U.",
        show_default="by file name, else text",
    ),
]


def import_spacy(model: str | None = None) -> None:
    """Import spaCy, without PyTorch unless a user's model might need it.

    Thinc imports PyTorch wherever it is installed, which doubles the time to start
    and the memory that tagging takes.
    """
    # Modules, caches and treebanks are many objects, which the collector would keep walking.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    if model is None and "torch" not in sys.modules:
        sys.modules["torch"] = None  # type: ignore[assignment]
        try:
            import_module("spacy")
        finally:
            del sys.modules["torch"]


@contextmanager
def quiet_when_reader_leaves() -> Iterator[None]:
    """End without an error when a reader such as `head` has all it wants."""
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:
        # Python would try to flush again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
