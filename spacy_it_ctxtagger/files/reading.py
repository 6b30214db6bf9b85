"""Read text files in bounded memory."""

import gzip
import re
import sys
import zlib
from codecs import lookup
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from io import BufferedReader, RawIOBase, StringIO, TextIOWrapper
from pathlib import Path
from typing import IO, Any

from ..errors import InputError
from ..italian.spelling import compose

PIECE_LENGTH = 1 << 16
MAX_LINE_LENGTH = 20_000_000

# surrogateescape marks undecodable bytes; NUL means UTF-16 or a binary file.
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")
_REPLACEMENTS = (("\ufeff", ""), ("\u00a0", " "), ("\u2007", " "), ("\u202f", " "))


def clean_text(text: str) -> str:
    """Compose accents, and drop byte-order marks and no-break spaces."""
    if text.isascii():
        return text
    for old, new in _REPLACEMENTS:
        text = text.replace(old, new)
    return compose(text)


def from_system(argument: str, errors: str = "surrogateescape") -> str:
    """Read as UTF-8 the bytes of a name or argument that the locale could not decode."""
    return argument.encode("utf-8", "surrogateescape").decode("utf-8", errors)


class _Watched(RawIOBase):
    def __init__(self, stream: BufferedReader, watch: Callable[[int], None]) -> None:
        self._stream, self._watch = stream, watch

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = self._stream.readinto(buffer)
        self._watch(size)
        return size


@dataclass(frozen=True)
class TextFile:
    """A plain or gzipped text file. Without a `path`: `text`, or else standard input."""

    path: Path | None
    encoding: str = "utf-8"
    text: str | None = None
    # Told each time that more bytes have been read.
    watch: Callable[[int], None] | None = None

    @property
    def name(self) -> str:
        return str(self.path or ("<stdin>" if self.text is None else "--text"))

    def error(self, line_number: int, problem: str) -> InputError:
        return InputError(f"{self.name}, line {line_number}: {problem}")

    def pieces(self) -> Iterator[str]:
        """Yield the lines as decoded, a very long one in several pieces."""
        line_number, column = 1, 0
        try:
            with self._open() as stream:
                while piece := stream.readline(PIECE_LENGTH):
                    if bad := _NOT_TEXT.search(piece):
                        raise self._encoding_error(line_number, column + bad.start(), bad[0])
                    yield piece
                    if piece[-1] == "\n":
                        line_number, column = line_number + 1, 0
                    else:
                        column += len(piece)
        except UnicodeError:
            raise self._encoding_error(line_number, column) from None
        except (OSError, EOFError, zlib.error) as error:
            reason = getattr(error, "strerror", None) or error
            raise InputError(f"{self.name}: cannot be read: {reason}") from None

    def lines(self, *, clean: bool = True) -> Iterator[tuple[int, str]]:
        """Yield each line's number and its text, without the line end."""
        tidy = clean_text if clean else str
        line_number = 1
        pieces: list[str] = []
        for piece in self.pieces():
            pieces.append(piece)
            if piece[-1] == "\n":
                yield line_number, tidy("".join(pieces)[:-1])
                line_number, pieces = line_number + 1, []
            elif len(pieces) * PIECE_LENGTH > MAX_LINE_LENGTH:
                raise self.error(line_number, f"longer than {MAX_LINE_LENGTH:,} characters")
        if pieces:
            yield line_number, tidy("".join(pieces))

    @contextmanager
    def _open(self) -> Iterator[IO[str]]:
        if self.text is not None:
            yield StringIO(from_system(self.text), newline=None)
            return
        with open(self.path or sys.stdin.fileno(), "rb", closefd=bool(self.path)) as file:
            raw: Any = (
                BufferedReader(_Watched(file, self.watch), 1 << 18) if self.watch else file
            )
            if self.name.lower().endswith(".gz"):
                raw = gzip.GzipFile(fileobj=raw)
            with TextIOWrapper(raw, self.encoding, errors="surrogateescape") as stream:
                yield stream

    def _encoding_error(self, line_number: int, column: int, char: str = "") -> InputError:
        nul = " (it has a NUL character)" if char == "\0" else ""
        return InputError(
            f"{self.name}, line {line_number}, column {column + 1}: not "
            f"{lookup(self.encoding).name.upper()} text{nul}. Name the file's encoding "
            "with --encoding, for example cp1252 or utf-16."
        )


def find_files(paths: Sequence[Path]) -> list[Path | None]:
    """List the files among and under `paths`, but not hidden ones. None stands for `-`."""
    files: list[Path | None] = []
    for path in paths:
        if str(path) == "-":
            files.append(None)
        elif path.is_dir():
            files += sorted(
                file
                for file in path.rglob("*")
                if file.is_file()
                and not any(part.startswith(".") for part in file.relative_to(path).parts)
            )
        elif path.exists():
            files.append(path)
        else:
            raise InputError(f"{path}: no such file or folder")
    return files
