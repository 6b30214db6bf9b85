"""Tell what a file is, from its name and its first bytes."""

import bz2
import gzip
import lzma
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import PurePath
from typing import IO, Any

# The low levels keep up with the tagger.
_COMPRESSIONS: dict[str, Callable[[IO[bytes], Any], Any]] = {
    ".gz": lambda stream, mode: gzip.GzipFile("", mode, 3, stream, 0),
    ".bz2": bz2.BZ2File,
    ".xz": lambda stream, mode: lzma.LZMAFile(stream, mode, preset=1 if "w" in mode else None),  # noqa: SIM115
}
# These may have nothing but printable characters.
_DOCUMENTS = {b"%PDF-": "pdf", b"{\\rtf": "rtf", b"%!PS": "ps"}
_CONTROLS = bytes([*range(9), *range(14, 27), *range(28, 32)])
_SAMPLE_BYTES = 8192
_AS_TEXT, _AS_CSV = "not text: save its text as .txt", "not text: save its sheet as CSV"
_DESCRIPTIONS = {
    "pdf": "a PDF file, not text: extract its text first, for example with pdftotext",
    "rtf": f"an RTF document, {_AS_TEXT}",
    "ps": f"a PostScript document, {_AS_TEXT}",
    "odt": f"an OpenDocument file, {_AS_TEXT}",
    "ods": f"an OpenDocument spreadsheet, {_AS_CSV}",
    "parquet": "a Parquet file: give --input-format parquet",
    **dict.fromkeys(["doc", "docx"], f"a Word file, {_AS_TEXT}"),
    **dict.fromkeys(["xls", "xlsx"], f"an Excel workbook, {_AS_CSV}"),
    **dict.fromkeys(["zip", "tar", "7z", "rar"], "a {} archive, not text: unpack it first"),
    **dict.fromkeys(["gz", "bz2", "xz"], "compressed: unpack it, or end its name in .{}"),
}
OFFICE_SUFFIXES = (".doc", ".docx", ".xls", ".xlsx", ".odt", ".ods")
# The styles, scripts and schemas that lie beside web pages and TEI files.
CODE_SUFFIXES = (".css", ".js", ".dtd", ".odd", ".rnc", ".rng", ".sch", ".xsd", ".xsl", ".xslt")


def format_suffix(name: str | PurePath) -> str:
    """Give the suffix that names a file's format: `.csv` for `A.CSV.gz`."""
    path = PurePath(str(name).lower())
    return PurePath(path.stem).suffix if path.suffix in _COMPRESSIONS else path.suffix


def through_compression(stream: IO[bytes], name: str | PurePath, mode: str) -> Any:
    """Open `stream` through the compression that the suffix of its name says, if any."""
    compression = _COMPRESSIONS.get(PurePath(name).suffix.lower())
    return compression(stream, mode) if compression else nullcontext(stream)


def looks_wide(head: bytes) -> bool:
    """Tell UTF-16 and UTF-32, which have a zero beside each Latin letter."""
    sample = head[: min(len(head), _SAMPLE_BYTES) // 2 * 2]
    return any(
        set(sample[first::2].translate(None, b"\0")).isdisjoint(range(1, 9))
        and sample[1 - first :: 2].count(0) > len(sample) / 3 > 2 * sample[first::4].count(0)
        for first in (0, 1)
    )


def describe_binary(head: bytes, name: str) -> str:
    """Say what a file that starts with these bytes is, or give '' if it is text."""
    kind = next((kind for mark, kind in _DOCUMENTS.items() if head.startswith(mark)), "")
    sample = head[:_SAMPLE_BYTES]
    controls = len(sample) - len(sample.translate(None, _CONTROLS))
    if controls and not kind:
        import filetype

        kind = "parquet" if head.startswith(b"PAR1") else filetype.guess_extension(head) or ""
        # A stray control character or two leave a text a text.
        if not kind and controls <= max(2, len(sample) // 20):
            return ""
        if kind in ("", "zip") and format_suffix(name) in OFFICE_SUFFIXES:
            kind = format_suffix(name)[1:]
        if kind not in _DESCRIPTIONS:
            return f"a binary file{f' ({kind.upper()})' * bool(kind)}, not text"
    return _DESCRIPTIONS[kind].format(kind) if kind else ""
