"""The work of `tag`, `lemmatize` and `count`."""

from collections.abc import Collection, Sequence
from pathlib import Path

from ..files.reading import TextFile
from ..files.writing import output_stream, refuse_overwriting
from ..formats.inputs import read_all
from ..formats.names import InputFormat, LemmasFormat, OutputFormat
from ..formats.texts import ReadOptions
from ..formats.writers import lemmas
from ..formats.writers.base import WriteOptions, Writer
from ..formats.writers.conllu import ConlluWriter
from ..formats.writers.docbin import DocBinWriter
from ..formats.writers.html import HtmlWriter
from ..formats.writers.jsonl import JsonTokensWriter
from ..formats.writers.table import TableWriter
from ..formats.writers.vertical import VerticalWriter
from .task import Task

_WRITERS: dict[OutputFormat, type[Writer]] = {
    OutputFormat.table: TableWriter,
    OutputFormat.conllu: ConlluWriter,
    OutputFormat.vertical: VerticalWriter,
    OutputFormat.jsonl: JsonTokensWriter,
    OutputFormat.json: JsonTokensWriter,
    OutputFormat.docbin: DocBinWriter,
    OutputFormat.html: HtmlWriter,
}


class Job(Task):
    """A loaded pipeline and one of `tag`'s output formats. It serves one thread."""

    def __init__(
        self,
        output_format: str = "conllu",
        model: str | None = None,
        entities: bool = False,
        to_terminal: bool = False,
        *,
        confidence: bool = False,
        columns: Sequence[str] = (),
        words: bool = False,
    ) -> None:
        chosen = OutputFormat(output_format)
        options = WriteOptions(chosen.value, to_terminal, entities, confidence, columns, words)
        super().__init__(_WRITERS[chosen], options, model)

    def tag_file(self, source: Path, output: Path, text_field: str = "text") -> None:
        """Tag a file as `ctxtagger tag` does. `output` appears only when whole."""
        refuse_overwriting([source], output)
        with output_stream(output) as stream:
            options = ReadOptions(text_field, keeps_markup=self.writes_markup)
            self.run(read_all([TextFile(source)], None, options), stream)


def lemmas_writer(output: LemmasFormat, inputs: Collection[InputFormat]) -> type[Writer]:
    """Choose how to write lemmas. A table that stays in its format is not converted."""
    if output == LemmasFormat.text:
        return lemmas.LemmasWriter
    if output in (LemmasFormat.jsonl, LemmasFormat.json):
        return lemmas.JsonLemmasWriter
    if any(one.value != output.value for one in inputs):
        return lemmas.ConvertedTableWriter
    return lemmas.ParquetWriter if output == LemmasFormat.parquet else lemmas.TypedTableWriter
