"""The lemma of a form that the lexicon has no reading for, if there is evidence for one."""

import re

from .cells import INFINITIVE, PARTICIPLES, SUPERLATIVES, fits
from .lexicon import ADJECTIVE, FOREIGN, MOST, NOUN, SOME, VERB, Edit, Entry, Lexicon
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
    if word_class != VERB and any(edit.word_class == FOREIGN for edit in entry.edits):
        return ""
    for full in fuller_forms(key):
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

    sizes = range(min(LONGEST_ENDING, len(key) - 1), 0, -1)
    endings = lexicon.entry_numbers.get_all([ending_key(word_class, key[-n:]) for n in sizes])
    edits = [edit for number in endings.tolist() for edit in lexicon.entry(number).edits]
    fitting = [edit for edit in edits if fits(feats, edit.cells)]
    # The model's features may be wrong, and a long ending outweighs them.
    if word_class == VERB:
        fitting += [edit for edit in edits if edit.cut >= 2]
    candidates = list(dict.fromkeys(edit.apply(key) for edit in fitting))
    for lemma in candidates:
        # A listed word's other forms are listed too.
        is_known = lexicon[lemma].is_listed or not entry.is_listed
        if lemma == key == candidates[0] or (
            is_known and _could_be_lemma(lexicon[lemma], word_class)
        ):
            return lemma
    # Where the lexicon reads the form in other ways, it has weighed all else already.
    if any(edit.word_class in (NOUN, ADJECTIVE) for edit in entry.edits):
        edit = best_edit(entry, NOUN, feats) if word_class == ADJECTIVE else None
        return edit.apply(key) if edit else ""
    for start in range(2, len(key) - _SHORTEST_BASE + 1):
        if _PREFIX.fullmatch(key, 0, start) and (known := lexicon[key[start:]]).is_listed:
            if edit := best_edit(known, word_class, feats):
                return edit.apply(key)
    if not fitting or fitting[0].share < MOST:
        return ""
    is_long = word_class == VERB and fitting[0].cut >= 2
    return candidates[0] if is_long or not entry.edits else ""


def _could_be_lemma(entry: Entry, word_class: str) -> bool:
    return any(
        fits(_LEMMA_CELLS[word_class], edit.cells)
        and (edit.word_class == VERB or word_class != VERB)
        and (entry.is_listed or (edit.word_class == word_class and edit.share > SOME))
        for edit in entry.edits
    )
