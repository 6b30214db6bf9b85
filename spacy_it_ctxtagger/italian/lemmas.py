"""Lemmas: from the training data, then the lexicon, then suffix rules."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache

from .conjugation import regular_readings
from .fused import clitic_splits, host_cell, split_key, split_token, words_of
from .lexicon import ADJECTIVE, NAME, NOUN, VERB, WORD_CLASSES, Lexicon, Reading
from .spelling import EMOJI_KEY, LONGEST_WORD, URL_KEY, key_of, spelling_of
from .words import Word, fuse

# These keep their case, and are their own lemma unless the training data differs.
AS_WRITTEN = {"PROPN", "X", "SYM", "PUNCT"}

# An ending, and the endings that its lemma may have, the likeliest first.
_PLURAL_NOUNS = {
    "che": "ca",
    "ghe": "ga",
    "chi": "co chio ca",
    "ghi": "go ga",
    "cce": "ccia",
    "gge": "ggia",
    "nce": "ncia",
    "isti": "ista",
    "ici": "ico ice icio",
    "ari": "ario are aro",
    "tori": "tore torio",
    "gli": "glio",
    "ggi": "ggio",
    "cci": "ccio",
    "zi": "zio zo",
    "zzi": "zzo",
    "ai": "aio",
    "oi": "oio",
    "ii": "io",
    "menti": "mento mente",
    **{end + "i": f"{end}e {end}o {end}io" for end in ("on", "or", "al", "il", "nt")},
    "e": "a",
    "i": "o e io a",
}
_ADJECTIVES = {
    **dict.fromkeys(("che", "chi"), "co chio"),
    **dict.fromkeys(("ghe", "ghi"), "go"),
    **{"chissim" + vowel: "co chio" for vowel in "oaie"},
    **{"ghissim" + vowel: "go" for vowel in "oaie"},
    **{"issim" + vowel: "o e io" for vowel in "oaie"},
    **{"ist" + vowel: "ista isto" for vowel in "aie"},
    **dict.fromkeys(("trice", "trici"), "tore"),
    **{
        end + vowel: f"{end}e {end}o"
        for end in ("al", "il", "ol", "nt", "es", "ens", "ac", "on", "or", "form", "oid")
        for vowel in "ei"
    },
    "egli": "ello",
    "are": "are aro",
    "ari": "ario are aro",
    "tori": "torio tore",
    "a": "o",
    "e": "o e",
    "i": "o e io",
}
_LONGEST_ENDING = max(map(len, _PLURAL_NOUNS | _ADJECTIVES))
_FEMININE_PLURAL = "Gender=Fem|Number=Plur"
_ACCENTS = set("àèéìòù")
_HAS_LETTER = re.compile(r"[^\W\d_]")


class Lemmatizer:
    """Gives the lemma that goes with a word's tags and features.

    `table` holds only what the training data says and the lexicon and rules do not. It
    maps a word, and then its POS or its POS and features, to a lemma.
    """

    def __init__(self, lexicon: Lexicon, table: dict[str, dict[str, str]]) -> None:
        self.lexicon, self.table = lexicon, table

    def lemma_of(self, form: str, upos: str, tag: str, feats: str) -> str:
        spelling = spelling_of(form)
        key = key_of(spelling)
        entry = self.lexicon.entry_numbers.get(key)
        return self.complete(form, spelling, key, entry, (upos, tag), feats)[0]

    def complete(
        self, form: str, spelling: str, key: str, entry: int, label: tuple[str, str], feats: str
    ) -> tuple[str, str]:
        """Give a token's lemma and features. A fused token's come from its words.

        `entry` is the lexicon's for `key`, and `label` is the UPOS and the tag.
        """
        upos, tag = label
        if "_" in tag and (keys := split_key(key, tag)):
            lemma = self._host_lemma(keys[0], keys[1], upos) if tag[0] == "V" else keys[0]
            fused = fuse(form, words_of(keys, tag, lemma))
            return fused.lemma, fused.feats
        if len(form) > LONGEST_WORD or key in (URL_KEY, EMOJI_KEY):
            return form, feats
        pos = upos or tag
        if learnt := self.table.get(spelling if pos in AS_WRITTEN else key):
            if found := learnt.get(f"{pos} {feats}") or learnt.get(pos):
                return found, feats
        if not key.isalpha() and not _HAS_LETTER.search(key):
            return form, feats
        if pos in AS_WRITTEN:
            # `ROMA` and `roma` are `Roma`.
            is_recased = pos == "PROPN" and (spelling.isupper() or spelling.islower())
            is_name = is_recased and self.lexicon.is_lemma(key, NAME)
            return spelling.capitalize() if is_name else spelling, feats
        word_class = WORD_CLASSES.get(upos, "")
        if upos == "NOUN" and feats == _FEMININE_PLURAL and key[-1] == "e":
            # The lexicon has one lemma for `sale`, and it is not `sala`.
            if self.lexicon.is_lemma(key[:-1] + "a", NOUN):
                return key[:-1] + "a", feats
        if edit := _listed_edit(self.lexicon, entry, word_class, feats):
            return key[: len(key) - edit[0]] + edit[1], feats
        return self._by_rule(spelling.lower(), key, word_class, feats), feats

    def learn(self, counts: Counter[Word]) -> None:
        """Let the commonest lemma of each annotated word override all else."""
        seen: defaultdict[tuple[str, str], Counter[Word]] = defaultdict(Counter)
        for token, count in counts.items():
            word = split_token(token)[0]
            spelling, pos = spelling_of(word.form), word.upos or word.xpos
            seen[spelling if pos in AS_WRITTEN else key_of(spelling), pos][word] += count
        for (name, pos), words in seen.items():
            overall: Counter[str] = Counter()
            by_feats: defaultdict[str, Counter[str]] = defaultdict(Counter)
            for word, count in words.items():
                overall[word.lemma] += count
                by_feats[word.feats][word.lemma] += count
            best = {feats: max(c, key=c.__getitem__) for feats, c in by_feats.items()}
            if self._disagreements(word, best):
                learnt = self.table.setdefault(name, {})
                learnt[pos] = max(overall, key=overall.__getitem__)
                for feats in self._disagreements(word, best):
                    learnt[f"{pos} {feats}"] = best[feats]

    def _disagreements(self, word: Word, lemmas: dict[str, str]) -> list[str]:
        return [
            feats
            for feats, lemma in lemmas.items()
            if self.lemma_of(word.form, word.upos, word.xpos, feats) != lemma
        ]

    def _host_lemma(self, host: str, clitic: str, upos: str) -> str:
        if learnt := self.table.get(host, {}).get(upos):
            return learnt
        entry = self.lexicon.entry_numbers.get(host)
        cell = host_cell(self.lexicon.cells[entry], clitic)
        if edit := _listed_edit(self.lexicon, entry, VERB, cell):
            return host[: len(host) - edit[0]] + edit[1]
        guesses = self._guess_verbs(host)
        cells = tuple(cell for guess in guesses for cell in guess.cells)
        return _verb_lemma(guesses, host_cell(cells, clitic)) or host

    def _by_rule(self, word: str, key: str, word_class: str, feats: str) -> str:
        if word_class == VERB:
            return self._unlisted_verb_lemma(key, feats) or word
        # Features that show no agreement mark an invariable word: `rosa`, `online`.
        if (word_class == NOUN and "Number=Plur" in feats) or (
            word_class == ADJECTIVE and "Number" in feats
        ):
            return self._nominal_lemma(word, word_class, feats)
        return word

    def _unlisted_verb_lemma(self, key: str, feats: str) -> str:
        # It may be an old imperfect, `avea`, or have clitics that its tag lacks.
        forms = [parts[0] for parts in clitic_splits(key).values()]
        if key.endswith(("ea", "eano")):
            forms.insert(0, "eva".join(key.rsplit("ea", 1)))
        for form in forms:
            if listed := self.lexicon.readings(form, VERB):
                return _verb_lemma(listed, feats)
        # A short ending says little, so it must also go with the features.
        for guess in self._guess_verbs(key):
            ending = len(key) - len(guess.lemma) + len("are")
            is_likely = ending >= 3 or not feats or feats in guess.cells
            if is_likely or self.lexicon.is_lemma(guess.lemma, VERB):
                return guess.lemma
        return ""

    def _guess_verbs(self, key: str) -> list[Reading]:
        """Read a form as a regular verb's, a listed verb's if there is one."""
        whole = key + {"r": "e", "n": "o", "m": "o"}.get(key[-1], "")
        guesses = list(regular_readings(whole))
        listed = [guess for guess in guesses if self.lexicon.is_lemma(guess[0], VERB)]
        return [Reading(VERB, *guess) for guess in listed or guesses]

    def _nominal_lemma(self, word: str, word_class: str, feats: str) -> str:
        guesses = list(_nominal_guesses(word, word_class, feats))
        for guess in guesses:
            if self.lexicon.is_lemma(guess, NOUN) or self.lexicon.is_lemma(guess, ADJECTIVE):
                return guess
        return guesses[0] if guesses else word


@lru_cache(maxsize=50_000)
def _listed_edit(
    lexicon: Lexicon, entry: int, word_class: str, feats: str
) -> tuple[int, str] | None:
    """Choose the lexicon's lemma: how many letters to cut, and which to add."""
    edits = [edit for edit in lexicon.entries[entry] if edit[0] == word_class]
    if not edits:
        # In any word class, a missing accent is put back: `perche`.
        accents = (edit[1:3] for edit in lexicon.entries[entry] if edit[2] in _ACCENTS)
        return next(accents, None)
    _, cut, added, _ = next((edit for edit in edits if feats in edit[3]), edits[0])
    if word_class == NOUN and cut and added[-1:] in "aeo":
        # Morph-it! files `ragazze` under `ragazzo` and `dischetti` under `disco`, and
        # may know a singular only as another noun's plural.
        is_feminine = "Gender=Fem" in feats and added.endswith(("o", "ore"))
        if is_feminine or (cut > 3 and len(added) == 1) or "Number=Sing" in feats:
            return None
    return cut, added


def _verb_lemma(readings: list[Reading], feats: str) -> str:
    for reading in readings:
        if feats in reading.cells:
            return reading.lemma
    return readings[0].lemma if readings else ""


def _nominal_guesses(word: str, word_class: str, feats: str) -> Iterator[str]:
    if word[-1] == "e" and "Number=Sing" in feats and not word.endswith("trice"):
        return
    if word[-1] == "i" and word_class == NOUN and "Gender=Fem" in feats:
        yield word if word.endswith("si") else word[:-1] + "e"
    rules = _PLURAL_NOUNS if word_class == NOUN else _ADJECTIVES
    for cut in range(max(1, len(word) - _LONGEST_ENDING), len(word)):
        if endings := rules.get(word[cut:]):
            yield from (word[:cut] + ending for ending in endings.split())
            return
