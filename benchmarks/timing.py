"""Time jobs over a text, in tokens a second."""

import gc
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from spacy_it_ctxtagger.files.reading import TextFile
from spacy_it_ctxtagger.formats.inputs import read_texts
from spacy_it_ctxtagger.pipeline.tokenizer import blank

PEER_TOKENS = 60_000
# The peer's components that give tags, and those that give all four attributes.
PEER_TAGS = ["tok2vec", "tagger"]
PEER_ALL = [*PEER_TAGS, "morphologizer", "lemmatizer", "attribute_ruler"]


def seconds(work: Iterable[Any]) -> float:
    gc.collect()
    start = time.perf_counter()
    deque(work, maxlen=0)
    return time.perf_counter() - start


def command_seconds(*args: object) -> float:
    """Time a whole `ctxtagger` process, in a folder of its own."""
    command = [sys.executable, "-m", "spacy_it_ctxtagger", *map(str, args)]
    with tempfile.TemporaryDirectory() as folder:
        return seconds(subprocess.check_output(command, cwd=folder) for _ in range(1))


class Text:
    """Paragraphs and their tokens."""

    def __init__(self, paragraphs: list[str]) -> None:
        self.paragraphs = paragraphs
        self.words = [[token.text for token in doc] for doc in blank().pipe(paragraphs)]
        self.tokens = sum(map(len, self.words))

    @classmethod
    def read(cls, path: Path) -> "Text":
        return cls([input_text.text for input_text in read_texts(TextFile(path))])

    def sample(self, tokens: int = PEER_TOKENS) -> "Text":
        return Text(self.paragraphs[:: max(1, self.tokens // tokens)])

    def tokenised(self, nlp: Language) -> float:
        docs = [Doc(nlp.vocab, words=words) for words in self.words]
        return self.tokens / seconds(nlp.pipe(docs))

    def raw(self, nlp: Language) -> float:
        return self.tokens / seconds(nlp.pipe(self.paragraphs))

    def one_by_one(self, nlp: Language) -> float:
        return self.tokens / seconds(map(nlp, self.paragraphs))

    def as_lists(self, tag: Callable[[list[str]], object]) -> float:
        return self.tokens / seconds(map(tag, self.words))

    def command_line(self, paths: list[Path], *options: object) -> float:
        """Each of `paths` holds this text."""
        files = [path.resolve() for path in paths]
        return len(files) * self.tokens / command_seconds("tag", *files, "-o", "out", *options)
