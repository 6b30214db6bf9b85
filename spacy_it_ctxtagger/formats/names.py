"""The names of the input and output formats."""

from enum import Enum


class InputFormat(str, Enum):
    text = "text"
    lines = "lines"
    sentences = "sentences"
    tokens = "tokens"
    jsonl = "jsonl"
    conllu = "conllu"


class OutputFormat(str, Enum):
    table = "table"
    conllu = "conllu"
    vertical = "vertical"
    jsonl = "jsonl"
    docbin = "docbin"
    html = "html"
