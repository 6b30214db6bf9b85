"""Write one DocBin from many batches, without holding them in memory.

`DocBin.to_bytes` needs every document at once. Its format is a compressed MessagePack
map whose fields are byte strings and lists, so batches can be joined field by field.
"""

import math
import struct
import zlib
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import IO, Any

import numpy as np
import srsly
from spacy.attrs import ENT_TYPE, IDX, NORM, ORTH, SPACY
from spacy.language import Language
from spacy.tokens import Doc, DocBin

from ...compiled.arrays import Hashes, Ints
from ...compiled.memo import Memo
from ...engine.columns import WORD_ATTRS, TokenColumns
from ...errors import InputError
from ..broken_words import MENDED_LENGTH, restore_forms
from ..texts import InputText, free_name
from .base import WriteOptions, Writer
from .pieces import utf8
from .sinks import Sink

_CONSTANT_FIELDS = ("version", "attrs")
_STRING_ATTRS = (*WORD_ATTRS, ENT_TYPE, NORM)
_BYTES_MARK, _LIST_MARK, _MAP_MARK = 0xC6, 0xDD, 0xDF
_LARGEST_FIELD = 2**32 - 1
_REMEMBERED_STRINGS = 500_000


class DocBinWriter(Writer):
    needs_whole_records = True

    def __init__(self, nlp: Language, options: WriteOptions) -> None:
        super().__init__(nlp, options)
        self._pack = srsly.msgpack.Packer(use_bin_type=True).pack
        self._norms = Memo(norms=np.uint64)

    def sink(self, stream: IO[bytes]) -> Sink:
        return DocBinSink(stream)

    def write(self, input_texts: Sequence[InputText], tokens: TokenColumns) -> dict[str, Any]:
        """Give the fields of one batch's DocBin. A record's fields go in `user_data`."""
        kept = [place for place, text in enumerate(input_texts) if not text.is_filler]
        if not tokens.docs:
            numbers = self._norms.number(tokens[ORTH], lambda new: self._normalise(tokens, new))
            tokens[NORM] = self._norms["norms"].take(numbers)
        if MENDED_LENGTH in tokens:
            _restore_texts(input_texts, tokens)
        docs = [tokens.docs[place] for place in kept] if tokens.docs else []
        fields = _fields_of_docs(docs) if tokens.docs else _fields_of_arrays(tokens, kept)
        user_data = [doc.user_data for doc in docs] or [{} for _ in kept]
        for data, place in zip(user_data, kept, strict=True):
            data.update(_packable(input_texts[place].other_fields()))
            if source := input_texts[place].source:
                data[free_name("source", data)] = source
        pack = srsly.msgpack_dumps if docs else self._pack
        fields["user_data"] = [pack(data) if data else None for data in user_data]
        return fields

    def _normalise(self, tokens: TokenColumns, places: Ints) -> dict[str, Hashes]:
        vocab, forms = tokens.vocab, tokens.texts(tokens[ORTH].take(places))
        norms = map(vocab.lex_attr_getters[NORM], forms)
        return {"norms": np.fromiter(map(vocab.strings.add, norms), np.uint64)}


def _restore_texts(input_texts: Sequence[InputText], tokens: TokenColumns) -> None:
    """Give each token all that was typed up to the next, so that a `Doc` has its own text."""
    ends, bounds = np.roll(tokens[IDX], -1), np.array(tokens.bounds)
    has_tokens = np.diff(bounds) > 0
    ends[bounds[1:][has_tokens] - 1] = np.array([len(one.text) for one in input_texts])[
        has_tokens
    ]
    restore_forms(tokens, input_texts, ends - tokens[IDX] - tokens[SPACY])
    attrs = [attr for attr in DocBin().attrs if attr != ORTH]
    docs = []
    for old, orths in zip(tokens.docs, tokens.split(tokens[ORTH]), strict=False):
        doc = Doc(old.vocab, tokens.texts(orths), [bool(token.whitespace_) for token in old])
        doc.user_data.update(old.user_data)
        docs.append(doc.from_array(attrs, old.to_array(attrs)))
    tokens.docs = docs


def _packable(value: Any) -> Any:
    """Give a field's value as MessagePack can hold it: a number that it cannot, as text."""
    if isinstance(value, str):
        return value if value.isascii() else utf8(value).decode()
    if isinstance(value, bytes):
        if not value.lstrip(b"-").isdigit():
            return float(value) if math.isfinite(float(value)) else value.decode()
        return (
            int(value) if len(value) < 21 and -(2**63) <= int(value) < 2**64 else value.decode()
        )
    if isinstance(value, dict):
        return {_packable(name): _packable(one) for name, one in value.items()}
    return list(map(_packable, value)) if isinstance(value, list) else value


def _fields_of_docs(docs: Sequence[Doc]) -> dict[str, Any]:
    data = zlib.decompress(DocBin(docs=docs).to_bytes())
    return {**srsly.msgpack_loads(data), "user_data": []}


def _fields_of_arrays(tokens: TokenColumns, kept: list[int]) -> dict[str, Any]:
    fields = _fields_of_docs([Doc(tokens.vocab)])
    for name in ("cats", "flags", "span_groups"):
        fields[name] *= len(kept)
    strings = np.unique(np.concatenate([tokens[attr] for attr in _STRING_ATTRS]))
    return fields | {
        "tokens": np.stack([tokens[attr] for attr in fields["attrs"]], axis=1).tobytes(),
        "spaces": tokens[SPACY].astype(bool).tobytes(),
        "lengths": np.diff(tokens.bounds)[kept].astype(np.int32).tobytes(),
        "strings": tokens.texts(strings),
    }


def _packed_items(items: list[Any]) -> bytes:
    """Pack a list, and drop its header, whose size depends on the list's length."""
    header = 1 if len(items) < 16 else 3 if len(items) < 2**16 else 5
    return bytes(srsly.msgpack_dumps(items)[header:])


class DocBinSink(Sink):
    """Joins batches' fields into one DocBin."""

    def __init__(self, stream: IO[bytes]) -> None:
        super().__init__(stream)
        self._empty = _fields_of_docs([])
        self._sizes: Counter[str] = Counter()
        self._strings: set[str] = set()
        self._files = ExitStack()
        self._spools = {
            name: self._files.enter_context(TemporaryFile())  # noqa: SIM115
            for name in self._empty
            if name not in _CONSTANT_FIELDS
        }

    def put(self, result: dict[str, Any]) -> None:
        if len(self._strings) > _REMEMBERED_STRINGS:
            self._strings.clear()  # A string that is stored twice does no harm.
        result["strings"] = [text for text in result["strings"] if text not in self._strings]
        self._strings.update(result["strings"])
        for name, spool in self._spools.items():
            value = result[name]
            spool.write(value if isinstance(value, bytes) else _packed_items(value))
            self._sizes[name] += len(value)
        if self._sizes["tokens"] > _LARGEST_FIELD:
            raise InputError("A DocBin holds about 40 million tokens; split the input.")

    def finish(self) -> None:
        packer = zlib.compressobj(1)
        self.write(packer.compress(struct.pack(">BI", _MAP_MARK, len(self._empty))))
        for name, value in self._empty.items():
            self.write(packer.compress(srsly.msgpack_dumps(name)))
            if name in _CONSTANT_FIELDS:
                self.write(packer.compress(srsly.msgpack_dumps(value)))
                continue
            mark = _BYTES_MARK if isinstance(value, bytes) else _LIST_MARK
            self.write(packer.compress(struct.pack(">BI", mark, self._sizes[name])))
            self._spools[name].seek(0)
            while block := self._spools[name].read(1 << 20):
                self.write(packer.compress(block))
        self.write(packer.flush())

    def close(self) -> None:
        self._files.close()
