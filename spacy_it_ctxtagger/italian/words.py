"""Syntactic words, and how the words of a fused token share one annotation."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple


class Word(NamedTuple):
    """One syntactic word, as in a row of CoNLL-U. A missing value is ''."""

    form: str
    lemma: str
    upos: str
    xpos: str
    feats: str


def parse_feats(feats: str) -> dict[str, str]:
    """Turn `A=x|B=y` into a dictionary."""
    return dict(pair.split("=", 1) for pair in feats.split("|") if "=" in pair)


@lru_cache(maxsize=4096)
def merge_feats(*bundles: str) -> str:
    """Unite feature bundles in spaCy's order, joining clashing values with commas."""
    values: dict[str, set[str]] = {}
    for bundle in bundles:
        for name, value in parse_feats(bundle).items():
            values.setdefault(name, set()).update(value.split(","))
    return "|".join(f"{name}={','.join(sorted(values[name]))}" for name in sorted(values))


def fuse(form: str, words: Sequence[Word]) -> Word:
    """Annotate a surface token from its words, as spaCy's Italian pipelines do."""
    _, lemmas, upos, tags, feats = zip(*words, strict=True)
    lemma, tag = " ".join(lemmas) * all(lemmas), "_".join(tags) * all(tags)
    return Word(form, lemma, upos[0], tag, merge_feats(*feats))
