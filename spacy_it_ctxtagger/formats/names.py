"""The names of the input and output formats, and the suffixes that stand for them."""

from enum import Enum
from pathlib import PurePath

from ..files.kinds import format_suffix


class InputFormat(str, Enum):
    text = "text"
    lines = "lines"
    sentences = "sentences"
    tokens = "tokens"
    csv = "csv"
    tsv = "tsv"
    parquet = "parquet"
    jsonl = "jsonl"
    json = "json"
    xml = "xml"
    html = "html"
    vertical = "vertical"
    srt = "srt"
    vtt = "vtt"
    conllu = "conllu"


class OutputFormat(str, Enum):
    table = "table"
    conllu = "conllu"
    vertical = "vertical"
    jsonl = "jsonl"
    json = "json"
    docbin = "docbin"
    html = "html"


class LemmasFormat(str, Enum):
    text = "text"
    csv = "csv"
    tsv = "tsv"
    parquet = "parquet"
    jsonl = "jsonl"
    json = "json"


class CountsFormat(str, Enum):
    table = "table"
    csv = "csv"
    tsv = "tsv"


_SUFFIXES = {
    "text": ".txt",
    "csv": ".csv",
    "tsv": ".tsv .tab",
    "parquet": ".parquet .pq",
    "jsonl": ".jsonl .ndjson",
    "json": ".json",
    "xml": ".xml .tei",
    "html": ".html .htm .xhtml",
    "vertical": ".vrt .vert",
    "srt": ".srt",
    "vtt": ".vtt",
    "conllu": ".conllu",
    "docbin": ".spacy",
}
_NAMES = {suffix: name for name, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}


def named_format(name: str | PurePath) -> str:
    """Give the name of the format that a file's suffix stands for, or ''."""
    return _NAMES.get(format_suffix(name), "")


def format_of(name: str | PurePath) -> InputFormat:
    """Tell an input's format from its name; running text unless the name says otherwise."""
    return InputFormat.__members__.get(named_format(name), InputFormat.text)
