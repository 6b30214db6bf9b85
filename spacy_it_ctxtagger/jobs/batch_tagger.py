"""Run a pipeline over input texts: on arrays alone, if all its parts can do that."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from spacy.attrs import SENT_START
from spacy.language import Language

from ..engine.columns import TokenColumns
from ..engine.tokenize import Splitter
from ..formats.broken_words import Removals, may_have_breaks, mend, restore_offsets
from ..formats.texts import InputText, given_starts
from ..pipeline.base import WindowPipe
from ..pipeline.tokenizer import ItalianTokenizer
from .given_tokens import GivenTokens

CHARACTERS_PER_BATCH = 60_000
_SURROGATE = re.compile("[\ud800-\udfff]")


class BatchTagger:
    """Takes the batches that `batched` makes. It serves one thread."""

    def __init__(self, nlp: Language) -> None:
        self.nlp = nlp
        pattern = nlp.tokenizer.pattern if type(nlp.tokenizer) is ItalianTokenizer else None
        if pattern is not None:
            self._splitter = Splitter(nlp.vocab, pattern)
        self._given_tokens = GivenTokens(nlp.vocab)
        self.uses_arrays = pattern is not None and all(
            isinstance(pipe, WindowPipe) and not pipe.needs_docs for _, pipe in nlp.pipeline
        )

    def __call__(self, input_texts: Sequence[InputText], attrs: Sequence[int]) -> TokenColumns:
        """Tag a batch. `attrs` are those that will be read from the result.

        A broken word has its mended form, and the offsets of all that was typed.
        """
        mended, removals = _mended(input_texts)
        tokens = self._tag(mended, attrs)
        if removals:
            restore_offsets(tokens, mended, removals)
        return tokens

    def _tag(self, input_texts: Sequence[InputText], attrs: Sequence[int]) -> TokenColumns:
        texts = [input_text.text for input_text in input_texts]
        # The pipeline itself refuses a text that is too long.
        if not self.uses_arrays or max(map(len, texts)) > self.nlp.max_length:
            docs = self.nlp.pipe(input_text.to_doc(self.nlp) for input_text in input_texts)
            return TokenColumns.of_docs(list(docs), attrs)
        if input_texts[0].tokens is None:
            tokens = self._splitter(texts)
        else:
            tokens = self._given_tokens([input_text.tokens for input_text in input_texts])
        tokens[SENT_START] = given_starts(input_texts, tokens.bounds)
        for _, pipe in self.nlp.pipeline:
            cast(WindowPipe, pipe).annotate(tokens)
        return tokens


def _mended(input_texts: Sequence[InputText]) -> tuple[list[InputText], dict[int, Removals]]:
    """Join broken words, and put U+FFFD for half a surrogate pair, which spaCy refuses."""
    mended, removals = list(input_texts), {}
    joined = "".join([input_text.text for input_text in input_texts])
    try:
        joined.encode("utf-16-le")
    except UnicodeError:
        mended = [replace(one, text=_SURROGATE.sub("\ufffd", one.text)) for one in mended]
    if input_texts[0].tokens is None and may_have_breaks(joined):
        for place, one in enumerate(mended):
            if may_have_breaks(one.text) and (found := mend(one.text))[1]:
                mended[place] = InputText(found[0], is_sentence=one.is_sentence)
                removals[place] = found[1]
    return mended, removals
