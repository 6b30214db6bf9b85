"""A fast Italian tagger for spaCy."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from .italian.tagset import explain
from .italian.words import Word

if TYPE_CHECKING:
    from spacy.language import Language

# The command line imports spaCy only when it needs to. A program that has it already
# gets `token._.words` now, without having to make a pipeline.
if "spacy" in sys.modules:
    from .pipeline import factories  # noqa: F401

__all__ = ["Word", "explain", "load"]


def load(
    *,
    attrs: Sequence[str] = ("tag", "pos", "morph", "lemma", "sents"),
    entities: bool = False,
    **options: Any,
) -> "Language":
    """Make a pipeline that tokenises Italian and sets `attrs`, and `doc.ents` if asked.

    The `options` are those of `spacy.load`, which calls this for the package's name.
    """
    from .pipeline.shipped import load_shipped

    return load_shipped(attrs, entities, **options)
