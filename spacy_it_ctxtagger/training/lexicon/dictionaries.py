"""Read Morph-it! and Wiktionary's verbs, and mend what is wrong with them."""

import csv
import gzip
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from ...italian.cells import GERUND, INFINITIVE, PARTICIPLES, PRESENT_PARTICIPLES, finite
from ...italian.lexicon import ADJECTIVE, ADVERB, NOUN, VERB
from ...italian.spelling import GRAVE, key_of, spelling_of
from ...italian.variants import as_printed, without_stress
from .usage import Usage

# A key, a word class, a lemma and a cell. Words that do not inflect have None for a cell.
Row = tuple[str, str, str, str | None]

_TENSES = {
    name: tense
    for tense, names in {
        ("Ind", "Pres"): ("ind+pres", "indicative/present"),
        ("Ind", "Imp"): ("ind+impf", "indicative/imperfect"),
        ("Ind", "Past"): ("ind+past", "indicative/pasthistoric"),
        ("Ind", "Fut"): ("ind+fut", "indicative/future"),
        ("Cnd", "Pres"): ("cond+pres", "conditional/present"),
        ("Sub", "Pres"): ("sub+pres", "subjunctive/present"),
        ("Sub", "Imp"): ("sub+impf", "subjunctive/imperfect"),
        ("Imp", "Pres"): ("impr+pres", "imperative"),
    }.items()
    for name in names
}
_FINITE = re.compile(r"(.+)[+/]([SPsp])([123])(?:-[ab])?")
_NUMBERS = {"S": "Sing", "P": "Plur"}
_GENDERS = {"M": "Masc", "F": "Fem"}
_REFLEXIVE_ENDING = re.compile("(?:ti|ci|vi|si)$")
_CLOSED_CLASSES = {"R": ADVERB, "S": "adp", "C": "conj", "I": "intj", "D": "det", "P": "pron"}

# Morph-it! lacks these or has them wrong, and no rule or frequency can tell.
_CORRECTIONS = """
    noun uomo uomini:MP   noun tempio templi:MP   noun principio principi:MP
    noun principe principi:MP
    noun dio dei:MP dèi:MP   noun bue buoi:MP   noun orecchio orecchi:MP orecchie:FP
    noun euro euro:MN   noun piano piano:MS   noun capoluogo capoluogo:MS
    adj migliore migliore:CS miglior:CS migliori:CP
    adj maggiore maggiore:CS maggior:CS maggiori:CP
    adj peggiore peggiore:CS peggior:CS peggiori:CP   adj minore minor:CS
    adj bello bel:MS bei:MP begli:MP bell':CS   adj buono buon:MS buon':FS
    adj grande gran:CN grand':CS   adj solo sol:MS   adj pari pari:CN
    adj triste triste:CS tristi:CP   noun lente lenti:FP
    noun grazie grazie:MN   noun grazia grazie:FP   noun cisti cisti:FN
    noun media media:FS media:MP
    intj sì sì   intj no no   pron poco pò   adv poco pò   adj santo san:MS sant':CS
"""
# An adjective's lemma is never this much rarer than another of its forms. Morph-it!
# has many such, made from nouns by mistake: `socialisto`, `ipoteso`.
_SUSPECT_RATIO = 30


def read_dictionaries(folder: Path, usage: Usage) -> set[Row]:
    """Give every row of the three files in `folder`."""
    corrections = set(_corrections())
    corrected = {row[:2] for row in corrections}
    others = _plausible(set(_other_words(folder / "morphit-freeling.tsv.gz")), usage)
    rows = {row for row in others if row[:2] not in corrected}
    verbs = set(_verbs(folder / "morphit-verbs.tsv.gz"))
    rare = set(_verbs(folder / "wiktionary-verbs.tsv.gz"))
    # Wiktionary has thousands of verbs that nobody writes.
    used = {row[2] for row in verbs} | {row[2] for row in rare if usage[row[2]]}
    return rows | corrections | verbs | {row for row in rare if row[2] in used}


def _table(path: Path) -> Iterator[list[str]]:
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        rows = csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        next(rows)
        for form, *rest in rows:
            yield [key_of(spelling_of(form)), *rest]


def _agreement(code: str) -> str:
    values = {"Gender": _GENDERS.get(code[0]), "Number": _NUMBERS.get(code[1])}
    return "|".join(f"{name}={value}" for name, value in values.items() if value)


def _corrections() -> Iterator[Row]:
    for line in re.split(r"\s{3,}", _CORRECTIONS.strip()):
        word_class, lemma, *forms = line.split()
        for key, _, code in (form.partition(":") for form in forms):
            yield key, word_class, lemma, _agreement(code) if code else None


def _other_words(path: Path) -> Iterator[Row]:
    table = list(_table(path))
    determiners = {key for key, _, tag in table if tag[0] in "DP" or tag[:2] == "AP"}
    for key, lemma, tag in table:
        lemma = lemma.lower()
        if tag[0] == "N":
            code = tag[2:4]
            if code == "FS" and key[-1] == "o" and not key.endswith("mano"):
                code = "FN"  # `moto` and `radio` are cut short, and invariable.
            yield key, NOUN, lemma, _agreement(code)
            # Words for people are listed as masculine, though a woman may be one.
            if code[0] == "M" and (lemma.endswith("nte") or key.endswith("ista")):
                yield key, NOUN, lemma, _agreement("C" + code[1])
        elif tag[:3] == "AQ0":
            if lemma.endswith("re") and key.endswith(("nte", "nti")):
                lemma = key[:-1] + "e"  # A present participle is filed under its verb.
            elif lemma.endswith(("ere", "ire")) and key.endswith(("ero", "evo")):
                continue
            yield key, ADJECTIVE, lemma, _agreement(tag[3:5])
        elif tag == "PT00000" and key != "che":  # `come`, `quando`, `perché`
            yield from ((key, word_class, lemma, None) for word_class in (ADVERB, "conj"))
        elif tag[:2] != "AQ" and tag[:3] != "SPC":
            # `nessun` and `alcune` are filed under themselves.
            masculine = re.sub("h?[aei]$|'$", "", lemma) + "o"
            if tag[:2] in ("DI", "PI", "PD", "AP") and masculine in determiners:
                lemma = masculine
            yield key, _CLOSED_CLASSES.get(tag[0], "det"), lemma, None


def _plausible(rows: set[Row], usage: Usage) -> Iterator[Row]:
    known = {(key, word_class, cell) for key, word_class, _, cell in rows}
    uses = Counter(row[0] for row in rows)
    invented = {
        (word_class, lemma)
        for key, word_class, lemma, _ in rows
        if key.isalpha() and usage[key] > _SUSPECT_RATIO * usage[key_of(lemma)] + 1e-7
        if word_class == ADJECTIVE or (word_class == NOUN and not usage[key_of(lemma)])
    }
    for key, word_class, lemma, cell in rows:
        if word_class == NOUN and "Number" not in (cell or ""):
            # `cause` and `citta` are given as invariable nouns.
            accented = key[:-1] + GRAVE.get(key[-1], "?")
            if {(key, NOUN, f"{cell}|Number=Plur"), (accented, NOUN, cell)} & known:
                continue
        if not lemma.isascii():
            # `àncora` is `ancora` with a stress mark, but `élite` is spelled so.
            plain = without_stress(key_of(lemma))
            is_marked = usage[plain] > _SUSPECT_RATIO * usage[key_of(lemma)]
            lemma = (
                plain if is_marked else as_printed(usage.spellings.get(key_of(lemma), lemma))
            )
        if word_class == NOUN and usage[key] > 2 * _SUSPECT_RATIO * usage[key_of(lemma)] > 0:
            # `viveri` and `macerie` have no singular in use, but `vari` is another word too.
            lemma = key if uses[key] == 1 and "Plur" in (cell or "") else lemma
        if (word_class, lemma) not in invented:
            yield key, word_class, lemma, cell


def _verbs(path: Path) -> Iterator[Row]:
    table = list(_table(path))
    lemmas = {lemma for _, lemma, _, _ in table}
    for key, lemma, _, name in table:
        if lemma.endswith("rsi"):
            # `porsi` is `porre`'s.
            lemma = lemma[:-2] + ("re" if lemma[:-2] + "re" in lemmas else "e")
            if name.startswith(("imperative", "gerund")) or "participle" in name:
                key = key if name.endswith("-b") else _REFLEXIVE_ENDING.sub("", key)
                if len(key) < 5:  # `fatti` and `dati` double or lose letters.
                    continue
        if lemma.endswith("re") and key.isalpha():
            yield from ((form, VERB, lemma, cell) for form, cell in _cells(key, lemma, name))


def _cells(key: str, lemma: str, name: str) -> Iterator[tuple[str, str]]:
    """Give the forms and cells that one row of a verb stands for."""
    if (match := _FINITE.fullmatch(name)) and match[1] in _TENSES:
        (mood, tense), number = _TENSES[match[1]], _NUMBERS[match[2].upper()]
        yield key, finite(mood, tense, match[3], number)
        if (mood, tense, match[3]) == ("Sub", "Pres", "3"):
            yield key, finite("Imp", tense, "3", number)  # The polite imperative.
    elif name in ("inf+pres", "infinitive"):
        yield lemma, INFINITIVE
        yield re.sub("rr?e$", "r", lemma), INFINITIVE
    elif name in ("ger+pres", "gerund") and key.endswith("ndo"):
        yield key, GERUND
    elif name in ("part+past+S", "pastparticiple") and key.endswith(("to", "so")):
        # Wiktionary gives only the masculine, and Morph-it! often repeats it for the others.
        yield from ((key[:-1] + vowel, cell) for vowel, cell in PARTICIPLES.items())
    elif name in ("part+pres+S", "presentparticiple") and key.endswith("nte"):
        yield from ((key[:-1] + vowel, cell) for vowel, cell in PRESENT_PARTICIPLES.items())
