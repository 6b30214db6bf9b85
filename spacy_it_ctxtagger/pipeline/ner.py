"""The `ctx_ner` component."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.attrs import ENT_IOB, ENT_TYPE
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from ..engine.entities import BEGIN, INSIDE, OUTSIDE, EntityEngine, column_names
from ..engine.forms import WordBatch
from ..models.tagger import TaggerModel
from .base import WindowPipe
from .gold import Gold
from .loss import Decision
from .scorers import score_entities


class CtxNer(WindowPipe):
    """Writes `doc.ents`."""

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
    def label_data(self) -> list[str]:
        """What `initialize` takes as `labels`."""
        return list(self._types)

    @property
    def _width(self) -> int:
        return len(column_names(self._types))

    def _new_engine(self, **settings: Any) -> EntityEngine:
        return EntityEngine(self.model, self._types, **settings)

    def _decisions(self, examples: Sequence[Example], batch: WordBatch) -> list[Decision]:
        gold = Gold(examples, batch, [ENT_IOB, ENT_TYPE])
        codes, types = gold.columns
        strings = examples[0].reference.vocab.strings
        names = column_names(self._types)
        truth = np.zeros((len(codes), len(names)), np.float32)
        truth[:, 0] = codes == OUTSIDE
        for index, name in enumerate(self._types):
            for column, code in enumerate((BEGIN, INSIDE), 2 * index + 1):
                truth[:, column] = (codes == code) & (types == strings[name])
        is_known = truth.any(axis=1)
        gold.add_alternatives([("", name) for name in names], truth)
        return [Decision.among(range(len(names)), is_known, truth)]

    def _learn_labels(self, references: list[Doc], label_data: Any) -> bool:
        if label_data is None:
            label_data = {entity.label_ for doc in references for entity in doc.ents}
        if isinstance(label_data, str | dict) or not all(
            isinstance(t, str) for t in label_data
        ):
            raise ValueError(f"The `labels` of '{self.name}' must be a list of entity types.")
        self._types = sorted(set(label_data)) or self._types
        return bool(label_data)

    def _add_strings(self) -> None:
        for name in self._types:
            self.vocab.strings.add(name, allow_transient=False)

    def _saved_labels(self) -> dict[str, Any]:
        return {"types": self._types}

    def _restore_labels(self, saved: dict[str, Any]) -> None:
        self._types = list(saved["types"])
