"""Read CoNLL-U as sentences of surface tokens, naming the line of any fault."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from conllu.exceptions import ParseException
from conllu.parser import DEFAULT_FIELDS, parse_dict_value, parse_id_value
from spacy.parts_of_speech import IDS as UPOS_IDS

from ..files.reading import TextFile
from ..italian.spelling import compose
from ..italian.words import Word, fuse

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
# A treebank repeats few values, so each is checked or parsed once.
_remembered = lru_cache(maxsize=50_000)
_are_feats = _remembered(re.compile(r"_|[^|=\s]+=[^|=\s]+(\|[^|=\s]+=[^|=\s]+)*").fullmatch)
_id_of, _misc_of = _remembered(parse_id_value), _remembered(parse_dict_value)


class SurfaceToken(NamedTuple):
    """A token as written, and the rows of its one or more syntactic words."""

    form: str
    space_after: bool
    rows: list[list[str]]

    @property
    def words(self) -> list[Word]:
        return [_word_of(*row[FORM : FEATS + 1]) for row in self.rows]

    @property
    def fused(self) -> Word:
        return _fuse(self.form, *self.words)


@dataclass
class Sentence:
    """A sentence's comment lines, all its rows, and its surface tokens."""

    comments: list[str]
    rows: list[list[str]]
    tokens: list[SurfaceToken]

    @property
    def text(self) -> str:
        return "".join(token.form + " " * token.space_after for token in self.tokens).rstrip()


def read_sentences(file: TextFile, *, keep_last_comments: bool = False) -> Iterator[Sentence]:
    """Yield the sentences of a CoNLL-U file and, if asked, one for comments after the last."""
    comments: list[str] = []
    rows: list[tuple[int, str]] = []
    for line_number, line in file.lines(clean=False):
        line = (line if line.isascii() else compose(line.removeprefix("\ufeff"))).strip()
        if "\0" in line:
            raise file.error(line_number, "CoNLL-U cannot have a NUL character")
        if line.startswith("#"):
            if rows:
                raise file.error(line_number, "a blank line must end the sentence above")
            comments.append(line)
        elif line:
            rows.append((line_number, line))
            if len(rows) == 1:
                # Refuses a file of another format before reading on.
                _split_row(file, line_number, line)
        elif rows:
            yield _parse_sentence(file, comments, rows)
            comments, rows = [], []
    if rows:
        yield _parse_sentence(file, comments, rows)
    elif comments and keep_last_comments:
        yield Sentence(comments, [], [])


def _parse_sentence(
    file: TextFile, comments: list[str], lines: list[tuple[int, str]]
) -> Sentence:
    sentence = Sentence(comments, [], [])
    next_word, fused_until = 1, 0
    for line_number, line in lines:
        row = _split_row(file, line_number, line)
        sentence.rows.append(row)
        try:
            word_id = _id_of(row[ID])
        except ParseException:
            raise file.error(line_number, f"{row[ID]!r} is not a word ID") from None
        first, mark, last = word_id if isinstance(word_id, tuple) else (word_id, "", 0)
        if mark == ".":
            continue
        if first != next_word or (mark and next_word <= fused_until):
            raise file.error(line_number, f"expected word {next_word}, not {row[ID]}")
        if next_word > fused_until:
            misc = _misc_of(row[MISC]) or {}
            space_after = misc.get("SpaceAfter") != "No"
            sentence.tokens.append(SurfaceToken(row[FORM], space_after, []))
        if mark:
            fused_until = last
        else:
            sentence.tokens[-1].rows.append(row)
            next_word += 1
    if next_word <= max(fused_until, 1):
        raise file.error(lines[-1][0], f"the sentence ends without word {next_word}")
    return sentence


def _split_row(file: TextFile, line_number: int, line: str) -> list[str]:
    row = list(map(str.strip, line.split("\t")))
    if len(row) != len(DEFAULT_FIELDS):
        raise file.error(line_number, f"CoNLL-U needs 10 tab-separated columns, not {len(row)}")
    if not row[FORM]:
        raise file.error(line_number, "the FORM column is empty")
    if "" in row:
        row = [cell or "_" for cell in row]
    if row[UPOS] != "_" and row[UPOS] not in UPOS_IDS:
        raise file.error(line_number, f"{row[UPOS]!r} is not a UPOS value")
    if not _are_feats(row[FEATS]):
        raise file.error(line_number, f"{row[FEATS]!r} is not a list of features")
    return row


@_remembered
def _fuse(form: str, *words: Word) -> Word:
    return fuse(form, words)


@_remembered
def _word_of(form: str, *cells: str) -> Word:
    lemma, upos, xpos, feats = ("" if cell == "_" else cell for cell in cells)
    if form == cells[0]:
        lemma = form
    # ExtPos describes a whole expression's syntax, not the word.
    feats = "|".join(pair for pair in feats.split("|") if not pair.startswith("ExtPos="))
    return Word(form, lemma, upos, xpos, feats)
