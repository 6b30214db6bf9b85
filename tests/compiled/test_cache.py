"""The disk cache, on a copy of `compiled` that other processes use."""

import os
import shutil

import pytest
from support import ROOT, failure, python

USE = """
import numpy as np
from package.compiled.word_table import _hash_each
print(_hash_each(np.array([97, 0], np.uint32), 0, 1)[0], len(_hash_each.stats.cache_hits))
"""
# No file can grow past this size, which an index fits in and machine code does not.
FILL_DISK = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000))"


def run(folder, prelude=""):
    """Give a compiled function's result, and whether it came from the cache."""
    env = os.environ | {"NUMBA_CACHE_DIR": "", "PYTHONDONTWRITEBYTECODE": "1"}
    result, hits = python("-c", prelude + USE, cwd=folder, env=env).stdout.split()
    return int(result), bool(int(hits))


@pytest.fixture(scope="module")
def compiled_once(tmp_path_factory):
    folder, source = tmp_path_factory.mktemp("compiled"), ROOT / "spacy_it_ctxtagger"
    ignore = shutil.ignore_patterns("__pycache__")
    shutil.copytree(source / "compiled", folder / "package" / "compiled", ignore=ignore)
    shutil.copy(source / "errors.py", folder / "package")
    return folder, run(folder)[0]


@pytest.fixture
def warm(compiled_once, tmp_path):
    folder, result = compiled_once
    return shutil.copytree(folder, tmp_path / "copy"), result


def change_callee(folder):
    path = folder / "package" / "compiled" / "hashing.py"
    path.write_text(path.read_text().replace("0x100000001B3", "0x100000001B5"))


def test_a_change_in_another_file_is_noticed(warm):
    folder, result = warm
    assert run(folder) == (result, True)
    change_callee(folder)
    assert run(folder)[0] != result


@pytest.mark.parametrize(
    ("files", "damage"),
    [
        ("*.nbi", lambda data: data[:40]),
        ("*.nbc", lambda data: data[:-40]),
        ("*.nbc", lambda data: data[:1000] + bytes(3000) + data[4000:]),
    ],
)
def test_a_damaged_file_costs_one_recompile(warm, files, damage):
    folder, result = warm
    for path in folder.rglob(files):
        path.write_bytes(damage(path.read_bytes()))
    assert [run(folder), run(folder)] == [(result, False), (result, True)]


def test_a_full_disk_costs_a_recompile_and_revives_no_old_code(warm):
    pytest.importorskip("resource")
    folder, old_result = warm
    change_callee(folder)
    result, _ = run(folder, FILL_DISK)
    assert result != old_result
    assert run(folder) == (result, False)


def test_disabling_the_compiler_is_refused_in_one_line():
    env = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    assert "unset NUMBA_DISABLE_JIT" in failure("tag", "--text", "Ciao.", env=env)
