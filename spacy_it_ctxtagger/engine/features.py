"""The features of a form, as 64-bit hashes, and their rows in an embedding table.

A hash of 0 means "does not apply". Saved weights depend on the hashes: a change needs a new
version of the `WindowEncoder` architecture.
"""

from typing import Any

import numpy as np
from thinc.api import deserialize_attr, serialize_attr

from ..compiled.arrays import Hashes, Ints, code_points
from ..compiled.hashing import end_of, hash_codes, mix
from ..compiled.jit import jit
from ..compiled.key_table import KeyTable
from ..italian.lexicon import Lexicon, Spelled, open_lexicon
from ..italian.spelling import shape_of

# The first columns name the word itself, and are hidden more often in training.
IDENTITY_COLUMNS = 2
# The last ones come from the lexicon.
LEXICON_COLUMNS = slice(12, None)
COLUMN_COUNT = 20

_ZERO, _NINE, _LOWER_CASE = ord("0"), ord("9"), ord("x")
_NO_FEATURES = np.zeros(1, np.uint64)


class FeatureRows:
    """Maps forms to rows of an embedding table. Row 0 is any feature that has none."""

    def __init__(self, lexicon: Lexicon | None = None, hashes: Hashes = _NO_FEATURES) -> None:
        self.lexicon, self.hashes = lexicon, hashes
        self._table: KeyTable | None = None

    @classmethod
    def choose(
        cls, lexicon: Lexicon, forms: Spelled, uses: Any, max_rows: int
    ) -> tuple["FeatureRows", Any]:
        """Give rows to the commonest features, from each form's `uses`, and count theirs."""
        hashes, inverse = np.unique(feature_hashes(forms, lexicon), return_inverse=True)
        counts = np.bincount(inverse.ravel(), np.repeat(uses, COLUMN_COUNT)) * (hashes > 0)
        order = np.argsort(-counts, kind="stable")[: min(max_rows - 1, (counts > 0).sum())]
        return cls(lexicon, np.append(_NO_FEATURES, hashes[order])), np.append(0, counts[order])

    def of_forms(self, forms: Spelled) -> Ints:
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


def feature_hashes(forms: Spelled, lexicon: Lexicon) -> Hashes:
    """Give a row of `COLUMN_COUNT` hashes for each form."""
    if forms.lexicon is not lexicon:
        forms = lexicon.spell(forms.spellings)
    entries = forms.entries
    texts = map("{}\0{}\0{}\0".format, forms.keys, map(shape_of, forms.spellings), forms.hosts)
    hashes = np.empty((len(entries), COLUMN_COUNT), np.uint64)
    _hash_features(code_points("".join(texts)), entries, lexicon.summaries, hashes)
    return hashes


@jit
def _hash_features(texts: Any, entries: Ints, summaries: Hashes, hashes: Hashes) -> None:
    codes = texts.copy()
    start = 0
    for form in range(len(entries)):
        end = end_of(codes, start, 0)
        shape_end = end_of(codes, end + 1, 0)
        clitics_end = end_of(codes, shape_end + 1, 0)
        for i in range(start, end):
            if _ZERO <= codes[i] <= _NINE:
                codes[i] = _ZERO
        length, shape = end - start, hash_codes(codes, end + 1, shape_end)
        is_lower_case = shape_end == end + 2 and codes[end + 1] == _LOWER_CASE
        classes, cells, inflection, shares, likeliest = summaries[entries[form]]
        row = hashes[form]
        row[:] = 0
        row[0] = hash_codes(codes, start, end)
        if not is_lower_case:
            row[1] = mix(row[0], shape)
        for size in range(1, 6):  # Suffixes, in columns 2 to 6.
            if size <= 3 or size < length:
                row[1 + size] = hash_codes(codes, max(start, end - size), end)
        row[7] = hash_codes(codes, start, start + 1)
        if length > 3:
            row[8] = hash_codes(codes, start, start + 3)
        if length > 4:  # A word's inflections share all but the last vowel.
            row[9] = hash_codes(codes, start, end - 1)
        if length > 6:
            row[10] = hash_codes(codes, start, start + 5)
        row[11], row[12] = shape, classes
        row[13], row[14] = mix(shape, classes), mix(row[3], classes)
        row[15], row[16] = cells, inflection
        row[17] = hash_codes(codes, shape_end + 1, clitics_end)
        row[18], row[19] = shares, likeliest
        for column in range(COLUMN_COUNT):
            if row[column]:
                row[column] = mix(row[column], column)
        start = clitics_end + 1
