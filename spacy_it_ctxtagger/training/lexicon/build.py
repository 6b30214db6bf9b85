"""Put the lexicon together: the listed words, their variants, then the attested ones."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from ...italian.abbreviations import ABBREVIATIONS
from ...italian.cells import fits
from ...italian.fused import CONTRACTIONS, clitic_splits
from ...italian.lexicon import (
    ADJECTIVE,
    FOREIGN,
    NAME,
    NOUN,
    RARE,
    SOME,
    UNEXPLAINED,
    VERB,
    Entry,
    Reading,
    edit_of,
    pack,
)
from ...italian.spelling import UNACCENTED, key_of
from ...italian.unlisted import superlative_base
from ...italian.variants import CHAT_FORMS, CHAT_LETTERS, fuller_forms, typed_variants
from .dictionaries import Row
from .inflection import Inflection, paradigms_of
from .shares import Shares, level_of
from .usage import Usage

# An inferred reading needs this probability, and its lemma this share of those for its cell.
_LEAST_PROBABILITY, _LEAST_AGREEMENT = 0.03, 0.6
# A lemma that is not attested needs this share.
_SURE = 0.95
# A word with an accent is typed without it often enough to matter from this frequency.
_COMMON = 1e-6
# Rarer words, if nothing is known of them, are not worth their room.
_WORTH_MARKING = 3e-8
# The cells whose forms can lose their end: `vien`, `parlan`, `andiam`, `amor`.
_MAY_BE_CUT = re.compile(r"(?<!Imp\|Number=Sing\|)Person=3|Plur\|Person=1|Inf|Sing$")


def build_lexicon(rows: Iterable[Row], usage: Usage) -> bytes:
    """Give the packed lexicon."""
    return pack(_Builder(rows, usage).entries())


class _Builder:
    def __init__(self, rows: Iterable[Row], usage: Usage) -> None:
        self._usage = usage
        self._listing: dict[str, dict[tuple[str, str], set[str]]] = {}
        for key, word_class, lemma, cell in rows:
            cells = self._listing.setdefault(key, {}).setdefault((word_class, lemma), set())
            cells.update(() if cell is None else [cell])
        self._inflection = Inflection(self._listing, usage)
        self._shares = Shares(self._listing, usage)
        self._readings = defaultdict(list, {key: self._listed(key) for key in self._listing})
        self._is_listed = set(self._listing)
        self._without_plural = {
            lemma: paradigm[lemma]
            for (word_class, lemma), paradigm in paradigms_of(self._listing).items()
            if word_class == NOUN and list(paradigm) == [lemma]
        }

    def entries(self) -> dict[str, Entry]:
        words = self._usage.words()
        for key in words:
            if key in self._listing:
                self._complete(key)
            elif not self._is_typed_variant(key):
                self._readings[key] = list(self._of_fuller_forms(key)) or self._unlisted(key)
        for key in words:
            self._add_superlative(key)
        self._add_short_forms()
        self._add_marks()
        entries = {
            key: Entry(tuple(edit_of(key, one) for one in readings), key in self._is_listed)
            for key, readings in self._readings.items()
            if readings and key not in CHAT_FORMS
        }
        return entries | dict(self._inflection.ending_entries())

    def _listed(self, key: str) -> list[Reading]:
        cells, shares = self._listing[key], self._shares.of(key)
        order = sorted(cells, key=lambda word: (-shares[word], word))
        return [Reading(*w, tuple(sorted(cells[w])), level_of(shares[w])) for w in order]

    def _complete(self, key: str) -> None:
        """Add the readings that the dictionaries lack for a listed form."""
        classes = {word_class for word_class, _ in self._listing[key]}
        if VERB not in classes:
            cut = (one for one in self._of_fuller_forms(key) if one.word_class == VERB)
            self._readings[key] += [one._replace(share=SOME) for one in cut]
        if any(key[:-1] + vowel in self._without_plural for vowel in "aeo"):
            self._readings[key] += [
                reading._replace(share=SOME)
                for reading, _ in self._inflection.weigh(key)
                if reading.word_class == NOUN and reading.lemma != key
                if self._without_plural.get(reading.lemma)
                == {reading.cells[0].replace("Plur", "Sing")}
            ]
        if NOUN in classes and key in self._usage.foreign and key[-1] not in "aio":
            # As a loanword it has the gender that people give it: `il case`, `la call`.
            self._readings[key].append(Reading(NOUN, key, ("Gender=Masc", "Gender=Fem"), RARE))
        as_verb = self._shares.as_verb(key)
        # Its verb is too rare to account for it.
        if classes == {VERB} and as_verb < 0.03 and self._usage[key] > _WORTH_MARKING:
            if key not in self._usage.foreign and self._usage.names.get(key, 0) < 0.5:
                verbs = [one._replace(share=level_of(as_verb)) for one in self._readings[key]]
                self._readings[key] = self._inferred(key, (NOUN, ADJECTIVE)) + verbs

    def _is_typed_variant(self, key: str) -> bool:
        """Tell whether to leave a key out, so that `Lexicon.standardise` replaces it."""
        usage = self._usage
        standard = next(
            (
                word
                for word in typed_variants(key)
                if word in self._listing or (len(word) < len(key) - 1 and usage[word])
            ),
            None,
        )
        marks = (key in usage.foreign) + (key in usage.names)
        # `cio` is a little English too, but `Sara` is a name there and here.
        if standard is None or (marks == 2 and len(standard) == len(key)):
            return False
        # `passero` has a plural, so it is more than `passerò`.
        plural = key[:-1] + {"o": "i", "a": "e"}.get(key[-1], "?")
        is_word = marks or (plural not in self._listing and 10 * usage[plural] > usage[key])
        return usage[standard] > usage[key] * (15 if is_word else 0.5)

    def _of_fuller_forms(self, key: str) -> Iterator[Reading]:
        """Give an elided, truncated or old form the readings of the full one."""
        is_foreign = key in self._usage.foreign
        for full in fuller_forms(key):
            if full in self._listing and self._usage[full] > self._usage[key]:
                for reading in self._listed(full):
                    cells = reading.cells
                    if full.startswith(key) and full != "sono":
                        cells = tuple(filter(_MAY_BE_CUT.search, cells))
                    # `opinion` is English, though `son` may not be.
                    is_likely = reading.share > RARE and not (
                        is_foreign and reading.word_class in (NOUN, ADJECTIVE)
                    )
                    if is_likely and bool(cells) == bool(reading.cells):
                        yield reading._replace(cells=cells)

    def _unlisted(self, key: str) -> list[Reading]:
        has_clitics = any(
            host in self._listing and host.endswith(("r", "ndo"))
            for host, *_ in clitic_splits(key).values()
        )
        is_other = key in self._usage.foreign or self._usage.names.get(key, 0) > 0.9
        if has_clitics or is_other or key in CONTRACTIONS or len(key) < 4:
            return []
        # Without a mark, its ending alone would be taken for evidence when it is tagged.
        mark = [Reading(UNEXPLAINED, key)] * (self._usage[key] > _WORTH_MARKING)
        return self._inferred(key, (NOUN, ADJECTIVE, VERB)) or mark

    def _inferred(self, key: str, classes: tuple[str, ...]) -> list[Reading]:
        weighed = [
            pair for pair in self._inflection.weigh(key) if pair[0].word_class in classes
        ]
        total = sum(probability for _, probability in weighed)
        # A common word's lemma would be attested too.
        readings, is_rare = [], self._usage[key] < 2 * _WORTH_MARKING
        for reading, probability in weighed:
            if probability < _LEAST_PROBABILITY * total:
                break
            rivals = (weight for other, weight in weighed if other[::2] == reading[::2])
            agreement = probability / sum(rivals)
            is_word = reading.lemma == key or self._usage[reading.lemma] > 0
            is_sure = agreement > _SURE and probability > total / 2 and is_rare
            if is_sure or (is_word and agreement > _LEAST_AGREEMENT):
                readings.append(reading._replace(share=level_of(probability / total)))
        return readings

    def _add_superlative(self, key: str) -> None:
        if key not in self._listing and (base := superlative_base(key)):
            plural, cell = base
            for reading in self._readings.get(plural, ()):
                if reading.word_class == ADJECTIVE and fits("Number=Plur", reading.cells):
                    self._readings[key] = [Reading(ADJECTIVE, reading.lemma, (cell,))]
                    break

    def _add_short_forms(self) -> None:
        """Add abbreviations, and let `e` and `meta` be `è` and `metà` too."""
        for short, word in ABBREVIATIONS.items():
            full = self._readings.get(key_of(word), []) if word else []
            self._readings[short] = [r for r in full if r.word_class != VERB and r.share > RARE]
            self._is_listed.discard(short)
        twins = {
            key[:-1] + UNACCENTED[key[-1]]: key
            for key in sorted(self._listing)
            if key[-1] in UNACCENTED and self._usage[key] > _COMMON
        }
        for plain, word in (twins | CHAT_LETTERS).items():
            own = self._readings.get(plain, [])
            if own or plain in CHAT_LETTERS or not self._is_typed_variant(plain):
                # Nothing around `parlo` could tell that `parlò` was meant.
                is_verb = any(one.word_class == VERB and one.share > RARE for one in own)
                self._readings[plain] = own + [
                    reading._replace(share=min(reading.share, SOME))
                    for reading in self._readings[word]
                    if not (is_verb and reading.word_class == VERB)
                ]

    def _add_marks(self) -> None:
        for key in sorted(self._usage.foreign):
            if key not in self._listing and self._usage[key] > _WORTH_MARKING and key.isalpha():
                if self._readings.get(key) or not self._is_typed_variant(key):
                    self._readings[key].append(Reading(FOREIGN, key))
        for key, share in sorted(self._usage.names.items()):
            if share > 0.05 and (self._readings.get(key) or not self._is_typed_variant(key)):
                self._readings[key].append(Reading(NAME, key, (), level_of(share)))
