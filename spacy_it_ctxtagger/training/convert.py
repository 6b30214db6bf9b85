"""Read CoNLL-U and BIO files as training tokens, with fused tokens whole."""

import re
from collections.abc import Iterator

from ..files.reading import TextFile
from ..formats.treebank import read_sentences
from .annotated import Annotated, begin_entities
from .harmonise import harmonise


def read_treebank(
    file: TextFile,
    *,
    isdt: bool = False,
    tags_only: bool = False,
    verb_features: bool = False,
    posts: bool = False,
) -> Iterator[list[Annotated]]:
    """Yield a treebank's sentences.

    `isdt` harmonises the tags with ISDT's. `tags_only` drops lemmas and features, and
    `verb_features` drops all features but verbs', for treebanks with other conventions.
    `posts` says that each unit is a post, which may hold several sentences.
    """
    for sentence in read_sentences(file):
        words = [token.fused for token in sentence.tokens]
        # `_` is a value only in a sentence where the column is filled in at all.
        has_feats = not tags_only and any(word.feats for word in words)
        tokens = [
            Annotated(
                word.form,
                "" if tags_only else word.lemma,
                word.upos,
                word.xpos,
                word.feats if has_feats else None,
                token.space_after,
                None if posts else index == 0,
            )
            for index, (token, word) in enumerate(zip(sentence.tokens, words, strict=True))
        ]
        tokens = harmonise(tokens) if isdt else tokens
        yield [
            token._replace(feats=None)
            if verb_features and "VerbForm" not in (token.feats or "")
            else token
            for token in tokens
        ]


def read_bio(file: TextFile) -> Iterator[list[Annotated]]:
    """Yield the sentences of a column file: the token first, its entity label last."""
    sentence: list[Annotated] = []
    for line_number, line in file.lines():
        line = line.strip()
        cells = [cell.strip() for cell in line.split("\t" if "\t" in line else None)]
        if not cells or cells[0] == "-DOCSTART-":
            if sentence:
                yield begin_entities(sentence)
            sentence = []
            continue
        if len(cells) not in (2, 4):
            raise file.error(line_number, f"expected 2 or 4 columns, not {len(cells)}")
        label = cells[-1]
        if not re.fullmatch(r"O|[BI]-\S+", label):
            raise file.error(line_number, f"{label!r} is not O, B-TYPE or I-TYPE")
        sentence.append(Annotated(cells[0], starts_sentence=not sentence, entity=label))
    if sentence:
        yield begin_entities(sentence)
