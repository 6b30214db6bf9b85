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

import srsly
from spacy.tokens import Doc, DocBin

from ..errors import InputError
from .inputs import Unit
from .writer import other_fields

_CONSTANT_FIELDS = ("version", "attrs")
_BYTES_MARK, _LIST_MARK, _MAP_MARK = 0xC6, 0xDD, 0xDF
_LARGEST_FIELD = 2**32 - 1
_REMEMBERED_STRINGS = 500_000


def batch_fields(units: Sequence[Unit], docs: Sequence[Doc]) -> dict[str, Any]:
    """Give the fields of one batch's DocBin. Other JSON fields go in `user_data`."""
    for unit, doc in zip(units, docs, strict=True):
        doc.user_data.update({"source": unit.source} if unit.source else {})
        doc.user_data.update(other_fields(unit))
    # Packing even an empty dictionary takes longer than tagging a paragraph.
    data = DocBin(store_user_data=any(doc.user_data for doc in docs), docs=docs).to_bytes()
    return {"user_data": [None] * len(docs), **srsly.msgpack_loads(zlib.decompress(data))}


def _packed_items(items: list[Any]) -> bytes:
    """Pack a list, and drop its header, whose size depends on the list's length."""
    header = 1 if len(items) < 16 else 3 if len(items) < 2**16 else 5
    return bytes(srsly.msgpack_dumps(items)[header:])


def write_docbin(batches: Iterable[dict[str, Any]], stream: IO[bytes]) -> None:
    """Join batches' fields into one DocBin."""
    empty = batch_fields([], [])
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
