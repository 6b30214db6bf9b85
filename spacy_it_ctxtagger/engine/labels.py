"""What a tagger's output columns stand for."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from spacy.attrs import MORPH, POS, SENT_START, TAG
from spacy.strings import StringStore
from spacy.tokens import Doc

from ..italian.kinds import allows
from ..italian.tagset import FUSED_TAGS, SPACE_TAG, upos_of
from ..italian.words import Word
from .columns import WORD_ATTRS, feats_of, read_attrs

# A UPOS and a tag, either of which may be '' if the training data lacks it.
Label = tuple[str, str]


class LabelSet:
    """The columns are the labels, then the feature bundles, then two for sentences."""

    def __init__(
        self,
        labels: Sequence[Sequence[str]] = (),
        bundles: Sequence[str] = ("",),
        label_bundles: Sequence[Sequence[int]] = (),
        attrs: Sequence[str] = (),
        shortlists: Iterable[tuple[str, list[int]]] | Mapping[str, list[int]] = (),
    ) -> None:
        self.labels: list[Label] = [(upos, tag) for upos, tag in labels]
        self.bundles = list(bundles)
        # For each label, the columns of the bundles that it was seen with.
        self.label_bundles = [list(columns) for columns in label_bundles]
        # The attributes that the training data had.
        self.attrs = list(attrs)
        # For each common spelling, the only labels that it can take.
        self.shortlists = dict(shortlists)
        self.first_bundle = len(self.labels)
        self.width = len(self.labels) + len(self.bundles) + 2
        self.sentence_columns = [self.width - 2, self.width - 1]
        self.bundle_columns = {
            bundle: self.first_bundle + index for index, bundle in enumerate(self.bundles)
        }

    @classmethod
    def of_corpus(cls, docs: Sequence[Doc]) -> "LabelSet":
        """Collect the labels and bundles of gold documents."""
        if not docs:
            return cls()
        strings = docs[0].vocab.strings
        values = read_attrs(docs, [POS, TAG, MORPH, SENT_START])
        seen: dict[Label, set[str]] = {}
        for pos, tag, morph in set(zip(*values.T[:3].tolist(), strict=True)):
            bundles = seen.setdefault(gold_label(strings, pos, tag), set())
            if morph and strings[tag] not in FUSED_TAGS:
                bundles.add(feats_of(strings[morph]))
        whole = [label for label in seen if all(label)]
        labels = sorted(
            label for label in seen if any(label) and (all(label) or not matching(whole, label))
        )
        names = sorted({""}.union(*seen.values()))
        known = {
            "pos": any(upos for upos, _ in labels),
            "tag": any(tag for _, tag in labels),
            "morph": len(names) > 1,
            "lemma": True,
            "sents": bool((values[:, 3].view(np.int64) == -1).any()),
        }
        return cls(
            labels,
            names,
            [
                [len(labels) + names.index(name) for name in sorted(seen[label] or {""})]
                for label in labels
            ],
            [attr for attr, is_known in known.items() if is_known],
        )

    def saved(self) -> dict[str, Any]:
        names = ("labels", "bundles", "label_bundles", "attrs", "shortlists")
        return {name: getattr(self, name) for name in names}

    def candidates(self, kind: int, kept: Label = ("", "")) -> list[int]:
        """List the labels open to a token of this kind that keeps this POS or tag.

        What is kept outweighs the spelling, and a kept POS outweighs a kept tag.
        """
        upos, tag = kept
        for wanted in (kept, (upos, ""), ("", tag), ("", "")):
            if any(wanted) or wanted == kept:
                if found := matching(self.labels, wanted):
                    return [i for i in found if allows(kind, *self.labels[i])] or found
        return self.candidates(kind)


def matching(labels: Iterable[Label], wanted: Label) -> list[int]:
    """List the labels that have the parts of `wanted` that are not blank."""
    upos, tag = wanted
    return [
        index
        for index, label in enumerate(labels)
        if upos in ("", label[0]) and tag in ("", label[1])
    ]


def gold_label(strings: StringStore, pos: int, tag: int) -> Label:
    """Name an annotated token's label. White space has none."""
    upos, name = strings[pos], strings[tag]
    if upos == "SPACE" or name == SPACE_TAG:
        return "", ""
    # `spacy convert` takes a fused token's POS from any of its words.
    if upos and name in FUSED_TAGS:
        upos = upos_of(name)

    return upos, name


def count_words(docs: Sequence[Doc]) -> Counter[Word]:
    """Count the tokens of gold documents that have a label."""
    counts: Counter[Word] = Counter()
    if docs:
        strings = docs[0].vocab.strings
        values = read_attrs(docs, WORD_ATTRS)
        rows = Counter(zip(*values.T.tolist(), strict=True))
        for (orth, lemma, pos, tag, morph), count in rows.items():
            label = gold_label(strings, pos, tag)
            if any(label):
                word = Word(strings[orth], strings[lemma], *label, feats_of(strings[morph]))
                counts[word] += count
    return counts
