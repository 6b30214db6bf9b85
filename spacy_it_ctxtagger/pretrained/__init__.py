"""The shipped weights and lexicon. `MODEL_CARD.md` gives their sources and licences."""

import zlib
from functools import cache
from pathlib import Path

from ..errors import WeightsError
from ..italian.lexicon import Lexicon, open_lexicon

FOLDER = Path(__file__).parent
LEXICON = FOLDER / "lexicon.bin"
REINSTALL = "Reinstall spacy-it-ctxtagger."


def weights_path(factory: str) -> Path:
    """Give the place of a component's shipped weights."""
    return FOLDER / f"{factory}.bin"


@cache
def shipped_lexicon() -> Lexicon:
    """Open the lexicon that new models are trained with."""
    try:
        return open_lexicon(LEXICON.read_bytes())
    except (OSError, zlib.error) as error:
        raise WeightsError(f"{LEXICON} is missing or damaged. {REINSTALL}") from error
