"""Choose the texts that are worth a teacher's time."""

import zlib
from collections.abc import Iterable
from itertools import pairwise

import numpy as np
from spacy.attrs import ORTH

from ..formats.inputs import InputText, batched
from ..jobs.batch_tagger import CHARACTERS_PER_BATCH, BatchTagger
from ..jobs.task import load_pipeline
from ..pipeline.tagger import find_tagger

# Keeps a text of a few words from winning by one doubtful tag.
_EXTRA_TOKENS = 6
# A text is a near repeat if it adds less than this share of new pairs of tokens.
_LEAST_NOVELTY = 0.25


def is_held_back(text: str) -> bool:
    """Pick the same tenth of any texts, to be kept out of training."""
    return zlib.crc32(text.strip().encode()) % 10 == 0


def most_doubtful(texts: Iterable[InputText], budget: int) -> list[InputText]:
    """Give about `budget` tokens of the texts whose tags are least sure, in their order."""
    nlp = load_pipeline(None)
    tag, tagger = BatchTagger(nlp), find_tagger(nlp)
    assert tagger
    scored = []
    for batch in batched(texts, CHARACTERS_PER_BATCH):
        tokens = tag(batch, [ORTH])
        doubts = tokens.split(1 - tagger.token_probabilities(tokens).max(axis=1))
        for text, doubt, orths in zip(batch, doubts, tokens.split(tokens[ORTH]), strict=True):
            scored.append((float(doubt.sum()) / (len(doubt) + _EXTRA_TOKENS), text, orths))
    chosen, seen = [], set[tuple[int, int]]()
    for place in np.argsort([-score for score, _, _ in scored], kind="stable").tolist():
        orths = scored[place][2]
        pairs = set(pairwise(orths.tolist()))
        if budget > 0 and len(pairs - seen) > _LEAST_NOVELTY * len(pairs):
            chosen.append(place)
            seen |= pairs
            budget -= len(orths)
    return [scored[place][1] for place in sorted(chosen)]
