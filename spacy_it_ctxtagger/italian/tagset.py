"""The ISDT tagset: each tag's universal parts of speech and its description."""

from typing import NamedTuple


class Tag(NamedTuple):
    upos: str
    english: str
    italian: str


TAGS = {
    "A": Tag("ADJ", "adjective", "aggettivo"),
    "AP": Tag("DET", "possessive adjective", "aggettivo possessivo"),
    "B": Tag("ADV", "adverb", "avverbio"),
    "BN": Tag("ADV", "negation adverb", "avverbio di negazione"),
    "CC": Tag("CCONJ", "coordinating conjunction", "congiunzione coordinante"),
    "CS": Tag("SCONJ", "subordinating conjunction", "congiunzione subordinante"),
    "DD": Tag("DET", "demonstrative determiner", "aggettivo dimostrativo"),
    "DE": Tag("DET", "exclamative determiner", "aggettivo esclamativo"),
    "DI": Tag("DET", "indefinite determiner", "aggettivo indefinito"),
    "DQ": Tag("DET", "interrogative determiner", "aggettivo interrogativo"),
    "DR": Tag("DET", "relative determiner", "aggettivo relativo"),
    "E": Tag("ADP", "preposition", "preposizione"),
    "FB": Tag("PUNCT", "paired punctuation", "punteggiatura bilanciata"),
    "FC": Tag("PUNCT", "clause-ending punctuation", "punteggiatura di fine frase"),
    "FF": Tag("PUNCT", "comma or dash", "virgola o trattino"),
    "FS": Tag("PUNCT", "sentence-ending punctuation", "punteggiatura di fine periodo"),
    "I": Tag("INTJ", "interjection", "interiezione"),
    "N": Tag("NUM", "cardinal number", "numero cardinale"),
    "NO": Tag("ADJ", "ordinal number", "numero ordinale"),
    "PART": Tag("PART", "particle", "particella"),
    "PC": Tag("PRON", "clitic pronoun", "pronome clitico"),
    "PD": Tag("PRON", "demonstrative pronoun", "pronome dimostrativo"),
    "PE": Tag("PRON", "personal pronoun", "pronome personale"),
    "PI": Tag("PRON", "indefinite pronoun", "pronome indefinito"),
    "PP": Tag("PRON", "possessive pronoun", "pronome possessivo"),
    "PQ": Tag("PRON", "interrogative pronoun", "pronome interrogativo"),
    "PR": Tag("PRON", "relative pronoun", "pronome relativo"),
    "RD": Tag("DET", "definite article", "articolo determinativo"),
    "RI": Tag("DET", "indefinite article", "articolo indeterminativo"),
    "S": Tag("NOUN", "common noun", "nome comune"),
    "SP": Tag("PROPN", "proper noun", "nome proprio"),
    "SW": Tag("X", "foreign word", "parola straniera"),
    "SYM": Tag("SYM", "symbol", "simbolo"),
    "T": Tag("DET", "predeterminer", "predeterminante"),
    "V": Tag("VERB", "main verb", "verbo principale"),
    "VA": Tag("AUX", "auxiliary verb or copula", "verbo ausiliare o copula"),
    "VM": Tag("AUX", "modal verb", "verbo modale"),
    "X": Tag("X", "unclassified token", "elemento non classificato"),
}
SPACE_TAG = "_SP"
_SPACE = Tag("SPACE", "white space", "spazio")

FUSED_TAGS = (
    "E_RD",
    "V_PC",
    "V_PC_PC",
    "V_B",
    "VA_PC",
    "VA_PC_PC",
    "VM_PC",
    "VM_PC_PC",
    "B_PC",
    "B_PC_PC",
    "PC_PC",
)
VERB_TAGS = ("V", "VA", "VM")


def upos_of(tag: str) -> str:
    """Give the usual UPOS of an ISDT tag; a fused tag has its first word's."""
    return TAGS[tag.partition("_")[0]].upos


def is_valid(upos: str, tag: str) -> bool:
    """Tell whether ISDT uses this UPOS with this tag, other than by a slip."""
    if tag not in TAGS and tag not in FUSED_TAGS:
        return False
    # Web addresses are SYM with the tag X.
    return upos == upos_of(tag) or (upos, tag) == ("SYM", "X")


def explain(tag: str, lang: str | None = None) -> str | None:
    """Describe an ISDT tag, or give None for any other string.

    `lang` is "en" or "it"; without it the description is in both languages.
    """
    if lang not in (None, "en", "it"):
        raise ValueError(f"lang must be 'en' or 'it', not {lang!r}")
    names = tag.split("_")
    if tag == SPACE_TAG:
        parts = [_SPACE]
    elif all(name in TAGS for name in names):
        parts = [TAGS[name] for name in names]
    else:
        return None
    english = " + ".join(part.english for part in parts)
    italian = " + ".join(part.italian for part in parts)
    return {"en": english, "it": italian, None: f"{english} ({italian})"}[lang]
