"""Run the commands in this process, which saves starting one for each test."""

import json
from functools import cache
from pathlib import Path
from unittest import mock

import pytest
from typer.main import get_command

from spacy_it_ctxtagger import load
from spacy_it_ctxtagger.cli.main import app
from spacy_it_ctxtagger.errors import InputError

_load, _command = cache(load), get_command(app)


def save(name, content):
    """Write a file in the current folder, with its line ends as they are."""
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def run(*args, output="out"):
    """Give the bytes that a command writes."""
    with (
        mock.patch("spacy_it_ctxtagger.jobs.task.load", _load),
        mock.patch("spacy_it_ctxtagger.cli.options.import_spacy"),
    ):
        _command.main([*map(str, args), "-o", output], standalone_mode=False)
    return Path(output).read_bytes()


def printed(*args):
    return run(*args).decode()


def records(*args):
    return [json.loads(line) for line in run("tag", *args, "-f", "jsonl").splitlines()]


def forms(*args):
    """Give each sentence's tokens, joined by spaces."""
    return [
        " ".join(t["text"] for t in one["tokens"] if span["start"] <= t["start"] < span["end"])
        for one in records(*args)
        for span in one["sentences"]
    ]


def outline(*args):
    """Give a vertical file's tags and words, joined by spaces."""
    lines = printed("tag", *args, "-f", "vertical", "--columns", "word").splitlines()
    return " ".join(lines)


def refusal(*args, **options):
    with pytest.raises(InputError) as caught:
        run(*args, **options)
    return str(caught.value)
