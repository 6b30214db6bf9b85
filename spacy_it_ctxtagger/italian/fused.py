"""Split fused tokens: `della` into di + la, `dammelo` into da + me + lo."""

import re
from functools import cache, lru_cache

from .cells import GERUND, INFINITIVE, PARTICIPLES, PRESENT_PARTICIPLES, finite
from .spelling import APOSTROPHES, key_of, spelling_of
from .tagset import FUSED_TAGS, upos_of
from .variants import without_drawing_out
from .words import Word

_ARTICLES = {
    "il": "Gender=Masc|Number=Sing",
    "lo": "Gender=Masc|Number=Sing",
    "la": "Gender=Fem|Number=Sing",
    "l'": "Number=Sing",
    "i": "Gender=Masc|Number=Plur",
    "gli": "Gender=Masc|Number=Plur",
    "gl'": "Gender=Masc|Number=Plur",
    "le": "Gender=Fem|Number=Plur",
}
# `de'` is looked up as `dè`, so the old short plurals end in an accent.
CONTRACTIONS = {
    stem + ending: (preposition, article)
    for preposition, stem in zip(
        ("di", "a", "da", "in", "su", "con", "per"),
        ("de", "a", "da", "ne", "su", "co", "pe"),
        strict=True,
    )
    for ending, article in zip(
        ("l", "llo", "lla", "ll'", "ll", "i", "gli", "gl'", "lle"),
        ("il", "lo", "la", "l'", "l'", "i", "gli", "gl'", "le"),
        strict=True,
    )
} | {
    short: (preposition, "i")
    for short, preposition in zip(
        "dè à dà nè sù cò pè".split(), "di a da in su con per".split(), strict=True
    )
}

_CLITICS = {
    **dict.fromkeys(("mi", "me"), "Number=Sing|Person=1|"),
    **dict.fromkeys(("ti", "te"), "Number=Sing|Person=2|"),
    **dict.fromkeys(("ci", "ce"), "Number=Plur|Person=1|"),
    **dict.fromkeys(("vi", "ve"), "Number=Plur|Person=2|"),
    **dict.fromkeys(("si", "se", "glie"), "Person=3|"),
    **dict.fromkeys(("lo", "gli"), "Gender=Masc|Number=Sing|Person=3|"),
    "la": "Gender=Fem|Number=Sing|Person=3|",
    "li": "Gender=Masc|Number=Plur|Person=3|",
    "le": "Gender=Fem|Number=Plur|Person=3|",
    "l'": "Number=Sing|Person=3|",
    **dict.fromkeys(("ne", "n'"), ""),
}
_CLITIC_LEMMAS = {"glie": "gli", "l'": "lo", "n'": "ne"}
CLITIC_ENDINGS = frozenset("mi ti ci vi si lo la li le ne l' n'".split())
CLITIC_PAIRS = {
    first + second: (first, second)
    for first in ("me", "te", "ce", "ve", "se", "glie")
    for second in ("lo", "la", "li", "le", "ne", "l'", "n'")
} | {first + "si": (first, "si") for first in ("mi", "ti", "ci", "vi", "gli", "le")}
_PAIR_ENDINGS = {pair[-4:] for pair in CLITIC_PAIRS}
# After these verbs a lone `le` is nearly always "to her".
_DATIVE_VERBS = frozenset(
    "dire dare chiedere domandare parlare rispondere telefonare permettere consentire "
    "piacere volere".split()
)
# A one-syllable imperative doubles the clitic's consonant, except in `gli`.
_SHORT_IMPERATIVE = re.compile("(?:ri)?(?:da|di|fa|sta|va)")
_PARTICIPLE = re.compile("[st][aei]$")
_IMPERFECT = re.compile("[aei]va$")


@lru_cache(maxsize=4096)
def clitic_splits(key: str) -> dict[int, tuple[str, ...]]:
    """Split a key into a host and one clitic, or two, as far as its spelling allows."""
    splits: dict[int, tuple[str, ...]] = {}
    if key[-2:] not in CLITIC_ENDINGS:
        return splits
    last = "gli" if key.endswith("gli") else key[-2:]
    pair = None
    if key[-4:] in _PAIR_ENDINGS:
        pair = next(filter(None, map(CLITIC_PAIRS.get, (key[-6:], key[-5:], key[-4:]))), None)
    pair_host = pair and _host(key[: -len(pair[0]) - 2], pair[0])
    stem = key[: -len(last)]
    # `dammelo` has two clitics, though `mettetelo` may have one.
    ends_in_pair = pair_host and last != "si" and stem[-1] == "e"
    if not ends_in_pair or stem.endswith(("ate", "ete", "ite")):
        if host := _host(stem, last):
            splits[1] = host, last
    if pair and pair_host:
        splits[2] = pair_host, *pair
    return splits


def _host(stem: str, clitic: str) -> str:
    """Give the verb form that is spelled `stem` before a clitic; '' if none can be."""
    if len(stem) < 2:
        return ""
    if stem[-1] == clitic[0]:
        return stem[:-1] if _SHORT_IMPERATIVE.fullmatch(stem[:-1]) else ""
    if len(stem) == 2:
        return stem if clitic[0] == "g" and _SHORT_IMPERATIVE.fullmatch(stem) else ""
    return stem if stem[-1] in "aeior" else ""


def split_key(key: str, tag: str) -> tuple[str, ...] | None:
    """Give the keys of a fused token's words, or None if key and tag do not fit."""
    if tag not in FUSED_TAGS:
        return None
    if tag == "E_RD":
        return CONTRACTIONS.get(key)
    if tag == "PC_PC":
        return CLITIC_PAIRS.get(key)
    parts = clitic_splits(key).get(tag.count("_"))
    if parts and (parts[0] == "ecco") == tag.startswith("B"):
        return parts
    return None


@lru_cache(maxsize=4096)
def host_cell(cells: tuple[str, ...], clitic: str) -> str:
    """Choose, among a verb form's cells, the one that takes this clitic."""
    # No imperative takes `si`: `trovatesi` is a participle and `vendesi` an indicative.
    finite = "Person=3" if clitic in ("si", "se") else "Mood=Imp"
    order = (finite, "Tense=Past|VerbForm=Part")
    for wanted in (INFINITIVE, GERUND, *order, "Person=3", ""):
        for cell in cells:
            if wanted in cell:
                return cell
    return ""


@cache
def clitic_word(key: str) -> Word:
    """Annotate a clitic pronoun."""
    feats = f"Clitic=Yes|{_CLITICS[key]}PronType=Prs"
    return Word(key, _CLITIC_LEMMAS.get(key, key), "PRON", "PC", feats)


def split_token(token: Word) -> list[Word]:
    """Give the syntactic words of an annotated token; most tokens are one word."""
    if token.xpos not in FUSED_TAGS:
        return [token]
    key = key_of(spelling_of(token.form))
    keys = split_key(key, token.xpos) or split_key(without_drawing_out(key), token.xpos)
    if keys is None:
        return [token]
    words = words_of(keys, token.xpos, token.lemma.partition(" ")[0])
    return _spelled_like(token.form, words)


def words_of(keys: tuple[str, ...], tag: str, host_lemma: str) -> list[Word]:
    """Annotate the words that `split_key` found."""
    if tag == "E_RD":
        feats = f"Definite=Def|{_ARTICLES[keys[1]]}|PronType=Art"
        return [Word(keys[0], keys[0], "ADP", "E", ""), Word(keys[1], "il", "DET", "RD", feats)]
    if tag == "PC_PC":
        return list(map(clitic_word, keys))
    host, (host_tag, _, clitic_tags) = keys[0], tag.partition("_")
    feats = "" if host_tag == "B" else _cell_of_host(host, host_lemma, keys[1])
    clitics = _attached(keys[1:], clitic_tags, host_lemma in _DATIVE_VERBS)
    return [Word(host, host_lemma, upos_of(host_tag), host_tag, feats), *clitics]


@cache
def _attached(keys: tuple[str, ...], tags: str, is_dative: bool) -> tuple[Word, ...]:
    words = [
        clitic_word(key) if tag == "PC" else Word(key, key, "ADV", tag, "")
        for key, tag in zip(keys, tags.split("_"), strict=True)
    ]
    if is_dative and keys == ("le",):
        return (words[0]._replace(feats=words[0].feats.replace("Plur", "Sing")),)
    return tuple(words)


def _cell_of_host(host: str, lemma: str, clitic: str) -> str:
    """Give the cell of a verb form that has clitics. Few can, so its ending tells which."""
    if host[-1] == "r":
        return INFINITIVE
    if host.endswith("ndo") and len(host) > 4:
        return GERUND
    is_reflexive = clitic in ("si", "se")
    if host.endswith("iamo"):
        return finite("Imp", "Pres", "1", "Plur")
    # `aspettalo` is made on its verb's stem, and `fattala` is not.
    is_present = host[:-1].rstrip("hi") == lemma[:-3].rstrip("i") or lemma == ""
    if host.endswith(("ate", "ete", "ite")) and not is_reflexive:
        return finite("Imp", "Pres", "2", "Plur")
    if host[-1] == "o" and is_reflexive and host[-2] == "n":
        return finite("Ind", "Pres", "3", "Plur")
    if host.endswith(("nte", "nti")) and not is_present:
        return PRESENT_PARTICIPLES[host[-1]]
    is_participle = _PARTICIPLE.search(host) and not _SHORT_IMPERATIVE.fullmatch(host)
    if host[-1] == "o" or (is_participle and not is_present):
        return PARTICIPLES[host[-1]]
    if _IMPERFECT.search(host) and not is_present:
        return finite("Ind", "Imp", "3", "Sing")
    if is_reflexive or host[-1] == "e":
        return finite("Ind", "Pres" if is_present or is_reflexive else "Past", "3", "Sing")
    return finite("Imp", "Pres", "2", "Sing")


def _spelled_like(form: str, words: list[Word]) -> list[Word]:
    """Give the words the token's case and its kind of apostrophe."""
    forms = [word.form for word in words]
    if form.isupper():
        forms = [text.upper() for text in forms]
    elif form[0].isupper():
        forms[0] = forms[0].capitalize()
    if form[-1] in APOSTROPHES:
        forms[-1] = forms[-1].replace("'", form[-1])
    return [Word(text, *word[1:]) for text, word in zip(forms, words, strict=True)]
