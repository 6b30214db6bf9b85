"""Score a pipeline on a treebank's own surface tokens."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from spacy.language import Language

from ..engine.columns import WORD_ATTRS, TokenColumns
from ..formats.texts import InputText
from ..formats.treebank import Sentence
from ..italian.words import Word
from ..pipeline.tagger import find_tagger

ATTRIBUTES = ("upos", "xpos", "feats", "lemma")


class Pair(NamedTuple):
    gold: Word
    predicted: Word
    is_fused: bool
    # None if the pipeline cannot tell what it was trained on.
    is_seen: bool | None


def pair_tokens(nlp: Language, sentences: Sequence[Sentence]) -> list[list[Pair]]:
    """Tag each sentence by itself, and pair the result with the gold."""
    tagger = find_tagger(nlp)
    input_texts = map(InputText.of_sentence, sentences)
    paired = []
    for sentence, doc in zip(
        sentences, nlp.pipe(input_text.to_doc(nlp) for input_text in input_texts), strict=True
    ):
        seen: Any = tagger.was_trained_on(doc).tolist() if tagger else [None] * len(doc)
        predicted = TokenColumns.of_docs([doc], WORD_ATTRS).words()
        paired.append(
            [
                Pair(gold.fused, word, len(gold.rows) > 1, is_seen)
                for gold, word, is_seen in zip(sentence.tokens, predicted, seen, strict=True)
            ]
        )
    return paired


def score(paired: list[list[Pair]], *, examples: int = 10) -> dict[str, Any]:
    """Summarise paired tokens. Scores are fractions, or None where nothing counts."""
    pairs = [pair for sentence in paired for pair in sentence]
    column = "xpos" if any(pair.gold.xpos for pair in pairs) else "upos"
    matrix = Counter(
        (getattr(pair.gold, column), getattr(pair.predicted, column))
        for pair in _scored(pairs, column)
    )
    return {
        "sentences": len(paired),
        "tokens": len(pairs),
        "accuracy": {name: _accuracies(_scored(pairs, name), name) for name in ATTRIBUTES},
        "tag_column": column,
        "tags": _by_tag(matrix),
        "confusions": [
            {"gold": gold, "predicted": predicted, "count": count}
            for (gold, predicted), count in matrix.most_common()
            if gold != predicted
        ],
        "examples": _wrong_sentences(paired, column)[:examples],
    }


def _scored(pairs: list[Pair], attribute: str) -> list[Pair]:
    """Keep the tokens whose gold has the attribute. Features count on single words."""
    if attribute != "feats":
        return [pair for pair in pairs if getattr(pair.gold, attribute)]
    has_feats = any(pair.gold.feats for pair in pairs)
    return [pair for pair in pairs if has_feats and not pair.is_fused]


def _accuracies(pairs: list[Pair], attribute: str) -> dict[str, Any]:
    def accuracy(chosen: Iterable[Pair]) -> dict[str, Any]:
        right = [getattr(p.gold, attribute) == getattr(p.predicted, attribute) for p in chosen]
        return {"accuracy": _ratio(sum(right), len(right)), "tokens": len(right)}

    return {
        "all": accuracy(pairs),
        "seen": accuracy(pair for pair in pairs if pair.is_seen),
        "unseen": accuracy(pair for pair in pairs if pair.is_seen is False),
    }


def _by_tag(matrix: Counter[tuple[str, str]]) -> dict[str, Any]:
    support: Counter[str] = Counter()
    chosen: Counter[str] = Counter()
    for (gold, predicted), count in matrix.items():
        support[gold] += count
        chosen[predicted] += count
    return {
        tag: {
            "precision": _ratio(matrix[tag, tag], chosen[tag]),
            "recall": _ratio(matrix[tag, tag], support[tag]),
            "f1": _ratio(2 * matrix[tag, tag], chosen[tag] + support[tag]),
            "support": support[tag],
            "correct": matrix[tag, tag],
        }
        for tag in sorted(support | chosen, key=lambda tag: (-support[tag], tag))
    }


def _wrong_sentences(paired: list[list[Pair]], column: str) -> list[list[dict[str, str]]]:
    sentences = (
        [
            {
                "form": pair.gold.form,
                "gold": getattr(pair.gold, column),
                "predicted": getattr(pair.predicted, column),
            }
            for pair in sentence
        ]
        for sentence in paired
    )
    return [tokens for tokens in sentences if any(map(is_wrong, tokens))]


def is_wrong(token: dict[str, str]) -> bool:
    return token["gold"] not in ("", token["predicted"])


def percent(fraction: float | None) -> str:
    return "–" if fraction is None else f"{100 * fraction:.2f}"


def _ratio(part: int, whole: int) -> float | None:
    return part / whole if whole else None
