"""The file format of a component's weights.

A file is a header (magic bytes, format version, CRC-32), then one MessagePack map.
Shipped files are smaller in two ways: large tables are 8-bit, and the lexicon,
which is shipped beside them, is replaced by a mark.
"""

import struct
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import srsly

from ..errors import WeightsError
from ..pretrained import REINSTALL, shipped_lexicon

FORMAT_VERSION = 2
_MAGIC = b"ctxtagger"
_HEADER = struct.Struct(f"<{len(_MAGIC)}sHI")
_LEXICON_MARK = b"\0the shipped lexicon\0"
_LARGE_TABLE = 500_000


def encode(state: dict[str, Any]) -> bytes:
    """Serialise a component's state."""
    payload = srsly.msgpack_dumps(state)
    return _HEADER.pack(_MAGIC, FORMAT_VERSION, zlib.crc32(payload)) + bytes(payload)


def decode(data: bytes, source: str, remedy: str) -> dict[str, Any]:
    """Read what `encode` wrote. An error names the `source` and gives the `remedy`."""
    magic, version, checksum = _HEADER.unpack_from(data[:100].ljust(_HEADER.size))
    payload = memoryview(data)[_HEADER.size :]
    if magic == _MAGIC and version > FORMAT_VERSION:
        raise WeightsError(f"{source} is from a newer spacy-it-ctxtagger. Upgrade the package.")
    if magic != _MAGIC or checksum != zlib.crc32(payload):
        raise WeightsError(f"{source} is damaged. {remedy}")
    state: dict[str, Any] = srsly.msgpack_loads(payload)
    return state


def read_file(path: Path, remedy: str) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise WeightsError(f"{path} cannot be read: {error.strerror}. {remedy}") from None


def encode_shipped(state: dict[str, Any]) -> bytes:
    """Serialise a state to go in the wheel."""
    for params in state["model"]["params"]:
        for name, table in params.items():
            if table.size >= _LARGE_TABLE:
                scales = np.maximum(abs(table).max(axis=1, keepdims=True) / 127, 1e-12)
                params[name] = [np.rint(table / scales).astype(np.int8), scales]
    return encode(state).replace(shipped_lexicon().data, _LEXICON_MARK)


def with_lexicon(path: Path) -> bytes:
    """Read a shipped file, with the shipped lexicon in the place of its marks."""
    return read_file(path, REINSTALL).replace(_LEXICON_MARK, shipped_lexicon().data)


def read_shipped(path: Path) -> dict[str, Any]:
    """Read what `encode_shipped` wrote."""
    state = decode(with_lexicon(path), str(path), REINSTALL)
    for params in state["model"]["params"]:
        for name, table in params.items():
            if isinstance(table, list):
                params[name] = table[0] * table[1]
    return state
