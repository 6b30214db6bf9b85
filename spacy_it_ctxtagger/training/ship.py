"""Put a trained pipeline's weights, or a new lexicon, into the package."""

from pathlib import Path

import spacy
from thinc.api import Config

from ..errors import InputError
from ..files.writing import write_bytes
from ..pipeline import weights
from ..pipeline.base import WindowPipe
from ..pretrained import LEXICON, weights_path


def ship_pipeline(folder: Path) -> list[Path]:
    """Write the weights of each of our components in a pipeline, and list the files.

    The model's config goes beside them, and becomes the factory's default.
    """
    nlp = spacy.load(folder)
    files = {}
    for name, pipe in nlp.pipeline:
        if isinstance(pipe, WindowPipe):
            if pipe.needs_docs or not pipe.has_weights:
                raise InputError(f"'{name}' must be trained, and have the fast path.")
            path = weights_path(nlp.get_pipe_meta(name).factory)
            model = nlp.config.interpolate()["components"][name]["model"]
            files[path] = weights.encode_shipped(pipe.state())
            files[path.with_suffix(".cfg")] = Config({"model": model}).to_bytes() + b"\n"
    if not files:
        raise InputError(f"{folder} has no ctx_tagger or ctx_ner.")
    for path, data in files.items():
        write_bytes(path, data)
    return list(files)


def ship_lexicon(data: bytes) -> None:
    """Replace the package's lexicon. Its weights keep a copy of the one that they need."""
    if data != LEXICON.read_bytes():
        for path in map(weights_path, ("ctx_tagger", "ctx_ner")):
            write_bytes(path, weights.with_lexicon(path))
        write_bytes(LEXICON, data)
