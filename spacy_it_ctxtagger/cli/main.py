"""The commands, and how their errors reach the user."""

import signal
import sys
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.table import Table

from ..errors import InputError, SetupError, WeightsError
from ..italian import tagset
from . import training
from .evaluate import evaluate
from .options import say
from .tag import tag
from .train import CONTEXT_SETTINGS, train
from .words import count, lemmatize

# Typer exports no name for it, and its versions keep it in different packages.
_UsageError: Any = typer.BadParameter.__base__

app = typer.Typer(
    help="Tag Italian text with ISDT tags, UPOS, features and lemmas.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
app.command()(tag)
app.command()(lemmatize)
app.command()(count)
app.command()(evaluate)
app.command(rich_help_panel="Training", context_settings=CONTEXT_SETTINGS)(train)
for command in training.COMMANDS:
    app.command(rich_help_panel="Training")(command)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"ctxtagger {version('spacy-it-ctxtagger')}")
        raise typer.Exit


@app.callback()
def common_options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    pass


@app.command()
def explain(
    name: Annotated[str | None, typer.Argument(metavar="[TAG]", show_default=False)] = None,
) -> None:
    """Describe an ISDT tag, or list them all."""
    table = Table("Tag", "UPOS", "English", "Italiano", box=None)
    for one in [name.upper()] if name else [*tagset.TAGS, *tagset.FUSED_TAGS]:
        if not tagset.explain(one):
            raise InputError(f"{name!r} is not an ISDT tag; `ctxtagger explain` lists them")
        descriptions = (tagset.explain(one, lang) for lang in ("en", "it"))
        table.add_row(one, tagset.upos_of(one), *descriptions)
    Console(width=None if sys.stdout.isatty() else 200).print(table)


def main() -> None:
    """Run the command line. A failure is one line on standard error."""
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    for number in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        # `nohup` asks for hang-ups to be ignored.
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _stop)
    try:
        status = app(prog_name="ctxtagger", standalone_mode=False)
    except (InputError, WeightsError, SetupError, OSError) as error:
        status = _report(str(error), 1)
    except (KeyboardInterrupt, typer.Abort):
        status = 130
    except _UsageError as error:
        status = _report(error.format_message(), error.exit_code)
    sys.exit(status)


def _report(message: str, status: int) -> int:
    say(message)
    return status


def _stop(number: int, frame: Any) -> None:
    """Unwind on a signal, so that a half-written output is removed."""
    sys.exit(128 + number)
