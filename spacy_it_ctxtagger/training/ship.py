"""Put a trained pipeline's weights into the package."""

from pathlib import Path

import spacy

from ..errors import InputError
from ..files.writing import write_bytes
from ..models.tagger import settings_of
from ..pipeline import weights
from ..pipeline.base import WindowPipe
from ..pretrained import weights_path


def ship_pipeline(folder: Path) -> list[Path]:
    """Write the weights of each of our components in a pipeline, and list the files."""
    nlp = spacy.load(folder)
    paths = []
    for name, pipe in nlp.pipeline:
        if isinstance(pipe, WindowPipe):
            factory = nlp.get_pipe_meta(name).factory
            default = nlp.get_factory_meta(factory).default_config or {}
            model = spacy.registry.resolve({"model": default["model"]})["model"]
            if settings_of(pipe.model) != settings_of(model):
                raise InputError(f"'{name}' does not have the default model of {factory}.")
            paths.append(weights_path(factory))
            write_bytes(paths[-1], weights.encode_shipped(pipe.state()))
    return paths
