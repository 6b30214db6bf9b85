"""The whole pipeline that the package gives."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import srsly
from spacy import util
from spacy.language import DEFAULT_CONFIG, Language

from . import factories  # noqa: F401
from .tokenizer import NLP_SETTINGS

# `spacy info` looks for it in the package's root.
_META = Path(__file__).parent.parent / "meta.json"


def load_shipped(
    attrs: Sequence[str], entities: bool, *, config: Any = None, **options: Any
) -> Language:
    """`config` and the `options` are those of `spacy.load`."""
    components = {
        name: {"factory": name, **Language.get_factory_meta(name).default_config}
        for name in ("ctx_tagger", "ctx_ner")
    }
    components["ctx_tagger"]["attrs"] = list(attrs)
    pipeline = list(components) if entities else ["ctx_tagger"]
    settings = DEFAULT_CONFIG.merge(
        {"nlp": {"lang": "it", "pipeline": pipeline, **NLP_SETTINGS}, "components": components}
    )
    if config:
        overrides = util.dict_to_dot(config, for_overrides=True)
        settings = util.load_config_from_str(settings.to_str(interpolate=False), overrides)
    meta = srsly.read_json(_META)
    return util.load_model_from_config(settings, meta=meta, auto_fill=True, **options)
