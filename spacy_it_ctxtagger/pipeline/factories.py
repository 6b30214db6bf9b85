"""The component factories and `token._.words`.

spaCy imports this module for every pipeline in any language, so all that is slow to
import waits until a component is made.
"""

from collections.abc import Callable
from importlib.resources import files
from typing import Any

from spacy.language import Language
from spacy.tokens import Token
from thinc.api import Config, Model

from ..engine.columns import feats_of
from ..italian.fused import split_token
from ..italian.words import Word


def _shipped_model(factory: str) -> dict[str, Any]:
    """Read the model that the shipped weights were trained with."""
    path = files("spacy_it_ctxtagger") / "pretrained" / f"{factory}.cfg"
    return dict(Config().from_str(path.read_text(encoding="utf-8"))["model"])


@Language.factory(
    "ctx_tagger",
    assigns=["token.tag", "token.pos", "token.morph", "token.lemma", "token.is_sent_start"],
    default_config={
        "attrs": ["tag", "pos", "morph", "lemma"],
        "overwrite": True,
        "model": _shipped_model("ctx_tagger"),
        "scorer": {"@scorers": "spacy_it_ctxtagger.tagger_scorer.v1"},
    },
    default_score_weights={
        "tag_acc": 0.25,
        "pos_acc": 0.25,
        "morph_acc": 0.25,
        "lemma_acc": 0.25,
        "sents_f": 0.0,
        "sents_p": None,
        "sents_r": None,
    },
)
def make_tagger(
    nlp: Language,
    name: str,
    model: Model,
    attrs: list[str],
    overwrite: bool,
    scorer: Callable[..., Any] | None,
) -> Any:
    from .tagger import CtxTagger

    tagger = CtxTagger(nlp.vocab, model, name, attrs=attrs, overwrite=overwrite, scorer=scorer)
    tagger.load_shipped("ctx_tagger")
    return tagger


@Language.factory(
    "ctx_ner",
    assigns=["doc.ents", "token.ent_iob", "token.ent_type"],
    default_config={
        "model": _shipped_model("ctx_ner"),
        "scorer": {"@scorers": "spacy_it_ctxtagger.ner_scorer.v1"},
    },
    default_score_weights={"ents_f": 1.0, "ents_p": 0.0, "ents_r": 0.0, "ents_per_type": None},
)
def make_ner(nlp: Language, name: str, model: Model, scorer: Callable[..., Any] | None) -> Any:
    from .ner import CtxNer

    ner = CtxNer(nlp.vocab, model, name, scorer=scorer)
    ner.load_shipped("ctx_ner")
    return ner


def syntactic_words(token: Token) -> list[Word]:
    """Give `token._.words`."""
    feats = feats_of(token.vocab.strings[token.morph.key])
    return split_token(Word(token.text, token.lemma_, token.pos_, token.tag_, feats))


Token.set_extension("words", getter=syntactic_words, force=True)
