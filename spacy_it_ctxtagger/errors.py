"""Errors whose message tells the user what to do."""

from importlib import import_module
from types import ModuleType


class InputError(ValueError):
    """A file or a text cannot be used as it is."""


class NotTextError(InputError):
    """A file is a PDF, an image or another binary."""


class WeightsError(ValueError):
    """A component has no usable weights."""


class SetupError(ImportError):
    """The package cannot run in this environment."""


class MissingExtraError(SetupError):
    """An optional dependency is not installed."""


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or name the extra that installs it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f"This needs {module}, from the '{extra}' extra of spacy-it-ctxtagger. "
            f'In the project\'s folder, run: pip install ".[{extra}]"'
        ) from error
