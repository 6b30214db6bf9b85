"""Write CoNLL-U."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ...compiled.arrays import Flags
from ...compiled.jit import jit
from ...engine.columns import WORD_ATTRS, TokenColumns
from ...italian.fused import split_token
from ...italian.spelling import compose
from ...italian.words import Word, parse_feats
from ..json_values import ascii_json
from ..texts import InputText
from ..treebank import DEPREL, FEATS, FORM, LEMMA, MISC, Sentence
from .base import TokenWriter, Words, WriteOptions, one_line
from .pieces import Numbers, utf8

# The pieces that every sentence uses, which are numbered first.
_SHARED = ("# text = ", " ", "\n", "-", "_\n", "SpaceAfter=No\n", "|SpaceAfter=No\n")
_TEXT_COMMENT, _SPACE, _NEWLINE, _DASH, _NO_MISC, _NO_SPACE, _ALSO_NO_SPACE = range(7)
# A token's pieces: its form, its line between the ID and `SpaceAfter`, and then, if it is
# fused, each word's line after the ID.
_FORM, _LINE, _WORD_LINES = range(3)
_BLANKS = "\t_" * 7
# U+FFFD marks a character lost earlier.
_FORBIDDEN = re.compile("[\0\ufffd]")
# Features that say how a word is used or mistyped, which a tagger cannot give back.
_KEPT_FEATURES = ("ExtPos=", "Typo=")


def without_lost_characters(text: str) -> str:
    """Write as `?` the characters that UD forbids."""
    return _FORBIDDEN.sub("?", text)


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
def _word_line(word: Word, misc: str) -> str:
    return f"\t{_cell(word.form)}\t{_annotation(word)}\t_\t_\t_\t{misc or '_'}\n"


def _misc(entity: str, confidence: str) -> list[str]:
    pairs = ("Confidence", confidence), ("NER", entity)
    return [f"{name}={value}" for name, value in pairs if value]


class ConlluWriter(TokenWriter):
    def __init__(self, nlp: Language, options: WriteOptions) -> None:
        super().__init__(nlp, options)
        self.pieces.add(_SHARED)

    def write(self, input_texts: Sequence[InputText], tokens: TokenColumns) -> bytes:
        if input_texts[0].sentence:
            return utf8(self._retagged(input_texts, tokens))
        return super().write(input_texts, tokens)

    def token(self, word: Word, entity: str, confidence: str) -> Sequence[str]:
        form, parts = _cell(word.form), split_token(word)
        misc = "|".join(_misc(entity, confidence)) if entity or confidence else ""
        if len(parts) == 1:
            return form, f"\t{form}\t{_annotation(word)}\t_\t_\t_\t{misc}"
        of_word = "".join(_misc("", confidence))
        return form, f"\t{form}{_BLANKS}\t{misc}", *(_word_line(one, of_word) for one in parts)

    def sentences(self, words: Words) -> list[Any]:
        has_misc = self.options.entities or self.options.confidence
        endings = (_ALSO_NO_SPACE, _NEWLINE) if has_misc else (_NO_SPACE, _NO_MISC)
        by_word = words.pieces, words.piece_counts, words.has_space
        return self.pieces.join(*_order_pieces(*by_word, words.cuts, endings))

    def text(self, input_text: InputText, sentences: list[Any]) -> list[Any]:
        parts: list[Any] = [utf8(_headings(input_text))] if sentences else []
        for number, sentence in enumerate(sentences, 1):
            parts += b"# sent_id = %d-%d\n" % (input_text.number, number), sentence
        return parts

    def _retagged(self, input_texts: Sequence[InputText], tokens: TokenColumns) -> str:
        """Replace treebank sentences' tags, lemmas and features, and nothing else."""
        self.add_confidence(tokens)
        tagged, lines = iter(self.annotations(tokens)), []
        sentences: list[Sentence] = [one.sentence for one in input_texts if one.sentence]
        for sentence in sentences:
            ours = islice(tagged, len(sentence.tokens))
            for old, (whole, entity, confidence) in zip(sentence.tokens, ours, strict=True):
                for row, word in zip(old.rows, self._split_like(old.rows, whole), strict=True):
                    _retag(row, word, _misc(entity, confidence) if entity or confidence else [])
            lines += [*sentence.comments, *map("\t".join, sentence.rows)]
            lines += [""] * bool(sentence.rows)
        return "\n".join(lines) + "\n"

    def _split_like(self, rows: list[list[str]], token: Word) -> list[Word]:
        """Give a word for each row. If we split the token otherwise, tag the file's words."""
        if len(rows) == 1:
            return [_first_word(token)]
        if len(words := split_token(token)) == len(rows):
            return words
        doc = self.nlp(Doc(self.nlp.vocab, words=[row[FORM] for row in rows]))
        return list(map(_first_word, TokenColumns.of_docs([doc], WORD_ATTRS).words()))


def _first_word(token: Word) -> Word:
    return split_token(token)[0] if "_" in token.xpos else token


def _retag(row: list[str], word: Word, misc: list[str]) -> None:
    # UD fixes the annotation of a wrongly split word's later parts.
    if row[DEPREL] != "goeswith":
        if any(name in row[FEATS] for name in _KEPT_FEATURES):
            kept = [pair for pair in row[FEATS].split("|") if pair.startswith(_KEPT_FEATURES)]
            feats = parse_feats("|".join([word.feats, *kept]))
            word = word._replace(feats="|".join(map("=".join, feats.items())))
        row[LEMMA : FEATS + 1] = _annotation(word).split("\t")
    if misc:
        names = tuple(item[: item.index("=") + 1] for item in misc)
        kept = [
            item for item in row[MISC].split("|") if item != "_" and not item.startswith(names)
        ]
        row[MISC] = "|".join([*kept, *misc])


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
        source = input_text.source
        lines = f"# newdoc id = {one_line(source)}\n" if source else "# newdoc\n"
        if input_text.fields and (fields := input_text.other_fields()):
            lines += f"# meta = {ascii_json(fields)}\n"
    is_record = input_text.fields is not None and input_text.markup is None
    return lines if is_record else lines + "# newpar\n" * input_text.starts_paragraph
