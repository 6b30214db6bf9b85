"""Run a pipeline over input texts: on arrays alone, if all its parts can do that."""

from collections.abc import Sequence
from typing import cast

from spacy.attrs import SENT_START
from spacy.language import Language

from ..engine.columns import TokenColumns
from ..engine.tokenize import Splitter
from ..formats.inputs import InputText, given_starts
from ..pipeline.base import WindowPipe
from ..pipeline.tokenizer import ItalianTokenizer

CHARACTERS_PER_BATCH = 60_000


class BatchTagger:
    """Takes the batches that `batched` makes. It serves one thread."""

    def __init__(self, nlp: Language) -> None:
        self.nlp = nlp
        pattern = nlp.tokenizer.pattern if type(nlp.tokenizer) is ItalianTokenizer else None
        # By whether the text is tokenised already.
        self._splitters = {False: Splitter(nlp.vocab, pattern), True: Splitter(nlp.vocab, None)}
        self.uses_arrays = pattern is not None and all(
            isinstance(pipe, WindowPipe) and not pipe.needs_docs for _, pipe in nlp.pipeline
        )

    def __call__(self, input_texts: Sequence[InputText], attrs: Sequence[int]) -> TokenColumns:
        """Tag a batch. `attrs` are those that will be read from the result."""
        # The pipeline itself refuses a text that is too long.
        is_long = any(len(input_text.text) > self.nlp.max_length for input_text in input_texts)
        if is_long or input_texts[0].sentence or not self.uses_arrays:
            docs = list(
                self.nlp.pipe(input_text.to_doc(self.nlp) for input_text in input_texts)
            )
            return TokenColumns.of_docs(docs, attrs)
        tokens = self._splitters[input_texts[0].is_tokenised](
            [input_text.text for input_text in input_texts]
        )
        tokens[SENT_START] = given_starts(input_texts, tokens.bounds)
        for _, pipe in self.nlp.pipeline:
            cast(WindowPipe, pipe).annotate(tokens)
        return tokens
