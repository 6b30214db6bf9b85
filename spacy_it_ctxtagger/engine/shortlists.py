"""The few labels that each common word can take, which spare scoring all the others."""

from collections import Counter
from collections.abc import Iterable

from ..italian.kinds import allows, word_kind
from ..italian.lexicon import WORD_CLASSES, Lexicon
from ..italian.spelling import key_of, spelling_of
from ..italian.words import Word
from .labels import LabelSet, matching

# How often a spelling must be seen in training, augmented copies included.
COMMON_COUNT = 300


def start_shortlists(scheme: LabelSet, counts: Counter[Word], lexicon: Lexicon) -> None:
    """Give each common spelling of a corpus the readings that the corpus may lack.

    `sala` is common as a noun, and the lexicon knows that it can be a verb.
    """
    totals: Counter[str] = Counter()
    for word, count in counts.items():
        totals[spelling_of(word.form)] += count
    for spelling in (name for name, total in totals.items() if total >= COMMON_COUNT):
        scheme.shortlists[spelling] = []
        labels = enumerate(scheme.labels)
        _add(scheme, spelling, [i for i, label in labels if _fits(spelling, *label, lexicon)])


def extend_shortlists(scheme: LabelSet, words: Iterable[Word]) -> None:
    """Let common words take the labels that they have here."""
    for form, upos, tag in {(word.form, word.upos, word.xpos) for word in words}:
        if (spelling := spelling_of(form)) in scheme.shortlists:
            _add(scheme, spelling, matching(scheme.labels, (upos, tag)))


def _fits(spelling: str, upos: str, tag: str, lexicon: Lexicon) -> bool:
    key = key_of(spelling)
    if upos == "PROPN":
        return spelling[0].isupper()
    if "_" in tag:
        return upos == "VERB" and bool(lexicon.clitic_summary(key))
    return upos in ("VERB", "NOUN", "ADJ") and bool(lexicon.readings(key, WORD_CLASSES[upos]))


def _add(scheme: LabelSet, spelling: str, labels: list[int]) -> None:
    kind = word_kind(key_of(spelling))
    allowed = [label for label in labels if allows(kind, *scheme.labels[label])]
    scheme.shortlists[spelling] = sorted({*scheme.shortlists[spelling], *allowed})
