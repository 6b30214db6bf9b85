"""Label text with a teacher, in shards that a later run does not redo."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from spacy.tokens import Doc
from tqdm import tqdm

from ..files.writing import write_bytes
from ..formats.inputs import InputText, batched
from ..formats.terminal import printable
from ..italian.cells import fits
from ..italian.kinds import CONTRACTION, allows
from ..italian.tagset import TAGS
from ..italian.token_pattern import TOKEN
from ..pipeline.tokenizer import blank
from ..pretrained import shipped_lexicon
from .annotated import Annotated, begin_entities, join_sentences, tokens_of, write_corpus
from .boundaries import plain_boundaries
from .harmonise import fits_tag, listed_cells
from .teacher import Teacher

CHARACTERS_PER_SHARD = 250_000
# Less likely labels are not kept, and less sure features are left blank.
LEAST_LABEL_PROBABILITY = 0.02
LEAST_FEATURES_PROBABILITY = 0.7
# A given tag that the teacher thinks less likely than this is worth reading again.
SUSPECT_PROBABILITY = 0.02


def label_text(
    teacher_path: Path, input_texts: Iterable[InputText], folders: Sequence[Path]
) -> None:
    """Write DocBins of model-labelled text into each of `folders`."""
    labeller = _Labeller(Teacher.load(teacher_path))
    # Whatever else decides a shard's labels.
    bias = labeller.teacher.network["output"].bias.tolist()
    recipe_mark = _mark([bias, TOKEN.pattern, shipped_lexicon().data])
    with tqdm(desc="labelling", unit=" characters", unit_scale=True) as progress:
        for shard in batched((t for t in input_texts if t.text.strip()), CHARACTERS_PER_SHARD):
            text_mark = _mark([input_text.text for input_text in shard])
            paths = [folder / f"{text_mark}-{recipe_mark}.spacy" for folder in folders]
            if not paths[0].exists():
                nlp = blank()
                passages = labeller.label([input_text.to_doc(nlp) for input_text in shard])
                documents = _joined(passages) if shard[0].is_sentence else passages
                write_corpus(paths[0], map(_with_boundaries, documents))
            for path in paths:
                if not path.exists():
                    write_bytes(path, paths[0].read_bytes())
                for outdated in set(path.parent.glob(f"{text_mark}-*.spacy")) - {path}:
                    outdated.unlink()
            progress.update(sum(len(input_text.text) for input_text in shard))


def complete_labels(
    teacher_path: Path, docs: Sequence[Doc], path: Path, report: Callable[[str], None]
) -> None:
    """Label what some sentences leave blank, and report the given tags that look wrong."""
    labeller = _Labeller(Teacher.load(teacher_path), report)
    sentences = (
        tokens
        for start in tqdm(range(0, len(docs), 2000), "labelling")
        for tokens in labeller.label(docs[start : start + 2000])
    )
    write_corpus(path, map(_with_boundaries, _joined(sentences)))


def _joined(sentences: Iterable[list[Annotated]]) -> Iterable[list[Annotated]]:
    """Run sentences together, but for those with no mark to show where they end."""
    ended: list[list[Annotated]] = []
    for sentence in sentences:
        if sentence[-1].form[-1].isalnum():
            yield sentence
        else:
            ended.append(sentence)
    yield from join_sentences(ended)


def _with_boundaries(tokens: list[Annotated]) -> list[Annotated]:
    starts = plain_boundaries([token.form for token in tokens])
    return [t._replace(starts_sentence=s) for t, s in zip(tokens, starts, strict=True)]


def _mark(value: Any) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:12]


class _Labeller:
    """Holds a teacher to the given labels and to what spelling, tag and lexicon allow."""

    def __init__(self, teacher: Teacher, report: Callable[[str], None] | None = None) -> None:
        self.teacher, self._report = teacher, report
        labels, self._bundles, entities = teacher.heads
        self._labels = [label.rpartition(" ")[::2] for label in labels]
        self._entities = [("", entity) for entity in entities]
        self._label_moves = cache(self._label_moves_of)
        self._bundle_mask = cache(self._bundle_mask_of)

    def label(self, docs: Sequence[Doc]) -> list[list[Annotated]]:
        forms = [token.text for doc in docs for token in doc if not token.is_space]
        rows = zip(
            shipped_lexicon().spell(forms).kinds, *self.teacher.predict(docs), strict=True
        )
        passages = []
        for doc in docs:
            tokens: list[Annotated] = []
            for token in tokens_of(doc):
                if not token.form.isspace():
                    kind, by_label, by_bundle, by_entity = next(rows)
                    token = token._replace(alternatives=())
                    if self._labels:
                        token = self._with_tag(token, by_label, kind, doc)
                        token = self._with_features(token, by_bundle)
                    tokens.append(self._with_entity(token, by_entity))
                elif tokens:
                    tokens[-1] = tokens[-1]._replace(space_after=True)
            passages.append(begin_entities(tokens))
        return passages

    def _with_tag(self, token: Annotated, by_label: Any, kind: int, doc: Doc) -> Annotated:
        by_label = (by_label + 1e-12) @ self._label_moves(kind)
        by_label /= by_label.sum()
        (upos, tag), alternatives = _weigh(self._labels, by_label)
        if not token.xpos:
            return token._replace(upos=upos, xpos=tag, alternatives=alternatives)
        given = [label[1] == token.xpos for label in self._labels]
        if self._report and by_label[given].sum() < SUSPECT_PROBABILITY:
            self._report(printable(f"{token.form} is {token.xpos}, not {tag}? {doc.text}"))
        return token

    def _with_features(self, token: Annotated, by_bundle: Any) -> Annotated:
        if token.feats is not None or "_" in token.xpos or not self._bundles:
            return token
        cells = listed_cells(token.form, token.upos)
        if len(cells) == 1 and fits_tag(cells[0], token.xpos) and "VerbForm" in cells[0]:
            return token._replace(feats=cells[0])  # The teacher may never have met this cell.
        by_bundle = (by_bundle + 1e-12) * self._bundle_mask(token.xpos, cells)
        is_sure = by_bundle.max() > LEAST_FEATURES_PROBABILITY * by_bundle.sum()
        return token._replace(feats=self._bundles[by_bundle.argmax()] if is_sure else None)

    def _with_entity(self, token: Annotated, by_entity: Any) -> Annotated:
        if not self._entities:
            return token
        (_, entity), others = _weigh(self._entities, by_entity)
        return token._replace(
            entity=entity, alternatives=(*(token.alternatives or ()), *others)
        )

    def _label_moves_of(self, kind: int) -> Any:
        """Give a matrix that takes each label's probability to the labels that are allowed.

        To call `portalo` a verb, or `de'` a preposition, is right but for the split.
        """
        is_open = [allows(kind, *label) for label in self._labels]
        if kind & CONTRACTION and ("ADP", "E") in self._labels:
            is_open[self._labels.index(("ADP", "E"))] = False
        moves = np.diag(
            np.array(is_open if any(is_open) else [True] * len(is_open), np.float32)
        )
        for old, (_, tag) in enumerate(self._labels):
            fused = (
                new for new, label in enumerate(self._labels) if label[1].startswith(f"{tag}_")
            )
            if (
                not is_open[old]
                and (new := next(filter(is_open.__getitem__, fused), None)) is not None
            ):
                moves[old, new] = 1
        return moves

    def _bundle_mask_of(self, tag: str, cells: tuple[str, ...]) -> Any:
        return np.array(
            [
                (tag not in TAGS or fits_tag(feats, tag)) and (not cells or fits(feats, cells))
                for feats in self._bundles
            ]
        )


def _weigh(names: Sequence[tuple[str, str]], probabilities: Any) -> tuple[tuple[str, str], Any]:
    """Give the best name, and the others that are likely enough to keep."""
    best = probabilities.argmax()
    if probabilities[best] > 1 - LEAST_LABEL_PROBABILITY:
        return names[best], ()
    return names[best], tuple(
        (*names[other], round(float(probabilities[other]), 3))
        for other in np.flatnonzero(probabilities >= LEAST_LABEL_PROBABILITY).tolist()
        if other != best
    )
