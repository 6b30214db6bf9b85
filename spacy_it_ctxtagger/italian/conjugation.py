"""The cells of a verb's paradigm that a form can fill, named by their features.

Forms are lookup keys: lower case, with grave accents only.
"""

from collections.abc import Collection, Iterator
from functools import cache
from itertools import product

INFINITIVE = "VerbForm=Inf"
GERUND = "VerbForm=Ger"
PERSONS = [(person, number) for number in ("Sing", "Plur") for person in "123"]
PARTICIPLES = {
    vowel: f"Gender={gender}|Number={number}|Tense=Past|VerbForm=Part"
    for vowel, gender, number in (
        ("o", "Masc", "Sing"),
        ("a", "Fem", "Sing"),
        ("i", "Masc", "Plur"),
        ("e", "Fem", "Plur"),
    )
}

# Six persons for -are, -ere and -ire. `/` separates variants; `-` is a gap.
_REGULAR = {
    "Ind Pres": (
        "o i a iamo ate ano",
        "o i e iamo ete ono",
        "o/isco i/isci e/isce iamo ite ono/iscono",
    ),
    "Ind Imp": tuple(f"{v}vo {v}vi {v}va {v}vamo {v}vate {v}vano" for v in ("a", "e", "i")),
    "Ind Past": (
        "ai asti ò ammo aste arono",
        "ei/etti esti è/ette emmo este erono/ettero",
        "ii isti ì immo iste irono",
    ),
    "Ind Fut": tuple(f"{v}rò {v}rai {v}rà {v}remo {v}rete {v}ranno" for v in "eei"),
    "Cnd Pres": tuple(f"{v}rei {v}resti {v}rebbe {v}remmo {v}reste {v}rebbero" for v in "eei"),
    "Sub Pres": (
        "i i i iamo iate ino",
        "a a a iamo iate ano",
        "a/isca a/isca a/isca iamo iate ano/iscano",
    ),
    "Sub Imp": tuple(f"{v}ssi {v}ssi {v}sse {v}ssimo {v}ste {v}ssero" for v in "aei"),
    "Imp Pres": ("- a - iamo ate -", "- i - iamo ete -", "- i/isci - iamo ite -"),
}
# Endings that keep their meaning on a contracted stem: `and-rò`, `ver-rei`.
_CONTRACTED = {
    "Ind Fut": "rò rai rà remo rete ranno",
    "Cnd Pres": "rei resti rebbe remmo reste rebbero",
}
_IRREGULAR = {
    "essere": {
        "Ind Pres": "sono sei è siamo siete sono",
        "Ind Imp": "ero eri era eravamo eravate erano",
        "Ind Past": "fui fosti fu fummo foste furono",
        "Sub Pres": "sia sia sia siamo siate siano",
        "Sub Imp": "fossi fossi fosse fossimo foste fossero",
        "Imp Pres": "- sii - siamo siate -",
    },
    "avere": {
        "Ind Pres": "ho hai ha abbiamo avete hanno",
        "Sub Pres": "abbia abbia abbia abbiamo abbiate abbiano",
        "Imp Pres": "- abbi - abbiamo abbiate -",
    },
    "sapere": {
        "Ind Pres": "so sai sa sappiamo sapete sanno",
        "Sub Pres": "sappia sappia sappia sappiamo sappiate sappiano",
        "Imp Pres": "- sappi - sappiamo sappiate -",
    },
    "fare": {
        "Ind Pres": "faccio/fo fai fa/fà facciamo fate fanno",
        "Sub Pres": "faccia faccia faccia facciamo facciate facciano",
        "Imp Pres": "- fai/fa/fà - facciamo fate -",
    },
    "dare": {
        "Ind Pres": "do/dò dai dà/da diamo date danno",
        "Ind Past": "diedi/detti desti diede/dette demmo deste diedero/dettero",
        "Sub Pres": "dia dia dia diamo diate diano",
        "Imp Pres": "- dai/dà/da - diamo date -",
    },
    "stare": {
        "Ind Pres": "sto stai sta/stà stiamo state stanno",
        "Sub Pres": "stia stia stia stiamo stiate stiano",
        "Imp Pres": "- stai/sta/stà - stiamo state -",
    },
    "andare": {
        "Ind Pres": "vado/vo vai va/và andiamo andate vanno",
        "Sub Pres": "vada vada vada andiamo andiate vadano",
        "Imp Pres": "- vai/va/và - andiamo andate -",
    },
    "dire": {
        "Ind Pres": "dico dici dice diciamo dite dicono",
        "Ind Past": "dissi dicesti disse dicemmo diceste dissero",
        "Imp Pres": "- dì/di - diciamo dite -",
    },
    "potere": {"Ind Pres": "posso puoi può possiamo potete possono"},
    "volere": {"Ind Pres": "voglio vuoi vuole vogliamo volete vogliono"},
    "dovere": {"Ind Pres": "devo/debbo devi deve dobbiamo dovete devono/debbono"},
}
# Prefixes whose compounds follow an irregular verb: `rifare`, but not `truffare`.
_PREFIXES = ("", "ri", "dis", "soddis", "stra", "contraf", "sopraf", "sotto")
_LONGEST_ENDING = len("erebbero")
IRREGULAR_VERBS = tuple(_IRREGULAR)

Cells = dict[str, tuple[str, ...]]


def finite(mood: str, tense: str, person: str, number: str) -> str:
    """Name a finite cell."""
    return f"Mood={mood}|Number={number}|Person={person}|Tense={tense}|VerbForm=Fin"


def _cells(rows: dict[str, str]) -> Cells:
    cells: Cells = {}
    for name, row in rows.items():
        mood, tense = name.split()
        for variants, (person, number) in zip(row.split(), PERSONS, strict=True):
            for form in variants.split("/") if variants != "-" else ():
                cells[form] = (*cells.get(form, ()), finite(mood, tense, person, number))
    return cells


@cache
def _endings(infinitive_ending: str) -> Cells:
    column = ("are", "ere", "ire").index(infinitive_ending)
    cells = _cells({name: rows[column] for name, rows in _REGULAR.items()})
    for vowel, cell in PARTICIPLES.items():
        ending = ("at", "ut", "it")[column] + vowel
        cells[ending] = (*cells.get(ending, ()), cell)
    theme = "aee"[column]
    return cells | {
        infinitive_ending: (INFINITIVE,),
        f"{theme}ndo": (GERUND,),
        f"{theme}nte": ("Number=Sing|Tense=Pres|VerbForm=Part",),
        f"{theme}nti": ("Number=Plur|Tense=Pres|VerbForm=Part",),
    }


@cache
def _irregular_endings(infinitive_ending: str) -> Cells:
    return _endings(infinitive_ending) | _cells(_CONTRACTED)


@cache
def _irregular_verbs() -> dict[str, Cells]:
    return {
        prefix + lemma: {prefix + form: cells for form, cells in _cells(rows).items()}
        for lemma, rows in _IRREGULAR.items()
        for prefix in _PREFIXES
    }


def irregular_forms(lemma: str) -> Cells:
    """List the forms of the few verbs whose endings say too little."""
    return _irregular_verbs().get(lemma, {})


def _join(stem: str, ending: str, infinitive_ending: str) -> str:
    if infinitive_ending == "are" and ending[0] in "ei":
        if stem.endswith(("c", "g")):
            return f"{stem}h{ending}"
        if stem.endswith(("ci", "gi")):
            return stem[:-1] + ending
    return stem[:-1] + ending if stem[-1:] == ending[0] == "i" else stem + ending


def regular_forms(lemma: str) -> Cells:
    """Conjugate a verb as if it were regular."""
    stem, conjugation = _stem_of(lemma)
    forms: Cells = {}
    if conjugation in ("are", "ere", "ire"):
        for ending, cells in _endings(conjugation).items():
            form = _join(stem, ending, conjugation)
            forms[form] = (*forms.get(form, ()), *cells)
    return forms


def regular_readings(form: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Yield each (lemma, cells) of which `form` would be regular, longest ending first."""
    by_ending = _conjugations_by_ending()
    for cut in range(max(3, len(form) - _LONGEST_ENDING), len(form)):
        stem, ending = form[:cut], form[cut:]
        if conjugations := by_ending.get(ending):
            # Before these vowels, joining may add an `h` or drop an `i`.
            stems = [stem]
            if ending[0] in "ei":
                stems += [stem[:-1], stem + "i"] if stem[-1] == "h" else [stem + "i"]
            for (conjugation, cells), full_stem in product(conjugations, stems):
                if _join(full_stem, ending, conjugation) == form:
                    yield full_stem + conjugation, cells


@cache
def _conjugations_by_ending() -> dict[str, list[tuple[str, tuple[str, ...]]]]:
    found: dict[str, list[tuple[str, tuple[str, ...]]]] = {}
    # New verbs nearly all take -are, and a few -ire.
    for conjugation in ("are", "ire", "ere"):
        for ending, cells in _endings(conjugation).items():
            found.setdefault(ending, []).append((conjugation, cells))
    return found


def cells_of(form: str, lemma: str, paradigm: Collection[str] = ()) -> tuple[str, ...]:
    """Find the cells that a form of `lemma` fills.

    `paradigm`, the verb's other forms, tells irregular stems apart. Without it,
    a stem in -s or -t is taken for a participle's.
    """
    if form == lemma or (form[-1] == "r" and lemma in (form + "e", form + "re")):
        return (INFINITIVE,)
    if len(form) > 1 and form.endswith(("l", "m", "n", "r")):
        # The last vowel is cut: `vuol`, `vien`, `han`, `parlan`.
        endings = (ending for ending in ("e", "no") if form + ending in paradigm)
        return cells_of(form + next(endings, "o"), lemma, paradigm)
    if cells := irregular_forms(lemma).get(form):
        # `date` and `state` are participles too.
        return cells + (PARTICIPLES["e"],) * form.endswith(("date", "state"))
    return _regular_cells(form, lemma) or _irregular_cells(form, lemma, paradigm)


def _stem_of(lemma: str) -> tuple[str, str]:
    return "bev" if lemma == "bere" else lemma[:-3], lemma[-3:]


def _regular_cells(form: str, lemma: str) -> tuple[str, ...]:
    stem, conjugation = _stem_of(lemma)
    cells: tuple[str, ...] = ()
    if conjugation in ("are", "ere", "ire"):
        endings = _endings(conjugation)
        # Joining may drop the stem's `i` or add an `h`.
        for cut in range(max(len(stem) - 1, 0), len(stem) + 2):
            if form[cut:] in endings and _join(stem, form[cut:], conjugation) == form:
                cells += endings[form[cut:]]
    return cells


def is_subjunctive_stem(stem: str, paradigm: Collection[str]) -> bool:
    """Tell `facess-`, which goes with `faceste`, from a remote past such as `diss-`."""
    return stem.endswith("ss") and stem[:-1] + "te" in paradigm


def _irregular_cells(form: str, lemma: str, paradigm: Collection[str]) -> tuple[str, ...]:
    stem, vowel = form[:-1], form[-1]
    cells: tuple[str, ...] = ()
    if vowel in "ie" and stem + "ero" in paradigm and stem + "i" in paradigm:
        if not is_subjunctive_stem(stem, paradigm):
            cells += (finite("Ind", "Past", "1" if vowel == "i" else "3", "Sing"),)
    if vowel in PARTICIPLES and stem.endswith(("s", "t")):
        if paradigm:
            if stem + "o" in paradigm and stem + "a" in paradigm:
                cells += () if stem + "ono" in paradigm else (PARTICIPLES[vowel],)
        elif not form.endswith(("ete", "ite", "ieti")):
            cells += (PARTICIPLES[vowel],)
    if cells:
        return cells
    if (
        form.endswith("ero")
        and not form.endswith("rebbero")
        and not is_subjunctive_stem(form[:-3], paradigm)
    ):
        return (finite("Ind", "Past", "3", "Plur"),)
    # Verbs such as `fare`, `dire` and `porre` take the endings of -ere on a longer stem.
    keeps_class = lemma.endswith("are") and not irregular_forms(lemma)
    endings = _irregular_endings("are" if keeps_class else "ere")
    return next((endings[form[i:]] for i in range(2, len(form)) if form[i:] in endings), ())
