"""The `ctx_ner` component."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import ENT_IOB, ENT_TYPE, ORTH
from spacy.training import Example
from spacy.vocab import Vocab

from ..compiled.arrays import Floats, Hashes, Ints
from ..compiled.jit import jit
from ..engine.annotations import Annotations
from ..engine.columns import TokenColumns
from ..engine.decoder import CandidateSets
from ..models.tagger import TaggerModel
from .base import Caches, WindowPipe
from .gold import Gold, Loss
from .scorers import score_entities

# spaCy's codes for ENT_IOB; 0 is "unknown".
_INSIDE, _OUTSIDE, _BEGIN = 1, 2, 3


class CtxNer(WindowPipe):
    """Writes `doc.ents`. Column 0 is O; then each type has a B and an I column."""

    def __init__(
        self,
        vocab: Vocab,
        model: TaggerModel,
        name: str = "ctx_ner",
        *,
        scorer: Any = score_entities,
    ) -> None:
        super().__init__(vocab, model, name, scorer)
        self._types: list[str] = []

    @property
    def labels(self) -> tuple[str, ...]:
        """The entity types."""
        return tuple(self._types)

    @property
    def _width(self) -> int:
        return 2 * len(self._types) + 1

    def _new_caches(self) -> Caches:
        menus = CandidateSets([])
        menus.number(range(self._width))
        return Caches(self.model, self.fast, menus)

    def _attrs_to_read(self) -> Sequence[int]:
        return ORTH, ENT_IOB, ENT_TYPE

    def _annotate(self, tokens: TokenColumns, caches: Caches) -> Annotations:
        batch = caches.index.read(tokens)
        menus = np.zeros_like(batch.kinds)
        logits = caches.reader.logits(batch, menus, self._width)
        values = np.array([tokens[ENT_IOB], tokens[ENT_TYPE]])
        add = tokens.vocab.strings.add
        types = np.array([add(name, allow_transient=False) for name in self._types], np.uint64)
        path = _best_path(logits, batch.positions, batch.passages, values[0])
        _write(path, batch.positions, types, values[0], values[1])
        return Annotations(tokens.bounds, [ENT_IOB, ENT_TYPE], values)

    def get_loss(
        self, examples: Iterable[Example], scores: list[Floats]
    ) -> tuple[float, list[Floats]]:
        examples = list(examples)
        gold = Gold(examples, [ENT_IOB, ENT_TYPE])
        codes, types = gold.columns
        strings = examples[0].reference.vocab.strings
        truth = np.zeros((len(codes), self._width), np.float32)
        truth[:, 0] = codes == _OUTSIDE
        for index, name in enumerate(self._types):
            for column, code in enumerate((_BEGIN, _INSIDE), 2 * index + 1):
                truth[:, column] = (codes == code) & (types == strings[name])
        words = np.flatnonzero(truth.any(axis=1))
        names = ["O", *(f"{mark}-{name}" for name in self._types for mark in "BI")]
        gold.add_alternatives([("", name) for name in names], truth)
        loss = Loss(scores)
        loss.add(words, range(self._width), truth[words])
        return loss.total, loss.gradients

    def _learn_labels(self, examples: list[Example]) -> int:
        types = {entity.label_ for example in examples for entity in example.reference.ents}
        if not types:
            return 0
        self._types = sorted(types)
        return self._width

    def _saved_labels(self) -> dict[str, Any]:
        return {"types": self._types}

    def _restore_labels(self, saved: dict[str, Any]) -> None:
        self._types = list(saved["types"])


@jit
def _best_path(logits: Floats, positions: Ints, passages: Ints, codes: Hashes) -> Ints:
    """Find the best columns in which each I follows its own B or I (Viterbi).

    Words in an existing entity, or blocked from being in one, get column 0.
    """
    count, width = logits.shape
    before: NDArray[Any] = np.empty((count, width), np.int32)
    totals, new_totals = np.zeros(width), np.zeros(width)
    for word in range(count):
        leader = int(np.argmax(totals))
        may_continue = word > 0 and passages[word] == passages[word - 1]
        if may_continue:
            for gap in range(positions[word - 1] + 1, positions[word]):
                may_continue = may_continue and not _is_taken(codes[gap])
        else:
            # Starting from zero keeps a passage's rounding free of its neighbours'.
            totals[:] = 0
        is_taken = _is_taken(codes[positions[word]])
        for column in range(width):
            source, is_open = leader, column == 0 or not is_taken
            if column > 0 and column % 2 == 0:
                source = column if totals[column] > totals[column - 1] else column - 1
                is_open = is_open and may_continue
            before[word, column] = source
            new_totals[column] = totals[source] + logits[word, column] if is_open else -np.inf
        totals, new_totals = new_totals, totals
    path = np.empty(count, np.int32)
    column = int(np.argmax(totals))
    for word in range(count - 1, -1, -1):
        path[word] = column
        column = before[word, column]
    return path


@jit
def _is_taken(code: int) -> bool:
    return code in (_BEGIN, _INSIDE)


@jit
def _write(path: Ints, positions: Ints, names: Hashes, codes: Hashes, types: Hashes) -> None:
    for position in range(len(codes)):
        if not codes[position]:
            codes[position] = _OUTSIDE
    for word, column in enumerate(path):
        if column:
            # An entity takes in the white space between its words.
            first = positions[word] if column % 2 else positions[word - 1] + 1
            codes[first : positions[word] + 1] = _BEGIN if column % 2 else _INSIDE
            types[first : positions[word] + 1] = names[(column - 1) // 2]
