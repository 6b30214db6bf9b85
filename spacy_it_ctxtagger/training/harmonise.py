"""Bring Italian training data into line with ISDT r2.17, and blank its slips."""

import re
from functools import cache

from ..italian.cells import fits
from ..italian.fused import split_token
from ..italian.lemmas import AS_WRITTEN
from ..italian.lexicon import ADJECTIVE, NOUN, VERB, WORD_CLASSES
from ..italian.spelling import key_of, spelling_of
from ..italian.tagset import VERB_TAGS, is_valid
from ..italian.words import Word
from ..pretrained import shipped_lexicon
from .annotated import Annotated

# ISDT spells these out: `km` is `chilometro`.
_SYMBOL = re.compile("[b-df-hj-np-tv-z]{2,3}")
_TOTALS = {"tutto", "tutta", "tutti", "tutte", "entrambi", "entrambe"}

# What each tag's features look like. Each `name=value` is followed by a bar.
_AGREEMENT = r"(Gender=\w+\|)?(Number=\w+\|)?"
_PERSON = rf"{_AGREEMENT}(Person=\d\|)?PronType=Prs\|"
_VERB = (
    r"VerbForm=(Inf|Ger)\||Mood=\w+\|Number=\w+\|Person=\d\|Tense=\w+\|VerbForm=Fin\||"
    r"(Gender=\w+\|)?Number=\w+\|Tense=\w+\|VerbForm=Part\|"
)
_FEATURES = {
    "A": r"(Degree=\w+\|)?((Gender=\w+\|)?Number=\w+\|)?",
    "B": r"(Degree=\w+\|)?",
    "BN": r"PronType=Neg\|",
    "I": r"(Polarity=\w+\|)?",
    "N": r"NumType=(Card|Range)\|",
    "NO": r"(Gender=\w+\|)?(Number=\w+\|)?NumType=Ord\|",
    "PC": rf"Clitic=Yes\|{_PERSON}",
    "PE": _PERSON,
    "RD": rf"Definite=Def\|{_AGREEMENT}PronType=Art\|",
    "RI": rf"Definite=Ind\|{_AGREEMENT}PronType=Art\|",
    "S": _AGREEMENT,
    "SW": r"Foreign=Yes\|",
    **dict.fromkeys(VERB_TAGS, _VERB),
    **dict.fromkeys(("AP", "PP"), rf"{_AGREEMENT}Poss=Yes\|PronType=Prs\|"),
    **{
        tag: rf"{_AGREEMENT}PronType={kind}\|"
        for kind, tags in (
            ("Dem", "DD PD"),
            ("Exc", "DE"),
            ("Ind", "DI PI"),
            ("Int", "DQ PQ"),
            ("Rel", "DR PR"),
            ("Tot", "T"),
        )
        for tag in tags.split()
    },
}


@cache
def fits_tag(feats: str, tag: str) -> bool:
    """Tell whether a one-word ISDT tag can have these features."""
    pairs = sorted(feats.split("|"), key=str.lower) if feats else []
    return bool(re.fullmatch(_FEATURES.get(tag, ""), "".join(f"{p}|" for p in pairs)))


def listed_cells(form: str, upos: str) -> tuple[str, ...]:
    """Give the cells that the lexicon allows a form; none if it cannot say."""
    entry = shipped_lexicon()[_key(form)]
    return entry.cells(WORD_CLASSES.get(upos, "")) if entry.is_listed else ()


@cache
def _key(form: str) -> str:
    return shipped_lexicon().spell([form]).keys[0]


def harmonise(sentence: list[Annotated]) -> list[Annotated]:
    """Retag what other treebanks do differently, and blank what cannot be right."""
    next_tags = [token.xpos for token in sentence[1:]] + [""]
    return [_without_slips(token) for token in map(_retag, sentence, next_tags)]


def _retag(token: Annotated, next_tag: str) -> Annotated:
    host, joint, clitics = token.xpos.partition("_")
    if token.upos == "AUX" and host == "V":
        return token._replace(xpos=f"VA{joint}{clitics}")
    if host == "DI" and token.form.lower() in _TOTALS and next_tag in ("RD", "DD"):
        feats = token.feats and token.feats.replace("PronType=Ind", "PronType=Tot")
        return token._replace(xpos="T", feats=feats)
    if token.form == "RT" and token.upos == "X":  # As PoSTWITA's later releases have it.
        return token._replace(upos="SYM", xpos="SYM")
    return token


def _without_slips(token: Annotated) -> Annotated:
    if not is_valid(token.upos, token.xpos) or _has_unsplit_clitics(token):
        return token._replace(lemma="", upos="", xpos="", feats=None)
    if token.feats is not None and "_" not in token.xpos:
        cells = listed_cells(token.form, token.upos)
        if not fits_tag(token.feats, token.xpos) or (cells and not fits(token.feats, cells)):
            token = token._replace(feats=None)
    whole = Word(token.form, token.lemma, token.upos, token.xpos, token.feats or "")
    word = split_token(whole)[0]
    return token._replace(lemma="") if word.lemma and _has_wrong_lemma(word) else token


def _has_unsplit_clitics(token: Annotated) -> bool:
    lexicon, key = shipped_lexicon(), _key(token.form)
    is_unlisted = token.xpos in VERB_TAGS and not lexicon.readings(key, VERB)
    return is_unlisted and bool(lexicon.clitic_summary(key))


def _has_wrong_lemma(word: Word) -> bool:
    """Spot a lemma that is invented, unlikely, in the wrong case or gender, or a mere copy."""
    key, lemma = _key(word.form), key_of(spelling_of(word.lemma))
    if word.upos in AS_WRITTEN:
        is_lowered = word.lemma.islower() and (word.lemma != word.form or word.upos == "PROPN")
        return is_lowered or lemma != key_of(spelling_of(word.form))
    lexicon, word_class = shipped_lexicon(), WORD_CLASSES.get(word.upos, "")
    is_listed = lexicon[lemma].is_listed
    if key != key_of(spelling_of(word.form)):
        return True  # It would be learnt for the standard word: `nn` is `numero` in a citation.
    if word.lemma != (lexicon.printed(lemma) if is_listed else word.lemma.lower()):
        return True
    if word_class == NOUN and _SYMBOL.fullmatch(key) and lexicon.is_lemma(lemma, NOUN):
        return False
    readings = lexicon.readings(key, word_class)
    if word_class in (NOUN, VERB) and readings and (lexicon[key].is_listed or "." in key):
        # Only among equals is the treebank a better judge than the lexicon.
        fitting = [one for one in readings if fits(word.feats, one.cells)] or readings
        return all(one.lemma != word.lemma or one.share < fitting[0].share for one in fitting)
    if _key(word.lemma) != lemma or (word.form.isalpha() and not word.lemma.isalpha()):
        return True
    if word_class not in (NOUN, ADJECTIVE, VERB):
        # Morph-it! has `alcun` where ISDT has `alcuno`.
        is_fuller = any(word.lemma.startswith(one.lemma) for one in readings)
        return lexicon[key].is_listed and not (is_listed or is_fuller) and word.lemma.isalpha()
    is_feminine = "Fem" in word.feats
    if lemma == key:
        is_inflected = "Plur" in word.feats or (word_class == ADJECTIVE and is_feminine)
        return word_class == VERB or (is_inflected and bool(readings))
    is_masculine = word_class == NOUN and is_feminine and lemma.endswith(("o", "ore"))
    # `zucchine` is filed under `zucca`, and `social` under `sociale`.
    is_other = len(key) > 4 and bool(lexicon[key].edits) and word_class != VERB
    is_other &= all(one.lemma != word.lemma for one in readings)
    return is_masculine or is_other or not lexicon.is_lemma(lemma, word_class, "det")
