"""Replace output files all at once."""

import gzip
import os
import shutil
import sys
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from stat import S_ISREG
from typing import IO, Any

from ..errors import InputError


def refuse_overwriting(inputs: Iterable[Path | None], output: Path | None) -> None:
    """Refuse an output that is an input. None stands for the standard stream."""
    if output is not None and output.is_dir():
        raise InputError(f"{output}: the output must be a file, not a folder")
    if output is None or output.exists():
        target = os.stat(sys.stdout.fileno() if output is None else output)
        for path in inputs if S_ISREG(target.st_mode) else ():
            if os.path.samestat(target, os.stat(sys.stdin.fileno() if path is None else path)):
                raise InputError(f"{path or '<stdin>'}: an input cannot also be the output")


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Open a file that takes the place of `path` only if the block succeeds."""
    if path.exists() and not path.is_file():
        # A device or a pipe has no content to protect, and must not be replaced.
        with path.open("wb") as stream:
            yield stream
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with draft.open("xb") as stream:
            if path.exists():
                shutil.copymode(path, draft)
            yield stream
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def output_stream(path: Path | None) -> Iterator[Any]:
    """Open standard output, or a file that is gzipped if its name ends in `.gz`."""
    if path is None:
        yield sys.stdout.buffer
        return
    with replacing(path) as stream:
        is_gzipped = path.suffix.lower() == ".gz"
        with gzip.GzipFile("", "wb", 3, stream, 0) if is_gzipped else stream as packed:
            yield packed


def write_bytes(path: Path, data: bytes) -> None:
    """Write a whole file, or leave the old one as it was."""
    with replacing(path) as stream:
        stream.write(data)
