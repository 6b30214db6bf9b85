"""`essere` and `stare` share a participle, so only its neighbours can give its lemma."""

from collections.abc import Sequence

STATO = frozenset(("stato", "stata", "stati", "state"))
STATO_REACH = 4

_EXISTENTIAL = frozenset("ci c' ce vi v' ve esserci esservi essendoci essercene".split())
_MANNER = frozenset("bene male meglio peggio benissimo malissimo benone così".split())
_NOMINAL = ("DET", "NOUN", "PROPN", "PRON", "NUM")


def lemma_of_stato(keys: Sequence[str], upos: Sequence[str], place: int) -> str:
    """Give the lemma of the main verb at `place` among some words."""
    after = place + 1
    while after < len(keys) and upos[after] == "ADV":
        if keys[after] in _MANNER and "ADJ" not in upos[after + 1 : after + 2]:
            return "stare"
        after += 1
    # `ci sono stati ritardi`; `è stato il custode`.
    has_subject = after < len(keys) and upos[after] in _NOMINAL
    return "essere" if has_subject or _EXISTENTIAL.intersection(keys[:place]) else "stare"
