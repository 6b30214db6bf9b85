"""All that is known about a form, worked out once, and the words of a batch as forms."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import ORTH
from spacy.tokens import Doc

from ..compiled.arrays import Ints
from ..compiled.jit import jit
from ..compiled.memo import Memo
from ..italian.cues import cues_of
from ..italian.kinds import SPACE
from ..italian.lexicon import Lexicon, Spelled, empty_lexicon
from .columns import TokenColumns
from .features import COLUMN_COUNT, FeatureRows
from .labels import CandidateSets, LabelSet

# An engine starts afresh after this many distinct forms.
MAX_FORMS = 200_000


class WordBatch(NamedTuple):
    """The tokens of some documents. A word is a token that is not white space.

    A passage is a document, or a part of it between blank lines. No window reaches
    outside its passage.
    """

    tokens: TokenColumns
    # For each word: its place among the tokens, its row in `forms`, its kind, passage and line.
    positions: Ints
    numbers: Ints
    kinds: Ints
    passages: Ints
    lines: Ints
    forms: "Forms"


class Forms(Memo):
    """Has a row for each distinct form that it has read."""

    def __init__(
        self, features: FeatureRows | None = None, lexicon: Lexicon | None = None, **dtypes: Any
    ) -> None:
        """The fast path and training keep the rows of their `features` here."""
        super().__init__(
            spellings=object,
            keys=object,
            kinds=np.int32,
            entries=np.int32,
            hosts=object,
            feature_rows=(np.int32, COLUMN_COUNT),
            **dtypes,
        )
        self.features = features
        self.lexicon = lexicon or (features and features.lexicon) or empty_lexicon()

    def read(self, tokens: TokenColumns) -> WordBatch:
        orths = tokens[ORTH]
        numbers = self.number(orths, lambda new: self._describe(tokens.texts(orths.take(new))))
        words = np.empty((5, len(orths)), np.int32)
        count = _find_words(numbers, self["kinds"], np.array(tokens.bounds), words)
        if count < len(orths):
            words = words[:, :count]
        return WordBatch(tokens, words[0], words[1], words[2], words[3], words[4], self)

    def spelled(self) -> Spelled:
        """List all the forms, in the order of their rows."""
        spellings, keys, kinds, entries, hosts = (
            self[name][: self.count] for name in Spelled._fields[:-1]
        )
        return Spelled(
            list(spellings), list(keys), kinds.tolist(), entries, list(hosts), self.lexicon
        )

    def is_full(self) -> bool:
        return self.count > MAX_FORMS

    def _describe(self, texts: list[str]) -> dict[str, Any]:
        spelled = self.lexicon.spell(texts)
        facts = spelled._asdict()
        del facts["lexicon"]
        if self.features:
            facts["feature_rows"] = self.features.of_forms(spelled)
        return facts


class TaggerForms(Forms):
    """Also has the set of labels that each form can take, and its sets of bundles."""

    def __init__(
        self,
        features: FeatureRows | None,
        lexicon: Lexicon,
        labels: LabelSet,
        sets: CandidateSets,
        *,
        finds_starts: bool,
    ) -> None:
        """With `finds_starts`, it has the cues and lengths that the sentence rules read."""
        names = "label_sets", "bundle_sets", "cues", "lengths"
        super().__init__(features, lexicon, **dict.fromkeys(names, np.int32))
        self._finds_starts = finds_starts
        self._of_kind = cache(lambda kind: sets.number(labels.candidates(kind)))
        self._of_entry = labels.open_bundles.number_in(sets, labels.label_bundles)
        self._of_spelling = {
            spelling: sets.number(shortlist)
            for spelling, shortlist in labels.shortlists.items()
            if shortlist
        }

    def _describe(self, texts: list[str]) -> dict[str, Any]:
        facts = super()._describe(texts)
        facts["bundle_sets"] = self._of_entry.take(facts["entries"], mode="clip")
        # White space has a negative kind, and its set is never used.
        by_kind = (self._of_kind(max(kind, 0)) for kind in facts["kinds"])
        facts["label_sets"] = list(map(self._of_spelling.get, facts["spellings"], by_kind))
        if self._finds_starts:
            facts["cues"] = list(map(cues_of, texts, facts["keys"]))
            facts["lengths"] = list(map(len, texts))
        return facts


def read_batch(docs: Sequence[Doc]) -> WordBatch:
    """Read documents by themselves, so that `WordBatch.forms` has only their forms."""
    return Forms().read(TokenColumns.of_docs(docs))


@jit
def _find_words(numbers: Ints, kinds: Ints, bounds: NDArray[np.int64], words: Ints) -> int:
    count, passage, line = 0, -1, -1
    for doc in range(len(bounds) - 1):
        line_breaks = 2
        for position in range(bounds[doc], bounds[doc + 1]):
            kind = kinds[numbers[position]]
            if kind <= SPACE:
                line_breaks += SPACE - kind
                continue
            passage += line_breaks >= 2
            line += line_breaks >= 1
            line_breaks = 0
            words[0, count] = position
            words[1, count] = numbers[position]
            words[2, count] = kind
            words[3, count] = passage
            words[4, count] = line
            count += 1
    return count
