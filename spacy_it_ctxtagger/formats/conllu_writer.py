"""Write CoNLL-U."""

import json
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np
from spacy.tokens import Doc

from ..compiled.arrays import Flags
from ..compiled.jit import jit
from ..engine.columns import WORD_ATTRS, TokenColumns
from ..italian.fused import split_token
from ..italian.spelling import compose
from ..italian.words import Word
from .inputs import InputText
from .pieces import Numbers, utf8
from .treebank import FEATS, FORM, LEMMA, MISC
from .writer import Words, Writer, one_line, other_fields

# The pieces that every sentence uses, which are numbered first.
_SHARED = ("# text = ", " ", "\n", "-", "_\n", "SpaceAfter=No\n", "|SpaceAfter=No\n")
_TEXT_COMMENT, _SPACE, _NEWLINE, _DASH, _NO_MISC, _NO_SPACE, _ALSO_NO_SPACE = range(7)
# A token's pieces: its form, its line between the ID and `SpaceAfter`, and then, if it is
# fused, each word's line after the ID.
_FORM, _LINE, _WORD_LINES = range(3)
_BLANKS = "\t_" * 7


def without_lost_characters(text: str) -> str:
    """Write U+FFFD, which marks a character lost earlier, as `?`: UD forbids it."""
    return text.replace("\ufffd", "?")


def _cell(text: str) -> str:
    if text.isascii() and text.isalpha():
        return text
    return without_lost_characters(compose(one_line(text))) or "_"


@lru_cache(maxsize=4096)
def _tags(upos: str, xpos: str, feats: str) -> str:
    # UD sorts without regard to case, so `Number` comes before `NumType`.
    feats = "|".join(sorted(feats.split("|"), key=str.lower))
    return "\t".join(map(_cell, (upos, xpos, feats)))


def _annotation(word: Word) -> str:
    """Give the columns from LEMMA to FEATS."""
    _, lemma, upos, xpos, feats = word
    return f"{_cell(lemma)}\t{_tags(upos, xpos, feats)}"


@lru_cache(maxsize=4096)
def _word_line(word: Word) -> str:
    return f"\t{_cell(word.form)}\t{_annotation(word)}\t_\t_\t_\t_\n"


class ConlluWriter(Writer):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.pieces.add(_SHARED)

    def write(self, input_texts: Sequence[InputText], tokens: TokenColumns) -> bytes:
        if input_texts[0].sentence:
            return utf8(self._retagged(input_texts, tokens))
        return super().write(input_texts, tokens)

    def token(self, word: Word, entity: str) -> Sequence[str]:
        form, parts, misc = _cell(word.form), split_token(word), entity and f"NER={entity}"
        if len(parts) == 1:
            return form, f"\t{form}\t{_annotation(word)}\t_\t_\t_\t{misc}"
        return form, f"\t{form}{_BLANKS}\t{misc}", *map(_word_line, parts)

    def sentences(self, words: Words) -> list[Any]:
        endings = (_ALSO_NO_SPACE, _NEWLINE) if self.entities else (_NO_SPACE, _NO_MISC)
        by_word = words.pieces, words.piece_counts, words.has_space
        return self.pieces.join(*_order_pieces(*by_word, words.cuts, endings))

    def input_text(self, input_text: InputText, sentences: list[Any]) -> list[Any]:
        parts: list[Any] = [utf8(_headings(input_text))] if sentences else []
        for number, sentence in enumerate(sentences, 1):
            parts += b"# sent_id = %d-%d\n" % (input_text.number, number), sentence
        return parts

    def _retagged(self, input_texts: Sequence[InputText], tokens: TokenColumns) -> str:
        """Replace treebank sentences' tags, lemmas and features, and nothing else."""
        tagged = zip(tokens.words(), self.entity_labels(tokens), strict=True)
        lines = []
        for sentence in (
            input_text.sentence for input_text in input_texts if input_text.sentence
        ):
            ours = islice(tagged, len(sentence.tokens))
            for old, (whole, entity) in zip(sentence.tokens, ours, strict=True):
                for row, word in zip(old.rows, self._split_like(old.rows, whole), strict=True):
                    row[LEMMA : FEATS + 1] = _annotation(word).split("\t")
                    if entity:
                        kept = (
                            i for i in row[MISC].split("|") if not i.startswith(("NER=", "_"))
                        )
                        row[MISC] = "|".join(filter(None, [*kept, f"NER={entity}"]))
            lines += [*sentence.comments, *map("\t".join, sentence.rows), ""]
        return "\n".join(lines) + "\n"

    def _split_like(self, rows: list[list[str]], token: Word) -> list[Word]:
        """Give a word for each row. If we split the token otherwise, tag the file's words."""
        words = [token] if len(rows) == 1 else split_token(token)
        if len(words) == len(rows):
            return words
        doc = self.nlp(Doc(self.nlp.vocab, words=[row[FORM] for row in rows]))
        return TokenColumns.of_docs([doc], WORD_ATTRS).words()


@jit
def _order_pieces(
    firsts: Numbers, counts: Numbers, has_space: Flags, cuts: Numbers, endings: tuple[int, int]
) -> tuple[Numbers, Numbers]:
    """List the pieces of each sentence from `# text` on, and where each sentence's end.

    `endings` finish a token's line, without a space after it and with one.
    """
    order = np.empty(3 * counts.sum() + 3 * len(cuts), np.int64)
    ends = np.zeros(len(cuts), np.int64)
    end = 0
    for sentence in range(1, len(cuts)):
        first, last = cuts[sentence - 1], cuts[sentence] - 1
        end = _put(order, end, (_TEXT_COMMENT,))
        for word in range(first, last):
            end = _put(order, end, (firsts[word] + _FORM, _SPACE)) - (not has_space[word])
        end = _put(order, end, (firsts[last] + _FORM, _NEWLINE))
        word_id = 1
        for word in range(first, last + 1):
            parts = counts[word] - _WORD_LINES
            end = _put(order, end, (~word_id,))
            if parts:
                end = _put(order, end, (_DASH, ~(word_id + parts - 1)))
            end = _put(order, end, (firsts[word] + _LINE, endings[int(has_space[word])]))
            for part in range(parts):
                end = _put(order, end, (~(word_id + part), firsts[word] + _WORD_LINES + part))
            word_id += max(parts, 1)
        ends[sentence] = end = _put(order, end, (_NEWLINE,))
    return order[:end], ends


@jit
def _put(order: Numbers, end: int, pieces: tuple[int, ...]) -> int:
    for piece in pieces:
        order[end] = piece
        end += 1
    return end


def _headings(input_text: InputText) -> str:
    lines = ""
    if input_text.starts_document:
        lines += (
            f"# newdoc id = {one_line(input_text.source)}\n"
            if input_text.source
            else "# newdoc\n"
        )
    if input_text.record and (fields := other_fields(input_text)):
        lines += f"# meta = {json.dumps(fields)}\n"
    return lines + "# newpar\n" * input_text.starts_paragraph
