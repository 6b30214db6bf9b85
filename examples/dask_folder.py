"""Tag a folder of files on Dask Distributed, writing a CoNLL-U file for each.

    python examples/dask_folder.py texts/ tagged/ [--scheduler tcp://HOST:8786]

Every worker must see both folders. An output appears only once it is whole, so running
the command again after a failure redoes only the files that are missing or have changed.
"""

import sys
import threading
from pathlib import Path
from typing import Annotated

import typer
from distributed import Client, as_completed, get_worker
from distributed.diagnostics.plugin import WorkerPlugin

from spacy_it_ctxtagger.corpus import Job


class Tagger(WorkerPlugin):
    """Loads the model once, when a worker starts."""

    name = "ctxtagger"

    def setup(self, worker: object) -> None:
        self.job = Job("conllu")
        # A job serves one thread. For speed, give each worker a single thread.
        self.lock = threading.Lock()


def tag_file(source: Path, output: Path) -> None:
    tagger = get_worker().plugins[Tagger.name]
    with tagger.lock:
        tagger.job.tag_file(source, output)


def main(
    sources: Annotated[Path, typer.Argument(exists=True, file_okay=False, resolve_path=True)],
    outputs: Annotated[Path, typer.Argument(file_okay=False, resolve_path=True)],
    pattern: Annotated[str, typer.Option(help="Which files to tag.")] = "*.txt",
    scheduler: Annotated[str | None, typer.Option(show_default="a local cluster")] = None,
    workers: Annotated[int, typer.Option(help="Of the local cluster.")] = 2,
) -> None:
    """Tag each file of SOURCES into OUTPUTS."""
    pending = {}
    for source in sorted(sources.rglob(pattern)):
        output = outputs / f"{source.relative_to(sources)}.conllu"
        is_done = output.exists() and output.stat().st_mtime >= source.stat().st_mtime
        if source.is_file() and outputs not in source.parents and not is_done:
            pending[source] = output
    local = {"n_workers": workers, "threads_per_worker": 1, "dashboard_address": None}
    with Client(scheduler) if scheduler else Client(host="127.0.0.1", **local) as client:
        client.register_plugin(Tagger())
        futures = client.map(tag_file, list(pending), list(pending.values()), pure=False)
        errors = [error for future in as_completed(futures) if (error := future.exception())]
    print(f"Tagged {len(pending) - len(errors)} files.")
    if errors:
        sys.exit("\n".join(map(str, errors)))


if __name__ == "__main__":
    typer.run(main)
