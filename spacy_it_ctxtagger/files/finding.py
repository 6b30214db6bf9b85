"""List the files that a user names, and those in their folders."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..errors import InputError

# Hidden files, and the marks that Spark and Hadoop leave beside a table's parts.
_UNLISTED = re.compile(r"\.|_(?:SUCCESS|(?:common_)?metadata|(?:started|committed)_\w+)$")


def find_files(paths: Sequence[Path]) -> list[Path | None]:
    """List the files among and under `paths`, but not hidden ones. None stands for `-`."""
    files: list[Path | None] = []
    for path in paths:
        if str(path) == "-":
            files.append(None)
        elif path.is_dir():
            if not (found := sorted(_files_under(path))):
                raise InputError(f"{path}: the folder has no files")
            files += found
        elif path.exists():
            files.append(path)
        else:
            raise InputError(f"{path}: no such file or folder")
    return files


def _files_under(top: Path) -> Iterator[Path]:
    """Visit each folder once, by its own name if it has one here, or else by a link."""
    folders, visited = [top], set()
    links: list[Path] = []
    while folders or links:
        folder = folders.pop() if folders else links.pop(0)
        if (real := folder.resolve()) in visited:
            continue
        visited.add(real)
        for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
            path = Path(entry)
            if _UNLISTED.match(entry.name):
                continue
            if not path.exists():
                raise InputError(f"{path}: the link leads nowhere")
            if entry.is_file():
                yield path
            elif entry.is_dir() and not entry.is_symlink():
                folders.append(path)
            elif entry.is_dir() and path.resolve() not in top.resolve().parents:
                links.append(path)
