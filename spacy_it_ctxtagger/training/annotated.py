"""A plain form of annotated text that is easy to rewrite, and its `Doc`."""

from collections.abc import Iterable, Sequence
from itertools import cycle, islice
from pathlib import Path
from typing import Any, NamedTuple

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..engine.columns import feats_of
from ..files.writing import write_bytes
from ..pipeline.gold import ALTERNATIVES

# Lone sentences teach the edges of a text; long runs teach sentence boundaries.
SENTENCES_PER_DOC = (1, 10, 1, 5, 2, 10, 1, 10)


class Annotated(NamedTuple):
    """A surface token. Unknown values are '', or None where '' is a value."""

    form: str
    lemma: str = ""
    upos: str = ""
    xpos: str = ""
    feats: str | None = None
    space_after: bool = True
    starts_sentence: bool | None = None
    entity: str = ""
    # None for gold. Otherwise the other labels that were weighed: (UPOS, tag, probability).
    alternatives: tuple[tuple[str, str, float], ...] | None = None


def make_doc(vocab: Vocab, tokens: Sequence[Annotated]) -> Doc:
    """Build a document in which unknown values stay unset."""
    entities: list[Any] = [token.entity or None for token in tokens]
    doc = Doc(
        vocab,
        words=[token.form for token in tokens],
        spaces=[token.space_after for token in tokens],
        lemmas=[token.lemma for token in tokens],
        pos=[token.upos for token in tokens],
        tags=[token.xpos for token in tokens],
        sent_starts=[token.starts_sentence for token in tokens],
        ents=entities if any(entities) else None,
    )
    for token, source in zip(doc, tokens, strict=True):
        if source.feats is not None:
            token.set_morph(source.feats)
    if any(token.alternatives is not None for token in tokens):
        doc.user_data[ALTERNATIVES] = [
            (i, *row) for i, token in enumerate(tokens) for row in token.alternatives or ()
        ]
    return doc


def tokens_of(doc: Doc) -> list[Annotated]:
    """Undo `make_doc`."""
    strings = doc.vocab.strings
    doubts: dict[int, Any] = {}
    for index, *row in doc.user_data.get(ALTERNATIVES, ()):
        doubts[index] = (*doubts.get(index, ()), tuple(row))
    return [
        Annotated(
            token.text,
            token.lemma_,
            token.pos_,
            token.tag_,
            feats_of(strings[token.morph.key]) if token.has_morph() else None,
            bool(token.whitespace_),
            token.is_sent_start,
            f"{token.ent_iob_}-{token.ent_type_}".rstrip("-"),
            doubts.get(token.i, () if ALTERNATIVES in doc.user_data else None),
        )
        for token in doc
    ]


def begin_entities(sentence: list[Annotated]) -> list[Annotated]:
    """Turn each `I-` that continues nothing into a `B-`, which also reads IOB1."""
    labels = ["", *(token.entity for token in sentence)]
    return [
        token._replace(entity="B" + token.entity[1:])
        if token.entity.startswith("I-") and before[1:] != token.entity[1:]
        else token
        for before, token in zip(labels, sentence, strict=False)
    ]


def join_sentences(sentences: Iterable[list[Annotated]]) -> Iterable[list[Annotated]]:
    """Run consecutive sentences together into documents of varied length."""
    remaining = iter(sentences)
    for size in cycle(SENTENCES_PER_DOC):
        group = list(islice(remaining, size))
        if not group:
            return
        yield [
            token for *body, last in group for token in (*body, last._replace(space_after=True))
        ]


def write_corpus(path: Path, documents: Iterable[list[Annotated]]) -> int:
    """Save documents as a DocBin, whole or not at all, and count them."""
    vocab = Vocab()
    docs = DocBin(store_user_data=True, docs=(make_doc(vocab, doc) for doc in documents))
    write_bytes(path, docs.to_bytes())
    return len(docs)


def read_corpus(path: Path) -> list[Doc]:
    """Read a DocBin, or all those in a folder."""
    files = sorted(path.rglob("*.spacy")) if path.is_dir() else [path]
    vocab = Vocab()
    return [doc for file in files for doc in DocBin().from_disk(file).get_docs(vocab)]
