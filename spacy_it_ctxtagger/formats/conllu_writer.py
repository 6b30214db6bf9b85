"""Write CoNLL-U."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from spacy.tokens import Doc

from ..italian.fused import split_token
from ..italian.spelling import compose
from ..italian.words import Word
from .inputs import Unit
from .treebank import FEATS, FORM, LEMMA, MISC, Sentence
from .writer import Run, Writer, one_line, other_fields


class _Token(NamedTuple):
    # Both indexed by whether a space follows.
    text: tuple[str, str]
    line: tuple[str, str]
    # The lines of a fused token's words. Lines lack their ID.
    words: Sequence[str]
    whole: str
    entity: str


def _ids(count: int) -> list[str]:
    return list(map(str, range(count)))


# Looking a number up is faster than formatting it. A token has up to three words.
_IDS = _ids(1000)


def without_lost_characters(text: str) -> str:
    """Write U+FFFD, which marks a character lost earlier, as `?`: UD forbids it."""
    return text.replace("\ufffd", "?")


def _annotation(word: Word) -> str:
    """Give the columns from FORM to FEATS."""
    feats = word.feats
    if "|NumT" in feats or feats.startswith("NumT"):
        # UD sorts without regard to case, so `Number` comes before `NumType`.
        feats = "|".join(sorted(feats.split("|"), key=str.lower))
    cells = (word.form, word.lemma, word.upos, word.xpos, feats)
    line = "\t".join([one_line(cell) or "_" for cell in cells])
    return without_lost_characters(compose(line))


def _misc(*items: str) -> str:
    return "|".join(filter(None, items)) or "_"


class ConlluWriter(Writer):
    def token(self, word: Word, entity: str) -> _Token:
        form = without_lost_characters(one_line(word.form))
        whole, words = _annotation(word), split_token(word)
        entity = entity and f"NER={entity}"
        head = f"\t{whole}\t_\t_\t_\t" if len(words) == 1 else f"\t{form}" + "\t_" * 7 + "\t"
        lines = f"{head}{_misc(entity, 'SpaceAfter=No')}\n", f"{head}{entity or '_'}\n"
        parts = [f"\t{_annotation(part)}\t_\t_\t_\t_\n" for part in words] if words[1:] else ()
        return _Token((form, form + " "), lines, parts, whole, entity)

    def unit(self, unit: Unit, doc: Doc, sentences: list[Run]) -> str:
        if unit.sentence:
            return self._retagged(unit.sentence, [t for run in sentences for t in run.tokens])
        parts = [_headings(unit)] if sentences else []
        for number, (tokens, spaces, _) in enumerate(sentences, 1):
            text = [token[0][space] for token, space in zip(tokens, spaces, strict=True)]
            lines: list[str] = []
            word_id = 1
            ids = _IDS if 3 * len(tokens) < len(_IDS) else _ids(3 * len(tokens) + 1)
            for token, space in zip(tokens, spaces, strict=True):
                if words := token[2]:
                    lines += ids[word_id], "-", ids[word_id + len(words) - 1], token[1][space]
                    for word in words:
                        lines += ids[word_id], word
                        word_id += 1
                else:
                    lines += ids[word_id], token[1][space]
                    word_id += 1
            parts.append(
                f"# sent_id = {unit.number}-{number}\n"
                f"# text = {''.join(text).rstrip()}\n{''.join(lines)}\n"
            )
        return "".join(parts)

    def _retagged(self, sentence: Sentence, tokens: list[_Token]) -> str:
        """Replace a treebank sentence's tags, lemmas and features, and nothing else."""
        for old, new in zip(sentence.tokens, tokens, strict=True):
            annotations = [new.whole] if len(old.rows) == 1 else [w[1:] for w in new.words]
            if len(annotations) != len(old.rows):
                annotations = self._tag_as_words(old.rows)
            for row, annotation in zip(old.rows, annotations, strict=True):
                row[LEMMA : FEATS + 1] = annotation.split("\t")[1:5]
                if new.entity:
                    kept = [i for i in row[MISC].split("|") if not i.startswith(("NER=", "_"))]
                    row[MISC] = _misc(*kept, new.entity)
        return "\n".join([*sentence.comments, *map("\t".join, sentence.rows), "\n"])

    def _tag_as_words(self, rows: list[list[str]]) -> list[str]:
        """Tag one by one the words of a token that the file splits and we do not."""
        doc = self.nlp(Doc(self.nlp.vocab, words=[row[FORM] for row in rows]))
        return [_annotation(Word(t.text, t.lemma_, t.pos_, t.tag_, str(t.morph))) for t in doc]


def _headings(unit: Unit) -> str:
    lines = []
    if unit.starts_document:
        lines.append(f"# newdoc id = {one_line(unit.source)}" if unit.source else "# newdoc")
    if unit.record and (fields := other_fields(unit)):
        lines.append(f"# meta = {json.dumps(fields)}")
    if unit.starts_paragraph:
        lines.append("# newpar")
    return "".join(f"{line}\n" for line in lines)
