"""The `train` command."""

from pathlib import Path
from typing import Annotated

import typer

from .options import import_spacy

# The options that are left over override the config, as in `spacy train`.
CONTEXT_SETTINGS = {"allow_extra_args": True, "ignore_unknown_options": True}


def train(
    context: typer.Context,
    config: Annotated[
        Path, typer.Argument(exists=True, dir_okay=False, help="A spaCy config.")
    ],
    output: Annotated[
        Path,
        typer.Option("--output", "-o", file_okay=False, help="A folder for the pipelines."),
    ],
    gpu_id: Annotated[int, typer.Option(help="The GPU to use, or -1 for none.")] = -1,
) -> None:
    """Do as `spacy train`, with the same overrides. Run it again to resume."""
    import_spacy(str(config))
    from spacy.cli._util import parse_config_overrides, setup_gpu, show_validation_error
    from spacy.util import load_config

    from ..training.resumable import train_resumably

    overrides = parse_config_overrides(context.args)
    setup_gpu(gpu_id, silent=True)
    with show_validation_error(config, hint_fill=False):
        train_resumably(load_config(config, overrides), output)
