"""What several commands share."""

import atexit
import errno
import gc
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from io import BytesIO, TextIOWrapper
from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError
from ..files.reading import from_system
from ..formats.names import InputFormat
from ..formats.terminal import printable


def _text_encoding(name: str | None) -> str | None:
    try:
        TextIOWrapper(BytesIO(), name)
    except LookupError:
        raise typer.BadParameter(f"{name!r} is not a text encoding") from None
    return name


def _one_character(name: str | None) -> str | None:
    delimiter = "\t" if name in ("tab", "\\t") else name
    if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\r\n '):
        raise typer.BadParameter("give one character, such as ';' or '|', or the word tab")
    return delimiter


PathsArgument = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="[FILES]...",
        help="Files and folders, compressed or not. Standard input by default, or as -.",
        show_default=False,
    ),
]
TextOption = Annotated[str | None, typer.Option("--text", "-t", help="A text to read.")]
TextFieldOption = Annotated[str, typer.Option(help="The column or JSON field with the text.")]
DelimiterOption = Annotated[
    str | None,
    typer.Option(
        help="Between a table's cells.", callback=_one_character, show_default="by its header"
    ),
]
OutputOption = Annotated[
    Path | None,
    typer.Option("--output", "-o", help="A file to write. It may end in .gz, .bz2 or .xz."),
]
ProcessesOption = Annotated[int, typer.Option("--processes", "-p", min=1, help="Cores to use.")]
InputEncodingOption = Annotated[
    str | None,
    typer.Option(
        help="The encoding of input with no byte-order mark.",
        callback=_text_encoding,
        show_default="as declared, else utf-8",
    ),
]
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
        help="`lines` has one document a line, `sentences` one sentence, and `tokens` one "
        "tokenised sentence.",
        show_default="by file name, else text",
    ),
]


def listed(values: Sequence[str] | None, option: str, known: Sequence[str]) -> list[str]:
    """Read an option that is repeated, or has commas between its values."""
    by_key = {name.lower(): name for name in known}
    names = [name.strip() for value in values or () for name in value.split(",")]
    if unknown := [name for name in names if name.lower() not in by_key]:
        raise InputError(f"{option} does not take {unknown[0]!r}, but {', '.join(known)}")
    return list(dict.fromkeys(by_key[name.lower()] for name in names))


def say(message: str) -> None:
    """Print a message as one line on standard error."""
    if line := " ".join(from_system(message).splitlines()).strip():
        print(f"ctxtagger: {printable(line)}", file=sys.stderr)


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
def quiet_when_reader_leaves(writes_stdout: bool = True) -> Iterator[None]:
    """End without an error when a reader such as `head` has all it wants."""
    try:
        yield
        sys.stdout.flush()
    except OSError as error:
        # Windows reports a closed pipe as an invalid argument.
        is_windows_pipe = error.errno == errno.EINVAL and writes_stdout and not error.filename
        if not isinstance(error, BrokenPipeError) and not is_windows_pipe:
            raise
        # Python would try to flush again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
