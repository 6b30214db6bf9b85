"""Run a pipeline over units of input: on arrays alone, if all its parts can do that."""

from collections.abc import Sequence
from typing import cast

from spacy.attrs import SENT_START
from spacy.language import Language

from .formats.inputs import Unit, given_starts
from .models.tokens import Tokens
from .pipeline.base import WindowPipe
from .pipeline.splitter import Splitter
from .pipeline.tokenizer import ItalianTokenizer

CHARACTERS_PER_BATCH = 60_000


class UnitTagger:
    """Takes the batches that `batched` makes. It serves one thread."""

    def __init__(self, nlp: Language) -> None:
        self.nlp = nlp
        self._splitters = {
            False: Splitter(nlp.vocab, is_tokenised=False),
            True: Splitter(nlp.vocab, is_tokenised=True),
        }
        is_ours = type(nlp.tokenizer) is ItalianTokenizer and nlp.tokenizer.is_unchanged
        self.uses_arrays = is_ours and all(
            isinstance(pipe, WindowPipe) and not pipe.needs_docs for _, pipe in nlp.pipeline
        )

    def __call__(self, units: Sequence[Unit], attrs: Sequence[int]) -> Tokens:
        """Tag a batch. `attrs` are those that will be read from the result."""
        # The pipeline itself refuses a text that is too long.
        is_long = any(len(unit.text) > self.nlp.max_length for unit in units)
        if is_long or units[0].sentence or not self.uses_arrays:
            docs = list(self.nlp.pipe(unit.to_doc(self.nlp) for unit in units))
            return Tokens.of_docs(docs, attrs)
        tokens = self._splitters[units[0].is_tokenised]([unit.text for unit in units])
        tokens[SENT_START] = given_starts(units, tokens.bounds)
        for _, pipe in self.nlp.pipeline:
            cast(WindowPipe, pipe).annotate(tokens)
        return tokens
