"""Pipes, signals and the standard streams."""

import errno
import os
import select
import signal
import subprocess
import sys

import pytest
from support import ctxtagger

from spacy_it_ctxtagger.cli.options import quiet_when_reader_leaves

COMMAND = [sys.executable, "-m", "spacy_it_ctxtagger"]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX pipes and signals")


def next_line(stream):
    """Read a line. The wait is only there so that a failure does not hang."""
    assert select.select([stream], [], [], 300)[0]
    return stream.readline()


def test_version():
    assert ctxtagger("--version").stdout.startswith(b"ctxtagger 0.")


@posix_only
@pytest.mark.parametrize("options", [[], ["-i", "lines", "-p", "2"]])
def test_slow_lines_are_answered_as_they_come(options):
    with subprocess.Popen([*COMMAND, "lemmatize", *options], **PIPES) as process:
        for line, answer in (b"I cani.\n", b"il cane .\n"), (b"I gatti!\n", b"il gatto !\n"):
            process.stdin.write(line)
            assert next_line(process.stdout) == answer
        assert process.communicate()[0] == b""


@posix_only
def test_standard_output_by_name_is_appended_to(tmp_path):
    log = tmp_path / "log"
    log.write_text("old\n")
    with log.open("ab") as stream:
        arguments = ["lemmatize", "-t", "I cani", "-o", "/dev/stdout"]
        subprocess.run([*COMMAND, *arguments], stdout=stream, check=True)
    assert log.read_text() == "old\nil cane\n"


@posix_only
def test_workers_end_when_the_job_is_killed():
    arguments = ["lemmatize", "-i", "lines", "-p", "2"]
    with subprocess.Popen([*COMMAND, *arguments], **PIPES) as process:
        process.stdin.write(b"I cani\n")
        assert next_line(process.stdout) == b"il cane\n"
        process.send_signal(signal.SIGKILL)
        # The pipe ends only when no worker has it open.
        assert next_line(process.stdout) == b""


def test_windows_closed_pipe_ends_quietly(tmp_path, monkeypatch):
    with (tmp_path / "stdout").open("w") as stream:
        monkeypatch.setattr(sys, "stdout", stream)
        with quiet_when_reader_leaves():
            raise OSError(errno.EINVAL, "Invalid argument")
        with pytest.raises(OSError), quiet_when_reader_leaves(writes_stdout=False):
            raise OSError(errno.EINVAL, "Invalid argument")
        with pytest.raises(OSError), quiet_when_reader_leaves():
            raise OSError(errno.ENOSPC, "No space left on device")
