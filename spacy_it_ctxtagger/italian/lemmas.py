"""Lemmas: from the training data, then the lexicon, then evidence for a guess."""

import re
from collections import Counter, defaultdict
from functools import lru_cache

from .fused import clitic_splits, host_cell, split_key, split_token, words_of
from .lexicon import ADJECTIVE, NAME, NOUN, VERB, WORD_CLASSES, Edit, Lexicon
from .spelling import EMOJI_KEY, LONGEST_WORD, URL_KEY, key_of, spelling_of
from .unlisted import best_edit, guess_lemma
from .variants import TRUNCATED
from .words import Word, fuse

# These keep their case, and are their own lemma unless the training data differs.
AS_WRITTEN = {"PROPN", "X", "SYM", "PUNCT"}

_HAS_LETTER = re.compile(r"[^\W\d_]")
_NEW_VERB_HOST = re.compile("a(te|ndo|t[oai])?$")
_STRESSED_PLURAL = re.compile("[àèéìòóù](?:([^aeiou]+)|.+)i$")


class Lemmatizer:
    """Gives the lemma that goes with a word's tags and features.

    `table` holds only what the training data says and the lexicon does not. It maps a
    word, and then its POS or its POS and features, to a lemma.
    """

    def __init__(self, lexicon: Lexicon, table: dict[str, dict[str, str]]) -> None:
        self.lexicon, self.table = lexicon, table

    def lemma_of(self, form: str, upos: str, tag: str, feats: str) -> str:
        spelling = spelling_of(form)
        [key], [entry] = self.lexicon.standardise([key_of(spelling)])
        return self.complete(form, spelling, key, int(entry), (upos, tag), feats)[0]

    def complete(
        self, form: str, spelling: str, key: str, entry: int, label: tuple[str, str], feats: str
    ) -> tuple[str, str]:
        """Give a token's lemma and features. A fused token's come from its words.

        `key` and `entry` come from `Lexicon.standardise`. `label` is the UPOS and the tag.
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
            found = learnt.get(f"{pos} {feats}") or learnt.get(pos)
            if found and (spelling.isascii() or not _STRESSED_PLURAL.search(spelling)):
                return found, feats
        if not key.isalpha() and not _HAS_LETTER.search(key):
            return form, feats
        if pos in AS_WRITTEN:
            # `ROMA` and `roma` are `Roma`.
            is_recased = pos == "PROPN" and (spelling.isupper() or spelling.islower())
            is_name = is_recased and self.lexicon.is_lemma(key, NAME)
            return spelling.capitalize() if is_name else spelling, feats
        word_class = WORD_CLASSES.get(upos, "")
        if edit := _listed_edit(self.lexicon, entry, word_class, feats):
            if word_class == NOUN and not spelling.isascii():
                edit = self._by_stress(spelling, entry) or edit
            lemma = edit.apply(key)
            # Morph-it! files `uno` and `alcune` under `un` and `alcun`.
            return lemma + "o" * (word_class == "det" and lemma.endswith("un")), feats
        return self._unlisted_lemma(spelling.lower(), key, entry, word_class, feats), feats

    def learn(self, counts: Counter[Word]) -> None:
        """Let the commonest lemma of each annotated word override all else."""
        words = [split_token(token)[0] for token in counts]
        spellings = [spelling_of(word.form) for word in words]
        keys, _ = self.lexicon.standardise(list(map(key_of, spellings)))
        seen: defaultdict[tuple[str, str], Counter[Word]] = defaultdict(Counter)
        for word, spelling, key, count in zip(
            words, spellings, keys, counts.values(), strict=True
        ):
            pos = word.upos or word.xpos
            seen[spelling if pos in AS_WRITTEN else key, pos][word] += count
        for (name, pos), word_counts in seen.items():
            overall: Counter[str] = Counter()
            by_feats: defaultdict[str, Counter[str]] = defaultdict(Counter)
            for word, count in word_counts.items():
                overall[word.lemma] += count
                by_feats[word.feats][word.lemma] += count
            best = {feats: max(c, key=c.__getitem__) for feats, c in by_feats.items()}
            if self._disagreements(word, best):
                learnt = self.table.setdefault(name, {})
                # Under features that the corpus lacks, a listed word's lemma is the lexicon's.
                is_open = WORD_CLASSES.get(word.upos) in (NOUN, ADJECTIVE, VERB)
                if not (is_open and self.lexicon.readings(name, WORD_CLASSES[word.upos])):
                    learnt[pos] = max(overall, key=overall.__getitem__)
                for feats in self._disagreements(word, best):
                    learnt[f"{pos} {feats}"] = best[feats]

    def _disagreements(self, word: Word, lemmas: dict[str, str]) -> list[str]:
        return [
            feats
            for feats, lemma in lemmas.items()
            if self.lemma_of(word.form, word.upos, word.xpos, feats) != lemma
        ]

    def _by_stress(self, spelling: str, entry: int) -> Edit | None:
        """A noun in -io is stressed just before it: `princìpi`, but `prìncipi`."""
        if stress := _STRESSED_PLURAL.search(spelling):
            for edit in self.lexicon.entry(entry).edits:
                if edit.word_class == NOUN and (edit[1:3] == (0, "o")) == bool(stress[1]):
                    return edit
        return None

    def _host_lemma(self, host: str, clitic: str, upos: str) -> str:
        if learnt := self.table.get(host, {}).get(upos):
            return learnt
        number = self.lexicon.entry_numbers.get(host)
        entry = self.lexicon.entry(number)
        cell = host_cell(entry.cells(VERB), clitic)
        if edit := _listed_edit(self.lexicon, number, VERB, cell):
            return edit.apply(host)
        # A new verb is one in -are.
        return _NEW_VERB_HOST.sub("are", host + "e" * (host[-1] == "r"))

    def _unlisted_lemma(
        self, word: str, key: str, number: int, word_class: str, feats: str
    ) -> str:
        # It was taken for another word, but `passero` as a noun is no `passerò`.
        if word_class in (NOUN, ADJECTIVE) and word.isascii() and word != key:
            if len(word) <= len(key) and not best_edit(self.lexicon.entry(number), NOUN, ""):
                return word
        if word_class == VERB:
            # It may have clitics that its tag lacks.
            for host, clitic, *_ in clitic_splits(key).values():
                if host_cell(self.lexicon[host].cells(VERB), clitic) and not number:
                    return self._host_lemma(host, clitic, "VERB")
        entry = self.lexicon.entry(number)
        guess = guess_lemma(self.lexicon, key, entry, word_class, feats)
        if guess and guess != key:
            return guess
        # A key has only grave accents, and may be the standard for another spelling.
        return self.lexicon.printed(key) if entry.is_listed or key in TRUNCATED else word


@lru_cache(maxsize=50_000)
def _listed_edit(lexicon: Lexicon, number: int, word_class: str, feats: str) -> Edit | None:
    entry = lexicon.entry(number)
    edit = best_edit(entry, word_class, feats)
    if edit and word_class == NOUN and feats and "Number" not in feats:
        # A gender with no number marks an invariable noun.
        return None if all("Plur" in cell for cell in edit.cells) else edit
    # With other features than the lexicon's, a noun may well be another word.
    return edit or (best_edit(entry, word_class, "") if word_class != NOUN else None)
