"""The lemma of a form that the lexicon has no reading for, if there is evidence for one."""

import re
from functools import lru_cache

from .cells import INFINITIVE, PARTICIPLES, SUPERLATIVES, fits
from .lexicon import ADJECTIVE, FOREIGN, MOST, NOUN, VERB, Edit, Entry, Lexicon
from .variants import fuller_forms

LONGEST_ENDING = 8
# A known word inside a longer one is evidence only from this length: `anti|virali`.
_SHORTEST_BASE = 5
_PREFIX = re.compile(
    ".+-|.{3,}[oi]|r?i[mn]?|d[ei]s?|pre|post|sub|(?:su|i)per|inter|trans|co|bio|eco|geo|neo|"
    "ipo|(?:ul|ex|in|s)tra|so[pv]ra|para|mega|tele|vice"
)
# A participle can be the lemma of a noun or an adjective.
_LEMMA_CELLS = {
    VERB: INFINITIVE,
    NOUN: "Number=Sing|VerbForm=Part",
    ADJECTIVE: PARTICIPLES["o"],
}
_SUPERLATIVE = re.compile("(.{2,}i)ssim([oaie])")


def ending_key(word_class: str, ending: str) -> str:
    """Give the lexicon's key for how the words with some ending inflect."""
    return f"{word_class} -{ending}"


def superlative_base(key: str) -> tuple[str, str] | None:
    """Give the plural that a superlative is made from, and its cell: `ricchi|ssima`."""
    match = _SUPERLATIVE.fullmatch(key)
    return (match[1], SUPERLATIVES[match[2]]) if match else None


def best_edit(entry: Entry, word_class: str, feats: str) -> Edit | None:
    """Choose the likeliest edit that has these very features, or else that allows them."""
    edits = [edit for edit in entry.edits if edit.word_class == word_class]
    for edit in edits:
        if feats in edit.cells:
            return edit
    return next((edit for edit in edits if not edit.cells or fits(feats, edit.cells)), None)


def guess_lemma(lexicon: Lexicon, key: str, entry: Entry, word_class: str, feats: str) -> str:
    """Weigh the evidence, the strongest first. Give '' if there is none."""
    is_foreign = word_class != VERB and any(edit.word_class == FOREIGN for edit in entry.edits)
    for full in () if is_foreign or entry.is_listed else fuller_forms(key):
        if (known := lexicon[full]).is_listed and (edit := best_edit(known, word_class, feats)):
            return edit.apply(full)
    if word_class == ADJECTIVE and (base := superlative_base(key)):
        plural = base[0]
        if edit := best_edit(lexicon[plural], ADJECTIVE, "Gender=Masc|Number=Plur"):
            return edit.apply(plural)
        return guess_lemma(lexicon, plural, lexicon[plural], ADJECTIVE, "Number=Plur")
    # Features that show no agreement mark an invariable word: `rosa`, `online`.
    is_inflected = {VERB: "", NOUN: "Number=Plur", ADJECTIVE: "Number"}.get(word_class)
    if is_inflected is None or is_inflected not in feats or not key[-1].isalpha():
        return ""

    ending = key[1:][-LONGEST_ENDING:]
    fitting = _usual_edits(lexicon, ending, word_class, feats)
    if word_class == VERB:
        # The model's features may be wrong, and a long ending outweighs them.
        fitting += tuple(e for e in _usual_edits(lexicon, ending, VERB, "") if e.cut >= 2)
    candidates = list(dict.fromkeys(edit.apply(key) for edit in fitting))
    if candidates[:1] == [key]:
        return key
    candidates = [lemma for lemma in candidates if lemma != key]
    if is_foreign:
        # `offensive` is English too, but `cache` is no plural of the verb form `caca`.
        italian = (lemma for lemma in candidates if lexicon.is_lemma(lemma, word_class))
        return next(italian, "")
    # A noun that is tagged as an adjective is not, for that, a rare word's feminine.
    is_noun = word_class == ADJECTIVE and entry.is_listed and lexicon.is_lemma(key, NOUN)
    for lemma in candidates:
        known = lexicon[lemma]
        if _could_be_lemma(known, word_class, feats) and (known.is_listed or not is_noun):
            return lemma
    # The usual inflection gives a word, if not one of this class: `inizi`, `inizio`.
    if word_class != VERB and candidates and lexicon[candidates[0]].is_listed:
        return candidates[0]
    # Where the lexicon reads the form in other ways, it has weighed all else already.
    if any(edit.word_class in (NOUN, ADJECTIVE) for edit in entry.edits):
        other = {NOUN: ADJECTIVE, ADJECTIVE: NOUN}.get(word_class, "") * ("Fem" not in feats)
        edit = best_edit(entry, other, feats)
        return edit.apply(key) if edit else ""
    for start in range(2, len(key) - _SHORTEST_BASE + 1):
        if _PREFIX.fullmatch(key, 0, start) and (known := lexicon[key[start:]]).is_listed:
            edit = best_edit(known, word_class, feats)
            if edit and edit.cut < len(key) - start:
                return edit.apply(key)
    if not fitting or fitting[0].share < MOST:
        return ""
    is_long = word_class == VERB and fitting[0].cut >= 2
    return candidates[0] if is_long or not entry.edits else ""


@lru_cache(maxsize=50_000)
def _usual_edits(
    lexicon: Lexicon, ending: str, word_class: str, feats: str
) -> tuple[Edit, ...]:
    """List how the words with this ending, then with shorter ones, make their lemmas."""
    if not ending:
        return ()
    shorter = _usual_edits(lexicon, ending[1:], word_class, feats)
    if not (edits := lexicon[ending_key(word_class, ending)].edits):
        return shorter
    distinct: dict[tuple[int, str], Edit] = {}
    for edit in (*(edit for edit in edits if fits(feats, edit.cells)), *shorter):
        distinct.setdefault((edit.cut, edit.added), edit)
    return tuple(distinct.values())


def _could_be_lemma(entry: Entry, word_class: str, feats: str) -> bool:
    cell = _LEMMA_CELLS[word_class]
    if word_class == NOUN and "Gender" in feats:
        cell += "|" + feats.partition("|")[0]
    return any(
        fits(cell, edit.cells) and (edit.word_class == VERB or word_class != VERB)
        for edit in entry.edits
    )
