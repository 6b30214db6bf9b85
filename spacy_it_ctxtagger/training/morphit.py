"""Build the lexicon from Morph-it!, as `spacy-lookups-data` ships it."""

import gzip
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from importlib.resources import files

from ..errors import import_extra
from ..italian.conjugation import (
    IRREGULAR_VERBS,
    cells_of,
    irregular_forms,
    is_subjunctive_stem,
    regular_forms,
)
from ..italian.fused import clitic_splits
from ..italian.lexicon import ADJECTIVE, NAME, NOUN, VERB, Reading, pack
from ..italian.spelling import key_of, spelling_of

_OTHER_CLASSES = ("noun", "adj", "adv", "adp", "det", "pron", "num", "other")
# An infinitive's ending, and the stem of the irregular participle that may go with it.
_PARTICIPLE_STEMS = dict(
    pair.split(":")
    for pair in """
    vedere:vist manere:mast idere:is adere:as udere:us odere:os rdere:rs ccedere:ccess
    ncedere:ncess endere:es ondere:ost fondere:fus porre:post durre:dott trarre:tratt
    ngere:nt ggere:tt figgere:fiss igere:ett gliere:lt lgere:lt lvere:lt orgere:ort
    mergere:mers spargere:spars orrere:ors mettere:mess uovere:oss cutere:cuss
    primere:press sumere:sunt scrivere:scritt chiedere:chiest rompere:rott ncere:nt
    spegnere:spent stringere:strett cuocere:cott aprire:apert oprire:opert ffrire:ffert
    """.split()
)
_UNACCENTED = dict(zip("àèìòù", "aeiou", strict=True))


def build_lexicon() -> bytes:
    """Give the packed lexicon."""
    readings: defaultdict[str, list[Reading]] = defaultdict(list)
    for key, reading in _verb_readings():
        readings[key].append(reading)
    for word_class in _OTHER_CLASSES:
        for form, lemma in _table(word_class):
            is_name = word_class == NOUN and form[0].isupper()
            key = key_of(spelling_of(form))
            reading = Reading(NAME, key) if is_name else Reading(word_class, lemma.lower())
            if reading not in readings[key]:
                readings[key].append(reading)
    # People leave accents out: `citta`, `perche`.
    for key in [key for key in readings if key[-1] in _UNACCENTED]:
        plain = readings[key[:-1] + _UNACCENTED[key[-1]]]
        if all(reading.word_class == NAME for reading in plain):
            plain += readings[key]
    return pack(readings)


def _table(word_class: str) -> Iterator[tuple[str, str]]:
    folder = files(import_extra("spacy_lookups_data", "train")) / "data"
    data = (folder / f"it_lemma_lookup_{word_class}.json.gz").read_bytes()
    for form, lemma in json.loads(gzip.decompress(data)).items():
        # A few forms list two lemmas: `arma|arme`.
        yield _repair(form), _repair(lemma).partition("|")[0] or lemma


def _repair(text: str) -> str:
    """The tables hold UTF-8 that was read as Latin-1, with `à` cut short at the end."""
    if "Ã" not in text:
        return text
    return (text + "\xa0" * text.endswith("Ã")).encode("latin-1").decode()


def _verb_readings() -> Iterator[tuple[str, Reading]]:
    paradigms: defaultdict[str, set[str]] = defaultdict(set)
    for table in (VERB, "aux"):
        for form, lemma in _table(table):
            if lemma.endswith("re"):
                paradigms[lemma].add(key_of(spelling_of(form)))
    for lemma in IRREGULAR_VERBS:
        paradigms[lemma].update(irregular_forms(lemma))
    nominals = {form for table in (NOUN, ADJECTIVE) for form, _ in _table(table)}
    attested = nominals.union(*paradigms.values())
    restored = []
    for lemma, forms in sorted(paradigms.items()):
        forms |= {lemma, re.sub("rr?e$", "r", lemma)}
        regular = regular_forms(lemma)
        # The table keeps one lemma a form: `fonda` and `visto` are each missing from
        # one of their two verbs.
        irregular = _irregular_pasts(lemma, forms, attested)
        paradigm = forms | irregular
        filled: set[str] = set()
        for form in sorted(forms):
            cells = cells_of(form, lemma, paradigm)
            if form in regular or not _has_clitics(form, lemma, forms, cells):
                # A cut form such as `parlan` does not stand in for `parlano`.
                filled.update(cells if form[-1] not in "lmnr" else ())
                yield form, Reading(VERB, lemma, cells)
        lost = {
            form
            for form, cells in regular.items()
            if form in attested and not filled.issuperset(cells)
        }
        restored += [
            (form, Reading(VERB, lemma, cells_of(form, lemma, paradigm)))
            for form in sorted((lost | irregular) - forms)
        ]
    yield from restored


def _irregular_pasts(lemma: str, forms: set[str], attested: set[str]) -> set[str]:
    """List a verb's irregular participles and remote pasts."""
    found = {
        form[:-3] + vowel
        for form in forms
        if form.endswith("ero") and not form.endswith(("rebbero", "ettero"))
        if not is_subjunctive_stem(form[:-3], forms) and not lemma.endswith("are")
        for vowel in "ie"
    }
    for ending, participle in _PARTICIPLE_STEMS.items():
        stem = lemma.removesuffix(ending) + participle
        is_likely = stem + "o" in attested and (stem + "a" in attested or stem + "ero" in forms)
        if lemma.endswith(ending) and is_likely:
            found.update(stem + vowel for vowel in "oaie")
    return found


def _has_clitics(form: str, lemma: str, forms: set[str], cells: tuple[str, ...]) -> bool:
    if form in irregular_forms(lemma) or any("Tense=Past" in cell for cell in cells):
        return False
    return any(host in forms or host[-1] == "r" for host, *_ in clitic_splits(form).values())
