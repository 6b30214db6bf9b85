"""Which features have an embedding, and in which row."""

from typing import Any

import numpy as np
from thinc.api import deserialize_attr, serialize_attr

from ..compiled.arrays import Hashes, Ints
from ..compiled.key_table import KeyTable
from ..italian.lexicon import Lexicon, open_lexicon
from .features import COLUMN_COUNT, feature_hashes
from .forms import NewForms, WordBatch

_NO_FEATURES = np.zeros(1, np.uint64)


class FeatureRows:
    """Maps forms to rows of an embedding table. Row 0 is any feature that has none."""

    def __init__(self, lexicon: Lexicon | None = None, hashes: Hashes = _NO_FEATURES) -> None:
        self.lexicon, self.hashes = lexicon, hashes
        self._table: KeyTable | None = None

    @classmethod
    def choose(
        cls, lexicon: Lexicon, batch: WordBatch, max_rows: int
    ) -> tuple["FeatureRows", Any]:
        """Give rows to a corpus's commonest features, and say how common each is."""
        uses = np.bincount(batch.numbers, minlength=len(batch.new.keys))
        hashes, inverse = np.unique(feature_hashes(batch.new, lexicon), return_inverse=True)
        counts = np.bincount(inverse.ravel(), np.repeat(uses, COLUMN_COUNT)) * (hashes > 0)
        order = np.argsort(-counts, kind="stable")[: min(max_rows - 1, (counts > 0).sum())]
        return cls(lexicon, np.append(_NO_FEATURES, hashes[order])), np.append(0, counts[order])

    def of_forms(self, forms: NewForms) -> Ints:
        """Give the rows of each form's features."""
        assert self.lexicon is not None
        if self._table is None:
            table = KeyTable(len(self.hashes))
            table.number(self.hashes.copy())
            self._table = table
        hashes = feature_hashes(forms, self.lexicon)
        return self._table.find(hashes.ravel()).reshape(hashes.shape)


@serialize_attr.register(FeatureRows)
def _save_rows(_: FeatureRows, rows: FeatureRows, name: str, model: Any) -> Any:
    return {"lexicon": rows.lexicon and rows.lexicon.data, "hashes": rows.hashes}


@deserialize_attr.register(FeatureRows)
def _load_rows(_: FeatureRows, saved: Any, name: str, model: Any) -> FeatureRows:
    return FeatureRows(saved["lexicon"] and open_lexicon(saved["lexicon"]), saved["hashes"])
