"""Read text files in bounded memory."""

import codecs
import os
import re
import select
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from io import BytesIO, IncrementalNewlineDecoder
from itertools import chain
from lzma import LZMAError
from pathlib import Path
from stat import S_ISREG
from typing import IO

import webencodings

from ..errors import InputError, NotTextError
from ..italian.spelling import compose
from .kinds import describe_binary, looks_wide, through_compression

BLOCK_BYTES = 1 << 16
MAX_LINE_LENGTH = 20_000_000

_PAUSE_SECONDS = 0.05
_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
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


@dataclass
class TextFile:
    """A plain or compressed file. Without a `path`: `text`, or else standard input."""

    path: Path | None
    # A byte-order mark overrules it. Without either: what the file declares, or UTF-8.
    encoding: str | None = None
    text: str | None = None
    # Told each time that more bytes have been read.
    watch: Callable[[int], None] | None = None
    # Called before waiting for a pipe that has nothing to give yet.
    on_pause: Callable[[], None] | None = None
    # Once reading has begun: the codec in use, and the file's byte-order mark or ''.
    saved_as: tuple[str, str] = field(default=("utf-8", ""), init=False)
    _pipe: IO[bytes] | None = field(default=None, init=False)

    @property
    def name(self) -> str:
        return str(self.path or ("<stdin>" if self.text is None else "--text"))

    def error(self, line_number: int, problem: str) -> InputError:
        return InputError(f"{self.name}, line {line_number}: {problem}")

    def is_idle(self, seconds: float) -> bool:
        """Tell whether this is a pipe that stays empty for so long. Windows cannot tell."""
        if self._pipe is None or os.name == "nt":
            return False
        return not select.select([self._pipe], [], [], seconds)[0]

    def chunks(self) -> Iterator[bytes]:
        """Yield the bytes, decompressed, as soon as they can be had."""
        with self._reading():
            raw = self._open()
        with raw, through_compression(raw, self.name, "rb") as stream:
            position = 0
            while True:
                if self.on_pause and self._pipe:
                    if os.name == "nt" or self.is_idle(_PAUSE_SECONDS):
                        self.on_pause()
                with self._reading():
                    chunk = stream.read(BLOCK_BYTES)
                if not chunk:
                    break
                if self.watch:
                    size = len(chunk) if self._pipe else raw.tell() - position
                    self.watch(size)
                    position += size
                yield chunk
        self._pipe = None

    def blocks(
        self, *, keep_line_ends: bool = False, declaration: re.Pattern[bytes] | None = None
    ) -> Iterator[str]:
        """Yield the text in blocks. `declaration` finds the encoding that the file names."""
        chunks = self.chunks()
        head = next(chunks, b"")
        decoder = self._decoder(head, declaration)
        line_ends = IncrementalNewlineDecoder(None, translate=not keep_line_ends)
        line_number, column = 1, 0
        for chunk in chain([head], chunks, [b""]):
            try:
                block = line_ends.decode(decoder.decode(chunk, not chunk), not chunk)
            except UnicodeError as error:
                good = getattr(error, "object", b"")[: getattr(error, "start", 0)]
                before = good.decode(decoder.encoding.name, "replace")
                place = _advanced(line_number, column, before)
                raise self._encoding_error(*place, decoder.encoding.name) from None
            if block:
                self.saved_as = decoder.encoding.name, self.saved_as[1]
                line_number, column = _advanced(line_number, column, block)
                yield block

    def whole_lines(self, *, keep_line_ends: bool = False) -> Iterator[str]:
        """Yield blocks that end where a line or the file does."""
        begun: list[str] = []
        line_number, length = 1, 0
        for block in self.blocks(keep_line_ends=keep_line_ends):
            end = max(block.rfind("\n"), block.rfind("\r")) + 1
            length += len(block) if "\n" not in block else block.find("\n")
            if length > MAX_LINE_LENGTH:
                raise self.error(line_number, f"longer than {MAX_LINE_LENGTH:,} characters")
            if end:
                lines, begun = "".join([*begun, block[:end]]), []
                line_number, length = line_number + block.count("\n"), len(block) - end
                yield lines
            begun.append(block[end:])
        if rest := "".join(begun):
            yield rest

    def lines(self, *, clean: bool = True) -> Iterator[tuple[int, str]]:
        """Yield each line's number and its text, without the line end."""
        blocks = map(clean_text if clean else str, self.whole_lines())
        lines = (block.removesuffix("\n").split("\n") for block in blocks)
        return enumerate(chain.from_iterable(lines), 1)

    def _open(self) -> IO[bytes]:
        if self.text is not None:
            return BytesIO(self.text.encode("utf-8", "surrogateescape"))
        raw = open(self.path or sys.stdin.fileno(), "rb", 0, closefd=bool(self.path))  # noqa: SIM115
        self._pipe = None if S_ISREG(os.fstat(raw.fileno()).st_mode) else raw
        return raw

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (OSError, EOFError, zlib.error, LZMAError) as error:
            reason = getattr(error, "strerror", None) or error
            raise InputError(f"{self.name}: cannot be read: {reason}") from None

    def _decoder(
        self, head: bytes, declaration: re.Pattern[bytes] | None
    ) -> webencodings.IncrementalDecoder:
        """Refuse what is not text, and choose the encoding."""
        codec = codecs.lookup(self.encoding or "utf-8")
        is_marked, is_wide = head.startswith(_BYTE_ORDER_MARKS), looks_wide(head)
        if codec.name != "utf-32" and head.startswith(codecs.BOM_UTF32_LE):
            raise self._encoding_error(1, 0, codec.name, "utf-32")
        if not is_marked and self.text is None:
            if is_wide and not codec.name.startswith(("utf-16", "utf-32")):
                order = "le" if head[0] else "be"
                raise self._encoding_error(1, head.index(0), codec.name, f"utf-16-{order}")
            if not is_wide and "utf-32" not in codec.name:
                if description := describe_binary(head, self.name):
                    raise NotTextError(f"{self.name} is {description}")
        if declaration and not self.encoding and (declared := declaration.search(head)):
            known = webencodings.lookup(label := declared[1].decode())
            try:
                named = codecs.lookup(known.codec_info.name if known else label)
                b"<".decode(named.name, "ignore")
            except LookupError:
                problem = f"unknown encoding {label!r}: name one with --encoding"
                raise self.error(1, problem) from None
            # A declaration that could be read as ASCII is not in UTF-16, whatever it says.
            codec = codec if named.name.startswith("utf-16") else named
        self.saved_as = codec.name, "\ufeff" * is_marked
        decoder = webencodings.IncrementalDecoder(
            webencodings.Encoding(codec.name, codec), "strict"
        )
        if codec.name == "utf-32":
            # Its mark starts as UTF-16's does, so keep `webencodings` from seeing it.
            decoder.decode(b"", final=True)
            self.saved_as = codec.name, ""
        return decoder

    def _encoding_error(
        self, line_number: int, column: int, encoding: str, likely: str = ""
    ) -> InputError:
        advice = likely or "cp1252 for Excel's plain CSV and older Windows files"
        return InputError(
            f"{self.name}, line {line_number}, column {column + 1}: not {encoding.upper()} "
            f"text. Name the file's encoding, for example --encoding {advice}."
        )


def _advanced(line_number: int, column: int, text: str) -> tuple[int, int]:
    """Give the place after some text."""
    if lines := text.count("\n"):
        return line_number + lines, len(text) - text.rfind("\n") - 1
    return line_number, column + len(text)
