"""Replace output files all at once."""

import os
import re
import shutil
import sys
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from stat import S_ISREG
from typing import IO, Any

from ..errors import InputError
from .kinds import through_compression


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
    if (descriptor := _descriptor_of(path)) is not None:
        # Opening it again would truncate a file that the shell is appending to.
        with open(descriptor, "wb", closefd=False) as stream:
            yield stream
        return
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


def _descriptor_of(path: Path) -> int | None:
    """Give the open descriptor that a path such as `/dev/stdout` stands for."""
    named = re.fullmatch(r"/(?:dev|proc/self)/fd/(\d+)", str(path))
    for descriptor in [int(named[1])] if named else (1, 2):
        with suppress(OSError):
            # Windows gives no inode for a pipe or a console.
            if (stat := path.stat()).st_ino and os.path.samestat(stat, os.fstat(descriptor)):
                return descriptor
    return None


@contextmanager
def output_stream(path: Path | None) -> Iterator[Any]:
    """Open standard output, or a file that is compressed if its suffix says so."""
    if path is None:
        yield sys.stdout.buffer
        return
    with replacing(path) as stream, through_compression(stream, path, "wb") as packed:
        yield packed


def write_bytes(path: Path, data: bytes) -> None:
    """Write a whole file, or leave the old one as it was."""
    with replacing(path) as stream:
        stream.write(data)
