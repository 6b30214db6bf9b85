"""Write a JSON object for each text. Offsets count code points in that object's text."""

from collections.abc import Collection, Iterable, Sequence
from json.encoder import encode_basestring as quoted
from typing import IO, Any

import numpy as np
from spacy.attrs import IDX, LENGTH
from spacy.language import Language

from ...italian.fused import split_token
from ...italian.words import Word
from ..broken_words import mend
from ..json_values import compact_json
from ..texts import InputText, free_name
from .base import TokenWriter, Words, WriteOptions, Writer
from .pieces import utf8
from .sinks import JsonPart, JsonSink, Sink


def open_object(input_text: InputText) -> tuple[str, Collection[str]]:
    """Give a text's own JSON object, ready for one more member, and the names in it."""
    if input_text.typed and input_text.fields is not None and input_text.table is None:
        return input_text.typed[:-1] + "," * bool(input_text.fields), input_text.fields
    if not input_text.fields:
        return f'{{"text":{quoted(input_text.text)},', ()
    fields = input_text.all_fields()[0]
    return f"{compact_json(fields)[:-1]},", fields


class JsonWriter(Writer):
    def sink(self, stream: IO[bytes]) -> Sink:
        return JsonSink(stream, self.options.to_terminal, self.options.name == "json")

    def gather(self, input_texts: Sequence[InputText], parts: Iterable[Any]) -> Any:
        if all(input_text.part_start is None for input_text in input_texts):
            return b"".join(parts)
        return [part if isinstance(part, JsonPart) else bytes(part) for part in parts]


class JsonTokensWriter(JsonWriter, TokenWriter):
    shows_typed_forms = True

    def __init__(self, nlp: Language, options: WriteOptions) -> None:
        super().__init__(nlp, options)
        self.attrs += IDX, LENGTH
        self._opening, self._between, self._closing = self.pieces.add(
            ['{"start":', ',"end":', "},"]
        )

    def token(self, word: Word, entity: str, confidence: str) -> list[str]:
        form, lemma, upos, xpos, feats = map(quoted, word)
        fields = f'"text":{form},"tag":{xpos},"pos":{upos},"lemma":{lemma},"morph":{feats}'
        whole = word if word.form.isalpha() else word._replace(form=mend(word.form)[0])
        if len(words := split_token(whole)) > 1:
            fields += f',"words":{compact_json([part._asdict() for part in words])}'
        if entity:
            fields += f',"entity":{quoted(entity)}'
        if confidence:
            fields += f',"confidence":{confidence}'
        return [f'{{{fields},"start":']

    def sentences(self, words: Words) -> list[tuple[Any, Any]]:
        """Give each sentence's span and its tokens, with a comma after each object."""
        starts, lengths = (
            words.tokens[a][words.positions].view(np.int64) for a in (IDX, LENGTH)
        )
        part_starts = [input_text.part_start or 0 for input_text in words.texts]
        starts = starts + np.repeat(part_starts, np.diff(words.bounds))
        ends, cuts = starts + lengths, words.cuts
        spans = self._objects(self._opening, starts[cuts[:-1]], ends[cuts[1:] - 1], None)
        return list(zip(spans, self._objects(words.pieces, starts, ends, cuts), strict=True))

    def _objects(self, openings: Any, starts: Any, ends: Any, cuts: Any) -> list[memoryview]:
        columns = np.broadcast_arrays(openings, ~starts, self._between, ~ends, self._closing)
        cuts = np.arange(len(starts) + 1) if cuts is None else cuts
        return self.pieces.join(np.stack(columns, axis=1), cuts)

    def text(self, input_text: InputText, sentences: list[tuple[Any, Any]]) -> list[Any]:
        if input_text.is_filler:
            return []
        own, names = open_object(input_text)
        spans, tokens = map(list, zip(*sentences, strict=True)) if sentences else ([b""], [b""])
        spans[-1], tokens[-1] = spans[-1][:-1], tokens[-1][:-1]
        ending = b"]}\n"
        if input_text.source:
            ending = utf8(f'],"{free_name("source", names)}":{quoted(input_text.source)}}}\n')
        of_spans, of_tokens = free_name("sentences", names), free_name("tokens", names)
        if input_text.part_start is None:
            opening, middle = utf8(f'{own}"{of_spans}":['), utf8(f'],"{of_tokens}":[')
            return [opening, *spans, middle, *tokens, ending]
        opening = utf8(f'{own}"{of_tokens}":[') * input_text.starts_document
        closing = (utf8(f'],"{of_spans}":['), ending) if input_text.ends_document else None
        return [JsonPart(opening, b"".join(tokens), b",", b"".join(spans), closing)]
