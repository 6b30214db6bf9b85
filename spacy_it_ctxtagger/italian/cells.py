"""The cells of a paradigm, named by their features. Each has what its form shows."""

from functools import lru_cache

from .words import parse_feats

INFINITIVE = "VerbForm=Inf"
GERUND = "VerbForm=Ger"
# By the last vowel of an adjective or a participle.
AGREEMENT = {
    "o": "Gender=Masc|Number=Sing",
    "a": "Gender=Fem|Number=Sing",
    "i": "Gender=Masc|Number=Plur",
    "e": "Gender=Fem|Number=Plur",
}
PARTICIPLES = {vowel: f"{cell}|Tense=Past|VerbForm=Part" for vowel, cell in AGREEMENT.items()}
PRESENT_PARTICIPLES = {
    "e": "Number=Sing|Tense=Pres|VerbForm=Part",
    "i": "Number=Plur|Tense=Pres|VerbForm=Part",
}
SUPERLATIVES = {vowel: f"Degree=Abs|{cell}" for vowel, cell in AGREEMENT.items()}


def finite(mood: str, tense: str, person: str, number: str) -> str:
    """Name a finite cell."""
    return f"Mood={mood}|Number={number}|Person={person}|Tense={tense}|VerbForm=Fin"


@lru_cache(maxsize=50_000)
def fits(feats: str, cells: tuple[str, ...]) -> bool:
    """Tell whether some cell has no value that contradicts these features."""
    wanted = parse_feats(feats)
    return any(
        all(wanted.get(name, value) == value for name, value in parse_feats(cell).items())
        for cell in cells
    )
