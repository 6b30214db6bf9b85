"""Phrases for generated sentences: nouns from a treebank, verbs from the lexicon."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import accumulate

from ..errors import InputError
from ..italian.fused import CLITIC_PAIRS, attach_clitics, clitic_word, split_key
from ..italian.lexicon import NOUN, VERB
from ..italian.tagset import upos_of
from ..pretrained import shipped_lexicon
from .annotated import Annotated

Phrase = list[Annotated]

HOMOGRAPH_SHARE = 0.25
_PATTERNS = {
    "object": r"(RD|RI) (AP )?S( A)?",
    "place": r"(E_RD|E|E RI) S( A)?",
    "verdict": r"S A|A S",
    "noun": r"S",
    "adjective": r"A",
}
_AUXILIARIES = {"essere", "avere", "potere", "volere", "dovere"}


def word(form: str, tag: str, feats: str | None = "") -> Annotated:
    return Annotated(form, "", upos_of(tag), tag, feats)


class Phrases:
    """Draws phrases at random."""

    def __init__(self, documents: Iterable[Phrase], rng: random.Random) -> None:
        self._rng = rng
        found: defaultdict[str, dict[str, Phrase]] = defaultdict(dict)
        self._verb_counts: Counter[str] = Counter()
        self._other_counts: Counter[str] = Counter()
        for tokens in documents:
            for start, token in enumerate(tokens):
                if token.upos == "VERB":
                    self._verb_counts[token.lemma.partition(" ")[0]] += 1
                else:
                    self._other_counts[token.form.lower()] += 1
                for end in range(start + 1, start + 5):
                    self._collect(tokens[start:end], found)
        if len(found) < len(_PATTERNS):
            raise InputError("Generating sentences needs a corpus with ISDT tags.")
        self._phrases = {name: list(found[name].values()) for name in found}
        self._forms = self._conjugate()
        self._lemmas = sorted({lemma for lemma, _ in self._forms} - _AUXILIARIES)
        weights = (self._verb_counts[lemma] ** 0.6 + 0.2 for lemma in self._lemmas)
        self._weights = list(accumulate(weights))
        # Common verbs' forms that are nouns too, such as `lavoro` and `gioco`.
        homographs: defaultdict[str, list[str]] = defaultdict(list)
        for (lemma, cell), form in self._forms.items():
            is_common = self._verb_counts[lemma] >= 3 and lemma not in _AUXILIARIES
            if is_common and "Pres|VerbForm=Fin" in cell and len(form) > 3:
                if shipped_lexicon().readings(form, NOUN):
                    homographs[cell].append(form)
        self._homographs = {
            cell: forms for cell, forms in homographs.items() if len(forms) > 50
        }

    @staticmethod
    def _collect(run: Phrase, found: defaultdict[str, dict[str, Phrase]]) -> None:
        tags = " ".join(token.xpos for token in run)
        for name, pattern in _PATTERNS.items():
            if re.fullmatch(pattern, tags) and all(t.form.islower() for t in run):
                phrase = [word(token.form, token.xpos, token.feats) for token in run]
                found[name][" ".join(token.form for token in run)] = phrase

    def _conjugate(self) -> dict[tuple[str, str], str]:
        """Map a lemma and a cell to its longest, so least clipped, form."""
        lexicon = shipped_lexicon()
        forms: dict[tuple[str, str], str] = {}
        for key in sorted(lexicon.all_keys(), key=lambda key: (len(key), key)):
            for reading in lexicon.readings(key, VERB):
                forms.update({(reading.lemma, cell): key for cell in reading.cells})
        return forms

    def draw(self, name: str) -> Phrase:
        return self._rng.choice(self._phrases[name])

    def adjective(self, feats: str) -> Annotated:
        """Draw an adjective whose gender and number are among these features."""
        for _ in range(100):
            [adjective] = self.draw("adjective")
            if adjective.feats and set(adjective.feats.split("|")) <= set(feats.split("|")):
                break
        return adjective

    def verdict(self) -> Phrase:
        """Draw a noun and an adjective; often a noun that looks like a verb."""
        if self._rng.random() < 0.5:
            return self.draw("verdict")
        for _ in range(3):
            [noun] = self.draw("noun")
            if shipped_lexicon().readings(noun.form, VERB):
                break
        return [noun, self.adjective(noun.feats or "")]

    def auxiliary(self, lemma: str, cell: str) -> Annotated:
        tag = "VA" if lemma in ("essere", "avere") else "VM"
        return word(self._forms[lemma, cell], tag, cell)

    def verb(self, cell: str) -> Annotated:
        """Draw a main verb, but not a rare one in a form that is a common other word."""
        if self._rng.random() < HOMOGRAPH_SHARE and cell in self._homographs:
            return word(self._rng.choice(self._homographs[cell]), "V", cell)
        while True:
            [lemma] = self._rng.choices(self._lemmas, cum_weights=self._weights)
            form = self._forms.get((lemma, cell))
            if form and self._other_counts[form] <= 5 * self._verb_counts[lemma]:
                return word(form, "V", cell)

    def clitics(self, *, reflexive: bool = False) -> tuple[str, ...]:
        """Draw one clitic or, less often, two."""
        singles = "lo lo la la li le mi mi ti ti ci ne gli vi" + " si si" * reflexive
        if self._rng.random() < 0.7:
            return (self._rng.choice(singles.split()),)
        pairs = [
            (first, second)
            for first, second in CLITIC_PAIRS.values()
            if second[-1] not in "'" and second != "si" and (reflexive or first != "se")
        ]
        return self._rng.choice(pairs)

    def before_verb(self) -> Phrase:
        """Draw the clitics that stand before a finite verb."""
        clitics = self.clitics()
        if clitics[0] == "glie":
            return [word("".join(clitics), "PC_PC", None)]
        # The treebank gives `le`, `ci` and `vi` several analyses.
        return [
            word(
                key,
                "PC",
                None if key in ("le", "ci", "vi", "ce", "ve") else clitic_word(key).feats,
            )
            for key in clitics
        ]

    def with_clitics(self, host: Annotated) -> Annotated:
        """Attach clitics to an imperative, an infinitive or a gerund."""
        clitics = self.clitics(reflexive="Mood" not in (host.feats or ""))
        stem = re.sub("rr?e$", "r", host.form)
        stem = re.sub("^(da|fa|sta|va)i$", r"\1", stem).replace("ì", "i")
        form, tag = (attach_clitics(stem, "".join(clitics)), host.xpos + "_PC" * len(clitics))
        is_other_word = self._other_counts[form] > 2
        return host if is_other_word or not split_key(form, tag) else word(form, tag, None)
