"""How the listed words inflect, by their endings, and what that says of other words."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from os.path import commonprefix
from typing import NamedTuple

from ...italian.cells import GERUND, INFINITIVE, PARTICIPLES, finite
from ...italian.lexicon import ADJECTIVE, MOST, NOUN, SOME, VERB, Edit, Entry, Reading, edit_of
from ...italian.spelling import key_of
from ...italian.unlisted import LONGEST_ENDING, ending_key
from .usage import FLOOR, Usage

# For each key: the cells of each (word class, lemma).
Listing = Mapping[str, Mapping[tuple[str, str], set[str]]]

# The forms that stand for a verb's whole paradigm, and their usual shares of its uses.
PRINCIPAL_CELLS = {
    INFINITIVE: 0.2,
    GERUND: 0.025,
    PARTICIPLES["o"]: 0.15,
    finite("Ind", "Pres", "3", "Sing"): 0.12,
    finite("Ind", "Pres", "3", "Plur"): 0.04,
    finite("Ind", "Imp", "3", "Sing"): 0.015,
}
_LEAST_EXAMPLES = 5
# An ending's own examples count against this many borrowed from the next shorter one.
_BORROWED = 3.0
_LEAST_PRIOR = 0.001
# How far the logarithm of a form's frequency strays from what its paradigm predicts.
_SPREAD = 1.7
# The chance that a string is attested by accident, or that a paradigm has a gap.
_ACCIDENT, _GAP = 0.03, 0.03
# An ending alone is evidence where this share of its words agree.
_RELIABLE = 0.93


class Pattern(NamedTuple):
    """One place in one way of inflecting. Each string is an ending on a common stem."""

    word_class: str
    form: str
    lemma: str
    cells: tuple[str, ...]
    others: tuple[str, ...]

    def reading(self, key: str) -> Reading:
        return Reading(self.word_class, key.removesuffix(self.form) + self.lemma, self.cells)


def paradigms_of(listing: Listing) -> dict[tuple[str, str], dict[str, set[str]]]:
    """Turn a listing round: for each (word class, lemma), the cells of each key."""
    paradigms: defaultdict[tuple[str, str], dict[str, set[str]]] = defaultdict(dict)
    for key, readings in listing.items():
        for word, cells in readings.items():
            paradigms[word][key] = cells
    return paradigms


def principal_forms(paradigm: Mapping[str, set[str]], usage: Usage) -> dict[str, str]:
    """Give a verb's commonest form for each principal cell that it has."""
    keys = sorted(paradigm, key=lambda key: (usage[key], len(key), key))
    return {cell: key for key in keys for cell in paradigm[key] & PRINCIPAL_CELLS.keys()}


class Inflection:
    """Learns from the attested forms of the listed nouns, adjectives and verbs."""

    def __init__(self, listing: Listing, usage: Usage) -> None:
        self._listing, self._usage = listing, usage
        examples: defaultdict[Pattern, list[str]] = defaultdict(list)
        for (word_class, lemma), paradigm in sorted(paradigms_of(listing).items()):
            if word_class in (NOUN, ADJECTIVE, VERB) and lemma.isalpha():
                lemma, shown = key_of(lemma), set(paradigm)
                if word_class == VERB:
                    shown = set(principal_forms(paradigm, usage).values())
                for key in filter(usage.__getitem__, sorted(paradigm)):
                    stem = len(commonprefix([key, lemma, *shown]))  # noqa: RUF071
                    others = tuple(sorted(other[stem:] for other in shown - {key}))
                    cells = tuple(sorted(paradigm[key]))
                    pattern = Pattern(word_class, key[stem:], lemma[stem:], cells, others)
                    examples[pattern].append(key)
        self._counts: defaultdict[str, Counter[Pattern]] = defaultdict(Counter)
        # For each pattern: how much commoner each of its other forms is, as a logarithm.
        self._ratios: dict[Pattern, list[float]] = {}
        for pattern, keys in examples.items():
            if len(keys) >= _LEAST_EXAMPLES:
                self._learn(pattern, keys)
        self._priors: dict[str, dict[Pattern, float]] = {"": {}}

    def weigh(self, key: str) -> list[tuple[Reading, float]]:
        """Give the readings that an attested key may have, with their probabilities."""
        weights: Counter[Reading] = Counter()
        level = math.log(self._usage[key])
        for pattern, weight in self._prior(key[1:][-LONGEST_ENDING:]).items():
            reading, stem = pattern.reading(key), key.removesuffix(pattern.form)
            for other, ratio in zip(pattern.others, self._ratios[pattern], strict=True):
                weight *= self._support(stem + other, level + ratio, reading)
            weights[reading] += weight  # type: ignore[assignment]
        total = sum(weights.values())
        return [(reading, weight / total) for reading, weight in weights.most_common()]

    def ending_entries(self) -> Iterator[tuple[str, Entry]]:
        """Give an entry for each ending that says more than the next shorter one."""
        entries: dict[str, Entry] = {}
        for ending in sorted(self._counts, key=len):
            for word_class in (NOUN, ADJECTIVE, VERB):
                key = ending_key(word_class, ending)
                shorter = entries.get(ending_key(word_class, ending[1:]), Entry(()))
                entries[key] = self._ending_entry(ending, word_class) or shorter
                if entries[key] != shorter:
                    yield key, entries[key]

    def _learn(self, pattern: Pattern, keys: list[str]) -> None:
        for key in keys:
            for size in range(max(len(pattern.form), 1), min(len(key), LONGEST_ENDING + 1)):
                self._counts[key[-size:]][pattern] += 1
        self._ratios[pattern] = [
            math.fsum(
                math.log(
                    (self._usage[key.removesuffix(pattern.form) + other] + FLOOR / 2)
                    / self._usage[key]
                )
                for key in keys
            )
            / len(keys)
            for other in pattern.others
        ]

    def _prior(self, ending: str) -> dict[Pattern, float]:
        """Give each pattern's probability for a word with this ending."""
        while ending and ending not in self._counts:
            ending = ending[1:]
        if ending not in self._priors:
            weights = Counter({p: w * _BORROWED for p, w in self._prior(ending[1:]).items()})
            weights.update(self._counts[ending])
            total = sum(weights.values())
            self._priors[ending] = {
                pattern: weight / total
                for pattern, weight in weights.items()
                if weight > _LEAST_PRIOR * total
            }
        return self._priors[ending]

    def _support(self, other: str, expected: float, reading: Reading) -> float:
        """Say how much likelier a reading is for the use that another of its forms has."""
        if not (frequency := self._usage[other]):
            below = (math.log(FLOOR) - expected) / _SPREAD
            return _GAP + (1 + math.erf(below / math.sqrt(2))) / 2
        stray = (math.log(frequency) - expected) / _SPREAD
        support = math.exp(-(stray**2) / 2) / _ACCIDENT + _GAP
        lemmas = {lemma for _, lemma in self._listing.get(other, ())}
        if reading.lemma in lemmas:
            return max(support, 1 / _ACCIDENT / 3)
        # Another word, or a name, accounts for it.
        is_other = lemmas or other in self._usage.foreign or other in self._usage.names
        return min(support, 1.0) if is_other and stray < 0 else 1.0 if is_other else support

    def _ending_entry(self, ending: str, word_class: str) -> Entry | None:
        by_cell: defaultdict[str, Counter[tuple[int, str]]] = defaultdict(Counter)
        for pattern, count in self._counts[ending].items():
            if pattern.word_class == word_class:
                for cell in pattern.cells:
                    by_cell[cell][edit_of(ending, pattern.reading(ending))[1:3]] += count
        total = sum(edits.total() for edits in by_cell.values())
        counts: Counter[tuple[int, str, int]] = Counter()
        cells: defaultdict[tuple[int, str, int], list[str]] = defaultdict(list)
        for cell, edits in sorted(by_cell.items()):
            for edit, count in edits.items():
                if count >= 2 and count > 0.01 * edits.total():
                    # A noun's or adjective's features may be a guess from this same ending.
                    is_usual = word_class == VERB or edits.total() > total / 3
                    is_reliable = is_usual and count > _RELIABLE * (edits.total() + 0.5)
                    share = MOST if is_reliable else SOME
                    counts[(*edit, share)] = max(counts[(*edit, share)], count)
                    cells[(*edit, share)].append(cell)
        if counts.total() < 2 * _LEAST_EXAMPLES:
            return None
        return Entry(
            tuple(
                Edit(word_class, cut, added, tuple(cells[cut, added, share]), share)
                for (cut, added, share), _ in counts.most_common()
            )
        )
