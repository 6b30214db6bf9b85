"""Label raw text with a teacher, in shards that a later run does not redo."""

import hashlib
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from spacy.tokens import Doc
from tqdm import tqdm

from ..formats.inputs import InputText, batched
from ..italian.kinds import allows, word_kind
from ..italian.spelling import key_of, spelling_of
from ..italian.tagset import TAGS, VERB_TAGS
from ..pipeline.tokenizer import blank
from .annotated import Annotated, begin_entities, join_sentences, write_corpus
from .boundaries import plain_boundaries
from .harmonise import fits_tag, verb_cells
from .teacher import Teacher

CHARACTERS_PER_SHARD = 250_000
# Less likely labels are not kept, and less sure features are left blank.
LEAST_LABEL_PROBABILITY = 0.02
LEAST_FEATURES_PROBABILITY = 0.7


def label_text(teacher_path: Path, input_texts: Iterable[InputText], folder: Path) -> None:
    """Write DocBins of model-labelled text into `folder`."""
    labeller = _Labeller(Teacher.load(teacher_path))
    teacher_mark = _mark(labeller.teacher.network["output"].bias.tolist())
    with tqdm(desc="labelling", input_text=" characters", unit_scale=True) as progress:
        for shard in batched((u for u in input_texts if u.text.strip()), CHARACTERS_PER_SHARD):
            text_mark = _mark([input_text.text for input_text in shard])
            path = folder / f"{text_mark}-{teacher_mark}.spacy"
            if not path.exists():
                outdated = list(folder.glob(f"{text_mark}-*.spacy"))
                nlp = blank()
                passages = labeller.label([input_text.to_doc(nlp) for input_text in shard])
                documents = join_sentences(passages) if shard[0].is_sentence else passages
                write_corpus(path, map(_with_boundaries, documents))
                for old in outdated:
                    old.unlink()
            progress.update(sum(len(input_text.text) for input_text in shard))


def _with_boundaries(tokens: list[Annotated]) -> list[Annotated]:
    starts = plain_boundaries([token.form for token in tokens])
    return [t._replace(starts_sentence=s) for t, s in zip(tokens, starts, strict=True)]


def _mark(value: Any) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:12]


class _Labeller:
    """Holds a teacher to what the spelling, the tag and the lexicon allow."""

    def __init__(self, teacher: Teacher) -> None:
        self.teacher = teacher
        self._labels = [label.rpartition(" ")[::2] for label in teacher.labels]
        self._is_for_entities = not any(" " in label for label in teacher.labels)
        self._label_mask = cache(self._label_mask_of)
        self._bundle_mask = cache(self._bundle_mask_of)

    def label(self, docs: Sequence[Doc]) -> list[list[Annotated]]:
        rows = zip(*self.teacher.predict(docs), strict=True)
        annotate = self._entity if self._is_for_entities else self._tags
        passages = []
        for doc in docs:
            tokens: list[Annotated] = []
            for token in doc:
                if not token.is_space:
                    plain = Annotated(token.text, space_after=bool(token.whitespace_))
                    tokens.append(annotate(plain, *next(rows)))
                elif tokens:
                    tokens[-1] = tokens[-1]._replace(space_after=True)
            passages.append(begin_entities(tokens))
        return passages

    def _entity(self, token: Annotated, by_label: Any, by_bundle: Any) -> Annotated:
        (_, label), alternatives = self._weigh(by_label)
        return token._replace(entity=label, alternatives=alternatives)

    def _tags(self, token: Annotated, by_label: Any, by_bundle: Any) -> Annotated:
        key = key_of(spelling_of(token.form))
        by_label = (by_label + 1e-12) * self._label_mask(word_kind(key))
        (upos, tag), alternatives = self._weigh(by_label / by_label.sum())
        cells = frozenset(verb_cells(key) if tag in VERB_TAGS else ())
        by_bundle = (by_bundle + 1e-12) * self._bundle_mask(tag, cells)
        is_sure = by_bundle.max() > LEAST_FEATURES_PROBABILITY * by_bundle.sum()
        feats = self.teacher.bundles[by_bundle.argmax()] if is_sure and "_" not in tag else None
        return token._replace(upos=upos, xpos=tag, feats=feats, alternatives=alternatives)

    def _weigh(self, probabilities: Any) -> tuple[tuple[str, str], Any]:
        """Give the best label, and the others that are likely enough to keep."""
        best = probabilities.argmax()
        return self._labels[best], tuple(
            (*self._labels[other], round(float(probabilities[other]), 3))
            for other in np.flatnonzero(probabilities >= LEAST_LABEL_PROBABILITY)
            if other != best
        )

    def _label_mask_of(self, kind: int) -> Any:
        mask = np.array([allows(kind, *label) for label in self._labels])
        return mask | (not mask.any())

    def _bundle_mask_of(self, tag: str, cells: frozenset[str]) -> Any:
        return np.array(
            [
                (tag not in TAGS or fits_tag(feats, tag)) and (not cells or feats in cells)
                for feats in self.teacher.bundles
            ]
        )
