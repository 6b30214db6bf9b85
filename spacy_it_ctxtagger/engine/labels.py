"""What a tagger's output columns stand for, and the sets of them that a word may take."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.attrs import MORPH, POS, SENT_START, TAG
from spacy.strings import StringStore
from spacy.tokens import Doc

from ..compiled.arrays import Ints
from ..italian.kinds import allows
from ..italian.tagset import FUSED_TAGS, SPACE_TAG, upos_of
from .columns import feats_of, read_attrs

# A UPOS and a tag, either of which may be '' if the training data lacks it.
Label = tuple[str, str]


class OpenBundles(NamedTuple):
    """The bundles that fit each entry of a lexicon. Without any, all fit every word."""

    # Lists of columns; for each group of entries, a list's place under each label;
    # and each entry's group. Group 0 has each label's whole list.
    sets: Sequence[Sequence[int]] = ()
    groups: Any = None
    group_of_entry: Any = None

    def number_in(self, sets: "CandidateSets", label_bundles: list[list[int]]) -> Ints:
        """Add these to `sets`, and give each entry's number there."""
        numbers = np.array(list(map(sets.number, self.sets or label_bundles)), np.int32)
        if not self.sets:
            return sets.number_by_label(numbers[None])
        return sets.number_by_label(numbers.take(self.groups)).take(self.group_of_entry)


class LabelSet:
    """The columns are the labels, then the feature bundles, then two for sentences."""

    def __init__(
        self,
        labels: Sequence[Sequence[str]] = (),
        bundles: Sequence[str] = ("",),
        label_bundles: Sequence[Sequence[int]] = (),
        attrs: Sequence[str] = (),
        shortlists: Iterable[tuple[str, list[int]]] | Mapping[str, list[int]] = (),
        open_bundles: Sequence[Any] = (),
    ) -> None:
        self.labels: list[Label] = [(upos, tag) for upos, tag in labels]
        self.bundles = list(bundles)
        # For each label, the columns of the bundles that it was seen with.
        self.label_bundles = [list(columns) for columns in label_bundles]
        # The attributes that the training data had.
        self.attrs = list(attrs)
        # For each common spelling, the only labels that it can take.
        self.shortlists = dict(shortlists)
        self.open_bundles = OpenBundles(*open_bundles)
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

    @property
    def tags(self) -> tuple[str, ...]:
        """The distinct tags, then that of white space. A UPOS stands in for a missing tag."""
        tags = {tag or upos for upos, tag in self.labels}
        return (*sorted(tags), SPACE_TAG) if tags else ()

    def saved(self) -> dict[str, Any]:
        names = ("labels", "bundles", "label_bundles", "attrs", "shortlists", "open_bundles")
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


class CandidateSets:
    """Numbered sets of a model's output columns. A decision picks one column from a set.

    A negative number `n` stands for a set that depends on the word's previous decision:
    `following[~n, column]`, where `column` is what that decision picked.
    """

    def __init__(self, label_count: int = 0) -> None:
        self.columns: list[list[int]] = []
        self.following: Ints = np.zeros((0, label_count), np.int32)
        self._numbers: dict[tuple[int, ...], int] = {}

    def number(self, columns: Iterable[int]) -> int:
        """Give a set's number, adding the set if it is new."""
        key = tuple(columns)
        if key not in self._numbers:
            self._numbers[key] = len(self.columns)
            self.columns.append(list(key))
        return self._numbers[key]

    def number_by_label(self, sets: Ints) -> Ints:
        """Give a negative number for each row of set numbers, which has one for each label."""
        first = len(self.following)
        self.following = np.concatenate([self.following, sets])
        return ~np.arange(first, len(self.following), dtype=np.int32)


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
