"""What writers share. Each distinct token is rendered once."""

from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from typing import IO, Any, NamedTuple

import numpy as np
from spacy.attrs import ENT_IOB, ENT_TYPE, LENGTH, POS, SENT_START, SPACY, TAG
from spacy.language import Language

from ...compiled.arrays import Flags, Hashes, Ints
from ...compiled.memo import Memo
from ...engine.columns import WORD_ATTRS, TokenColumns
from ...errors import InputError
from ...italian.words import Word
from ...pipeline.tagger import find_tagger
from ..broken_words import MENDED_LENGTH, restore_forms
from ..texts import InputText
from ..word_filter import WordFilter
from .pieces import Numbers, Pieces
from .sinks import Sink

# A column of a batch: the probability of each token's tag, in thousandths.
_CONFIDENCE = -2
# Odd factors that mix a token's attributes into one key.
_FACTORS = np.random.default_rng(0).integers(0, 2**64, 8, np.uint64) | np.uint64(1)
_IOB = ("O", "I-", "O", "B-")


class WriteOptions(NamedTuple):
    """What a user can tell a writer."""

    # The format's name, for a writer that has several.
    name: str = ""
    to_terminal: bool = False
    entities: bool = False
    confidence: bool = False
    # A vertical file's columns, or what a frequency list counts.
    columns: Sequence[str] = ()
    splits_words: bool = False
    word_filter: WordFilter = WordFilter()
    group_by: str | None = None


class Writer:
    """Turns a tagged batch into a result for its sink. It lives no longer than its pipeline."""

    # Otherwise a long record comes in parts.
    needs_whole_records = False
    writes_markup = False
    # The bytes of what it has rendered and kept.
    size = 0

    def __init__(self, nlp: Language, options: WriteOptions) -> None:
        self.nlp, self.options = nlp, options
        # All that `write` reads.
        self.attrs: list[int] = [*WORD_ATTRS]

    def write(self, input_texts: Sequence[InputText], tokens: TokenColumns) -> Any:
        raise NotImplementedError

    def gather(self, input_texts: Sequence[InputText], parts: Iterable[Any]) -> Any:
        """Make a batch's result of the byte strings of its texts."""
        return b"".join(parts)

    def sink(self, stream: IO[bytes]) -> Sink:
        """Make a sink, which must not keep the writer alive."""
        return Sink(stream, self.options.to_terminal)


def token_keys(tokens: TokenColumns, attrs: Sequence[int] = WORD_ATTRS) -> Hashes:
    """Give one key to the tokens that have the same attributes."""
    keys = np.zeros(tokens.bounds[-1], np.uint64)
    for attr, factor in zip(attrs, _FACTORS, strict=False):
        keys += tokens[attr] * factor
    return keys


class Words(NamedTuple):
    """The tokens of a batch, white space left out."""

    texts: Sequence[InputText]
    tokens: TokenColumns
    # For each word: its place among the tokens, its first piece, and how many it has.
    positions: Numbers
    pieces: Numbers
    piece_counts: Numbers
    has_space: Flags
    # Where each sentence's words start, then where the last one's end.
    cuts: Numbers
    # The same for each text.
    bounds: Numbers


class TokenWriter(Writer):
    """Writes sentences of tokens, from pieces that compiled code joins."""

    # Otherwise a broken word is shown mended.
    shows_typed_forms = False

    def __init__(self, nlp: Language, options: WriteOptions) -> None:
        super().__init__(nlp, options)
        self.attrs += [ENT_IOB, ENT_TYPE] * options.entities
        self._rendered_attrs = self.attrs + [_CONFIDENCE] * options.confidence
        self.attrs += SPACY, SENT_START
        self._tagger = find_tagger(nlp) if options.confidence else None
        if options.confidence and not self._tagger:
            raise InputError("--confidence needs a pipeline that has a ctx_tagger")
        self.pieces = Pieces()
        # For each distinct token. White space has no pieces.
        self._memo = Memo(firsts=np.int64, counts=np.int64)

    def token(self, word: Word, entity: str, confidence: str) -> Sequence[str]:
        """Render a token's pieces. Its BIO label and its tag's probability are '' if off."""
        raise NotImplementedError

    def sentences(self, words: Words) -> list[Any]:
        """Render each sentence."""
        return self.pieces.join(words.pieces, words.cuts)

    def text(self, input_text: InputText, sentences: list[Any]) -> list[Any]:
        """List the byte strings that make up a text."""
        raise NotImplementedError

    def write(self, input_texts: Sequence[InputText], tokens: TokenColumns) -> Any:
        words = self.words(input_texts, tokens)
        sentences = self.sentences(words) if len(words.positions) else []
        firsts = words.cuts.searchsorted(words.bounds).tolist()
        by_text = [sentences[first:end] for first, end in pairwise(firsts)]
        return self.gather(
            input_texts, chain.from_iterable(map(self.text, input_texts, by_text))
        )

    def words(self, input_texts: Sequence[InputText], tokens: TokenColumns) -> Words:
        self.add_confidence(tokens)
        if self.shows_typed_forms and MENDED_LENGTH in tokens:
            restore_forms(tokens, input_texts, tokens[LENGTH])
        keys, bounds = token_keys(tokens, self._rendered_attrs), np.array(tokens.bounds)
        numbers = self._memo.number(keys, lambda new: self._render(tokens, new))
        counts = self._memo["counts"].take(numbers)
        has_space = np.append(counts[1:] == 0, True) | (tokens[SPACY] == 1)
        has_space[bounds[bounds > 0] - 1] = True
        is_start = np.append(tokens[SENT_START] == 1, True)
        is_start[bounds] = True

        positions = np.flatnonzero(counts)
        cuts = np.unique(positions.searchsorted(np.flatnonzero(is_start)))
        by_word = self._memo["firsts"].take(numbers[positions]), counts[positions]
        bounds = positions.searchsorted(bounds)
        return Words(
            input_texts, tokens, positions, *by_word, has_space[positions], cuts, bounds
        )

    def add_confidence(self, tokens: TokenColumns) -> None:
        if self._tagger and tokens.bounds[-1]:
            # A model that was trained without tags has UPOS values as its labels.
            tags = np.where(tokens[TAG], tokens[TAG], tokens[POS])
            labels = np.array(
                [tokens.vocab.strings[name] for name in self._tagger.labels], np.uint64
            )
            order = labels.argsort()
            columns = order.take(labels[order].searchsorted(tags), mode="clip")
            chosen = self._tagger.token_probabilities(tokens)[np.arange(len(tags)), columns]
            chosen = np.nan_to_num(chosen) * (labels[columns] == tags)
            tokens[_CONFIDENCE] = np.rint(1000 * chosen).astype(np.uint64)

    def annotations(
        self, tokens: TokenColumns, places: Any = slice(None)
    ) -> list[tuple[Word, str, str]]:
        """Give what `token` takes, for the tokens at some places."""
        words = tokens.words(places)
        entities = confidences = [""] * len(words)
        if self.options.entities:
            types = tokens.texts(tokens[ENT_TYPE][places])
            entities = [
                _IOB[code] + types[i] for i, code in enumerate(tokens[ENT_IOB][places].tolist())
            ]
        if self._tagger and words:
            confidences = [f"{n / 1000:.3f}" for n in tokens[_CONFIDENCE][places].tolist()]
        return list(zip(words, entities, confidences, strict=True))

    def _render(self, tokens: TokenColumns, places: Ints) -> dict[str, Numbers]:
        new = self.annotations(tokens, places)
        rendered = [() if one[0].form.isspace() else self.token(*one) for one in new]
        counts = np.fromiter(map(len, rendered), np.int64)
        start = self.pieces.add(list(chain.from_iterable(rendered))).start
        self.size = self.pieces.size
        return {"firsts": start + counts.cumsum() - counts, "counts": counts}


def one_line(text: str) -> str:
    """Make text safe for a column: each run of white space becomes one space."""
    return " ".join(text.split())
