"""Write one DocBin from many batches, without holding them in memory.

`DocBin.to_bytes` needs every document at once. Its format is a compressed MessagePack
map whose fields are byte strings and lists, so batches can be joined field by field.
"""

import struct
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import IO, Any

import numpy as np
import srsly
from spacy.attrs import ENT_TYPE, SPACY
from spacy.tokens import Doc, DocBin

from ..engine.columns import WORD_ATTRS, TokenColumns
from ..errors import InputError
from .inputs import InputText
from .writer import other_fields

_CONSTANT_FIELDS = ("version", "attrs")
_STRING_ATTRS = (*WORD_ATTRS, ENT_TYPE)
_BYTES_MARK, _LIST_MARK, _MAP_MARK = 0xC6, 0xDD, 0xDF
_LARGEST_FIELD = 2**32 - 1
_REMEMBERED_STRINGS = 500_000


def batch_fields(input_texts: Sequence[InputText], tokens: TokenColumns) -> dict[str, Any]:
    """Give the fields of one batch's DocBin. Other JSON fields go in `user_data`."""
    fields = _fields_of_docs(tokens.docs) if tokens.docs else _fields_of_arrays(tokens)
    user_data = [doc.user_data for doc in tokens.docs] or [{} for _ in input_texts]
    for data, input_text in zip(user_data, input_texts, strict=True):
        data.update({"source": input_text.source} if input_text.source else {})
        data.update(other_fields(input_text))
    # Packing even an empty dictionary takes longer than tagging a paragraph.
    fields["user_data"] = [srsly.msgpack_dumps(data) if data else None for data in user_data]
    return fields


def _fields_of_docs(docs: Sequence[Doc]) -> dict[str, Any]:
    data = zlib.decompress(DocBin(docs=docs).to_bytes())
    return {**srsly.msgpack_loads(data), "user_data": []}


def _fields_of_arrays(tokens: TokenColumns) -> dict[str, Any]:
    fields = _fields_of_docs([Doc(tokens.vocab)])
    for name in ("cats", "flags", "span_groups"):
        fields[name] *= len(tokens.bounds) - 1
    strings = np.unique(np.concatenate([tokens[attr] for attr in _STRING_ATTRS]))
    return fields | {
        "tokens": np.stack([tokens[attr] for attr in fields["attrs"]], axis=1).tobytes(),
        "spaces": tokens[SPACY].astype(bool).tobytes(),
        "lengths": np.diff(tokens.bounds).astype(np.int32).tobytes(),
        "strings": tokens.texts(strings),
    }


def _packed_items(items: list[Any]) -> bytes:
    """Pack a list, and drop its header, whose size depends on the list's length."""
    header = 1 if len(items) < 16 else 3 if len(items) < 2**16 else 5
    return bytes(srsly.msgpack_dumps(items)[header:])


def write_docbin(batches: Iterable[dict[str, Any]], stream: IO[bytes]) -> None:
    """Join batches' fields into one DocBin."""
    empty = _fields_of_docs([])
    sizes: Counter[str] = Counter()
    strings: set[str] = set()
    with ExitStack() as stack:
        spools = {
            name: stack.enter_context(TemporaryFile())
            for name in empty
            if name not in _CONSTANT_FIELDS
        }
        for fields in batches:
            if len(strings) > _REMEMBERED_STRINGS:
                strings.clear()  # A string that is stored twice does no harm.
            fields["strings"] = [text for text in fields["strings"] if text not in strings]
            strings.update(fields["strings"])
            for name, spool in spools.items():
                value = fields[name]
                is_bytes = isinstance(value, bytes)
                spool.write(value if is_bytes else _packed_items(value))
                sizes[name] += len(value)
            if sizes["tokens"] > _LARGEST_FIELD:
                raise InputError("A DocBin holds about 40 million tokens; split the input.")

        packer = zlib.compressobj(1)
        stream.write(packer.compress(struct.pack(">BI", _MAP_MARK, len(empty))))
        for name, value in empty.items():
            stream.write(packer.compress(srsly.msgpack_dumps(name)))
            if name in _CONSTANT_FIELDS:
                stream.write(packer.compress(srsly.msgpack_dumps(value)))
                continue
            mark = _BYTES_MARK if isinstance(value, bytes) else _LIST_MARK
            stream.write(packer.compress(struct.pack(">BI", mark, sizes[name])))
            spools[name].seek(0)
            while block := spools[name].read(1 << 20):
                stream.write(packer.compress(block))
        stream.write(packer.flush())
