"""The components' scorers, under the score names of spaCy's own components."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from spacy.scorer import Scorer, get_ner_prf
from spacy.tokens import Token
from spacy.training import Example


def score_tagger(
    examples: Iterable[Example],
    *,
    attrs: Sequence[str] = ("tag", "pos", "morph", "lemma", "sents"),
    **kwargs: Any,
) -> dict[str, Any]:
    """Score the attributes that the component sets."""
    examples = list(examples)
    scores: dict[str, Any] = {}
    for attr in attrs:
        if attr == "sents":
            scores |= Scorer.score_spans(
                examples, attr, has_annotation=lambda doc: doc.has_annotation("SENT_START")
            )
            del scores["sents_per_type"]
        else:
            scores |= Scorer.score_token_attr(examples, attr, getter=_value_of)
    return scores


def _value_of(token: Token, attr: str) -> Any:
    return token.morph.key if attr == "morph" else getattr(token, attr)


def score_entities(examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
    """Score whole entities."""
    return get_ner_prf(examples)


def create_tagger_scorer() -> Callable[..., dict[str, Any]]:
    """Registered as `spacy_it_ctxtagger.tagger_scorer.v1`."""
    return score_tagger


def create_ner_scorer() -> Callable[..., dict[str, Any]]:
    """Registered as `spacy_it_ctxtagger.ner_scorer.v1`."""
    return score_entities
