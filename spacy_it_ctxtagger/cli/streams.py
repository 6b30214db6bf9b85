"""The input and the output of `tag`, `lemmatize` and `count`."""

import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from ..errors import InputError, NotTextError
from ..files.finding import find_files
from ..files.kinds import CODE_SUFFIXES, OFFICE_SUFFIXES, format_suffix
from ..files.reading import TextFile
from ..files.writing import output_stream, refuse_overwriting
from ..formats.names import InputFormat, format_of, named_format
from .options import quiet_when_reader_leaves, say

if TYPE_CHECKING:
    from ..jobs.task import Task

Format = TypeVar("Format", bound=Enum)

# Smaller jobs end before a progress bar would be of use.
_LONG_JOB_BYTES = 1_000_000
_SKIPPED_SHOWN = 5
_BINARY_FORMATS = {"docbin": "a DocBin", "parquet": "Parquet"}
# A program that opens one of these cannot make sense of another format.
_STRICT_FORMATS = ("csv", "parquet", "json", "jsonl", "html", "vertical", "conllu", "docbin")
_WITH_FIELDS = {"csv", "tsv", "parquet", "json", "jsonl"}


class Streams:
    """Checks a command's files before anything slow is loaded, then runs a task on them."""

    def __init__(
        self,
        paths: Sequence[Path] | None,
        text: str | None,
        input_format: InputFormat | None,
        encoding: str | None,
        output: Path | None,
    ) -> None:
        if not paths and text is None and sys.stdin.isatty():
            raise InputError("nothing to read: give files or --text, or pipe some text in")
        found = find_files(paths or []) if paths or text is not None else [None]
        self._output = None if str(output) == "-" else output
        refuse_overwriting(found, self._output)
        self.to_terminal = self._output is None and sys.stdout.isatty()
        self._input_format, self._skipped = input_format, []
        self._files = [TextFile(None, text=text)] if text is not None else []
        named = set(paths or ())
        for file in (TextFile(path, encoding) for path in found):
            if file.path is None or file.path in named or self._is_readable(file):
                self._files.append(file)
            else:
                self._skipped.append(file.name)
        if not self._files:
            raise InputError(f"nothing to read: {self._skipped_files()}")
        self.input_formats = [input_format or format_of(file.name) for file in self._files]

    def output_format(self, given: Format | None, default: Format) -> Format:
        """Take the format that was given, or that the output's suffix names, or the default."""
        choices, named = type(default).__members__, named_format(self._output or "")
        suffix = format_suffix(self._output or "")
        is_strict = named in _STRICT_FORMATS or suffix in OFFICE_SUFFIXES
        if not given and is_strict and named not in choices:
            named = named or suffix
            advice = " For a table with lemmas, use `ctxtagger lemmatize`." * (
                "conllu" in choices
            )
            raise InputError(
                f"{self._output}: this command does not write {named}; --format takes "
                f"{', '.join(choices)}.{advice}"
            )
        chosen = given or choices.get(named, default)
        if self.to_terminal and chosen.value in _BINARY_FORMATS:
            raise InputError(
                f"{_BINARY_FORMATS[chosen.value]} is not text: name a file with --output"
            )
        return chosen

    def run(
        self,
        task: "Task",
        text_field: str,
        delimiter: str | None,
        processes: int,
        fields: Collection[str] | None = None,
    ) -> None:
        """`fields` are all that the task needs of a record, if it does not need them all."""
        from ..formats.inputs import read_all
        from ..formats.texts import ReadOptions

        names_field = text_field != ReadOptions().text_field or delimiter
        if names_field and _WITH_FIELDS.isdisjoint(one.value for one in self.input_formats):
            raise InputError(
                f"{self._files[0].name} is read as {self.input_formats[0].value}, which has no "
                "--text-field or --delimiter. For a table or JSON, give --input-format."
            )
        options = ReadOptions(text_field, delimiter, fields, task.writes_markup)
        with quiet_when_reader_leaves(self._output is None), ExitStack() as stack:
            stream = stack.enter_context(output_stream(self._output))
            shows_progress = sys.stderr.isatty() and not self.to_terminal
            watch = stack.enter_context(_progress(self._files)) if shows_progress else None
            for file in self._files:
                file.watch, file.on_pause = watch, task.catch_up
            task.run(read_all(self._files, self._input_format, options), stream, processes)
        if self._skipped:
            say(self._skipped_files())

    def _is_readable(self, file: TextFile) -> bool:
        if format_suffix(file.name) in CODE_SUFFIXES:
            return False
        if (self._input_format or format_of(file.name)) != InputFormat.parquet:
            try:
                next(file.blocks(), "")
            except InputError as error:
                # Any other fault is for the file's reader to judge.
                return not isinstance(error, NotTextError)
        return True

    def _skipped_files(self) -> str:
        count, shown = len(self._skipped), ", ".join(self._skipped[:_SKIPPED_SHOWN])
        files = "1 file that is" if count == 1 else f"{count} files that are"
        return f"skipped {files} not text: {shown}{', ...' * (count > _SKIPPED_SHOWN)}"


@contextmanager
def _progress(files: Sequence[TextFile]) -> Iterator[Callable[[int], None] | None]:
    """Show a bar on standard error, and give a function that advances it by some bytes."""
    from rich.console import Console
    from rich.progress import DownloadColumn, Progress

    paths = [file.path for file in files if file.text is None]
    is_sized = all(path and path.is_file() for path in paths)
    total = sum(path.stat().st_size for path in paths if path) if is_sized else None
    if total is not None and total < _LONG_JOB_BYTES:
        yield None
        return
    columns = (*Progress.get_default_columns(), DownloadColumn())
    # No refresh thread: worker processes may be forked while the bar is up.
    options: Any = {"auto_refresh": False, "transient": True, "redirect_stdout": False}
    with Progress(*columns, console=Console(stderr=True), **options) as progress:
        task = progress.add_task("Tagging", total=total)

        def advance(size: int) -> None:
            before = progress.tasks[task].completed
            is_due = before // _LONG_JOB_BYTES != (before + size) // _LONG_JOB_BYTES
            progress.update(task, advance=size, refresh=is_due)

        yield advance
