"""Share a listed form's uses among its readings, going by their other forms."""

from collections import defaultdict
from statistics import median

from ...italian.lexicon import ADJECTIVE, MANY, MOST, NOUN, RARE, SOME, VERB
from ...italian.spelling import key_of
from .inflection import PRINCIPAL_CELLS, Listing, paradigms_of, principal_forms
from .usage import FLOOR, Usage

# The usual share of a verb's uses for a cell that has this in its name; the first fits.
_CELL_SHARES = {
    "Tense=Past|VerbForm=Part": 0.05,
    "Person=3|Tense=Pres": 0.008,
    "Number=Sing|Person=1|Tense=Pres": 0.01,
    "Number=Sing|Person=2|Tense=Pres": 0.01,
    "Person=3": 0.005,
    "": 0.002,
}
_USUAL_PLURAL_RATIO = 0.4


def level_of(share: float) -> int:
    return MOST if share > 0.7 else MANY if share > 0.15 else SOME if share > 0.004 else RARE


class Shares:
    def __init__(self, listing: Listing, usage: Usage) -> None:
        self._listing, self._usage = listing, usage
        self._paradigms = paradigms_of(listing)
        # The median is not misled by one form that is another word too, as `lavoro` is.
        self._verb_uses = {
            lemma: median(
                (usage[key] + FLOOR / 4) / PRINCIPAL_CELLS[cell]
                for cell, key in principal_forms(paradigm, usage).items()
            )
            for (word_class, lemma), paradigm in self._paradigms.items()
            if word_class == VERB and principal_forms(paradigm, usage)
        }
        # Words for people are often plural: `osservatori` is seldom `osservatorio`'s.
        ratios: defaultdict[str, list[float]] = defaultdict(list)
        for key, words in listing.items():
            nouns = [lemma for word_class, lemma in words if word_class == NOUN]
            if len(nouns) == 1 and nouns[0] != key and usage[nouns[0]] > 10 * FLOOR:
                ratios[nouns[0][-4:]].append(usage[key] / usage[nouns[0]])
        self._plural_ratios = {end: median(r) for end, r in ratios.items() if len(r) >= 10}

    def as_verb(self, key: str) -> float:
        """Estimate the share of a form's uses that its verbs account for."""
        expected = sum(
            self._expected(key, word) for word in self._listing.get(key, ()) if word[0] == VERB
        )
        return min(expected / (self._usage[key] + FLOOR), 1.0)

    def of(self, key: str) -> dict[tuple[str, str], float]:
        if len(self._listing[key]) == 1:
            return dict.fromkeys(self._listing[key], 1.0)
        weights = {word: self._expected(key, word) for word in self._listing[key]}
        verbs = {word for word in weights if word[0] == VERB}
        others = weights.keys() - verbs
        as_verb = min(self.as_verb(key), 0.9) if others else 1.0
        return {
            word: share * weights[word] / sum(weights[rival] for rival in sorted(group))
            for group, share in ((verbs, as_verb), (others, 1 - as_verb))
            for word in group
        }

    def _expected(self, key: str, word: tuple[str, str]) -> float:
        word_class, lemma = word
        paradigm = self._paradigms[word]
        if word_class == VERB:
            # `spengere` shares most of its forms with `spegnere`, but not its infinitive.
            uses = min(self._verb_uses.get(lemma, FLOOR), 50 * (self._usage[lemma] + FLOOR))
            return uses * sum(map(_cell_share, paradigm[key]))
        if word_class == NOUN and key != lemma:
            ratio = self._plural_ratios.get(lemma[-4:], _USUAL_PLURAL_RATIO)
            return ratio * self._usage[key_of(lemma)] + FLOOR / 4
        if word_class not in (NOUN, ADJECTIVE):
            return 3 * self._usage[key] + FLOOR
        # A word is no commoner than the rarest of its full forms lets it be.
        forms = [form for form in paradigm if form[-1] in "aeio" and form.isascii()] or [key]
        return min(self._usage[form] * (1 if form == key else 2) for form in forms) + FLOOR / 4


def _cell_share(cell: str) -> float:
    usual = (share for name, share in _CELL_SHARES.items() if name in cell)
    return PRINCIPAL_CELLS.get(cell) or next(usual)
