"""The standard words that a spelling may stand for. The lexicon says which of them exist."""

import re
from collections.abc import Iterator

from .spelling import GRAVE, UNACCENTED

CHAT_FORMS = {
    short: word
    for word, _, shorts in (
        row.partition(":")
        for row in """
        che:ke chi:ki perché:xke/xkè/xche/xchè/xk/perke/perkè/pk/pke/pkè però:xò/xo/xrò
        non:nn comunque:cmq/cmnq/comunq anche:anke con:cn questo:qst/qsto/qesto
        questa:qsta questi:qsti queste:qste quello:qll/qllo quella:qlla quando:qnd/qndo
        quanto:qnt/qnto quindi:qndi tutto:tt/ttt tutti:tti qualcosa:qlcs/qlcsa/qlcosa/qlc
        qualcuno:qlcn/qlcno/qlcuno qualche:qlk/qlke/qualke/qlche niente:nnt/nnte bene:bn
        domani:dmn/dmani sempre:smp/smpr troppo:trp grazie:grz messaggio:msg scusa:scs
        cosa:ks/kosa dopo:dp tanto:tnt neanche:neanke nessuno:nsn
        purtroppo:prtrp veramente:vrmt/vrmnt voglio:vgl adesso:adex prossimo:prox
        """.split()
    )
    for short in shorts.split("/")
}
# These are letters, units or `sinistro` too, so only the context can tell.
CHAT_LETTERS = {"x": "per", "k": "che", "cm": "come", "sn": "sono"}

_OLD_FORMS = dict(
    pair.split(":")
    for pair in """
    sieno:siano sien:siano dieno:diano stieno:stiano fia:sarà fur:furono furo:furono
    fusse:fosse fussero:fossero dee:deve deggio:devo ponno:possono puote:può vò:voglio
    veggo:vedo veggio:vedo vegga:veda veggono:vedono chieggo:chiedo chiegga:chieda
    fè:fece fea:faceva diè:diede anco:anche sovra:sopra sanza:senza
    """.split()
)
# An old ending or spelling, and today's.
_OLD_SPELLINGS = [
    (re.compile(old), new)
    for old, new in (
        (r"(?<=..)([ei])a(no?)?$", r"\1va\2"),  # dicea, sentiano
        (r"(?<=..)ria(no?)?$", lambda match: "rebbero" if match[1] else "rebbe"),  # saria
        (r"er(ò|ai|à|emo|ete|anno|ei|ebbe|ebbero)$", r"r\1"),  # anderò
        (r"j", "i"),  # ajuto
        (r"(?<=..)(?:ii|î)$", "i"),  # studii
        (r"(?<=[ijcg])uo", "o"),  # giuoco
    )
]
_MAY_BE_OLD = re.compile("|".join(old.pattern for old, _ in _OLD_SPELLINGS))

_DRAWN_OUT = re.compile(r"([^\W\d_])\1{2,}|(?<=...)([aeouàèìòù])\2$")
_NUMERAL = re.compile("m*d?[clxvi]+")
_INNER_ACCENT = re.compile("[àèìòù](?=.)")
_ACUTE = re.compile(
    "(?:ch|tr|^[ns]|(?:po|bat|ripe|riflet)t|(?:dov|ricev|cred|perd|vend|tem))è$"
)
TRUNCATED = frozenset("pò mò bè fà và stà vò dè à cò pè tò cà".split())


def typed_variants(key: str) -> Iterator[str]:
    """Yield the keys that `key` may be a way of typing, the likeliest first."""
    if word := CHAT_FORMS.get(key):
        yield word.replace("é", "è")
    elif key.isalpha():
        spellings = [key]
        if _DRAWN_OUT.search(key) and not _NUMERAL.fullmatch(key):
            # `bellllooo` keeps a double consonant, and `nooonnn` does not.
            spellings = [_DRAWN_OUT.sub(_double_consonant, key), without_drawing_out(key)]
            yield from (spelling for spelling in spellings if len(spelling) > 1)
        if not key.isascii() and _INNER_ACCENT.search(key):
            yield without_stress(spellings[0])
        for spelling in spellings:
            if spelling[-1] in GRAVE and len(spelling) > 2:
                yield spelling[:-1] + GRAVE[spelling[-1]]


def without_stress(key: str) -> str:
    return _INNER_ACCENT.sub(lambda accent: UNACCENTED[accent[0]], key)


def without_drawing_out(key: str) -> str:
    return _DRAWN_OUT.sub(lambda run: run[0][0], key)


def _double_consonant(run: re.Match[str]) -> str:
    return run[0][: 1 if run[0][0] in "aeiouàèìòù" else 2]


def fuller_forms(key: str) -> Iterator[str]:
    """Yield the keys of which `key` may be an elided, truncated or old form."""
    if key in _OLD_FORMS:
        yield _OLD_FORMS[key]
        return
    if len(key) > 2 and key[-1] == "'":
        yield from (key[:-1] + vowel for vowel in "oaei")
    elif len(key) > 2 and key[-1] in "lmnr":
        yield from (key + ending for ending in ("e", "o", "re", "no"))
    if _MAY_BE_OLD.search(key):
        for old, new in _OLD_SPELLINGS:
            if (newer := old.sub(new, key)) != key:
                yield newer + "o" * newer.endswith("van")


def as_printed(key: str) -> str:
    """Spell a key's last accent as print does: `caffè`, but `perché` and `po'`."""
    if key.isascii():
        return key
    if key in TRUNCATED:
        return key[:-1] + UNACCENTED[key[-1]] + "'"
    return key[:-1] + "é" if _ACUTE.search(key) else key
