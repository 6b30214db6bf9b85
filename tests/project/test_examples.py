import re

import pytest
from support import PROSE, ROOT, TOY, python

from spacy_it_ctxtagger.jobs.job import Job


def test_two_characters(tmp_path):
    pytest.importorskip("sklearn")
    places = "al porto,in barca,sul molo,di notte,con calma,da anni,a riva,per ore".split(",")
    lines = [f"Nino pesca i tonni {place}. Ada scrive le lettere {place}." for place in places]
    novel = tmp_path / "novel.txt"
    novel.write_text("\n\n".join([*lines, *lines, "Nino saluta Ada."]))
    output = python(ROOT / "examples/two_characters.py", novel, "Nino", "Ada").stdout.decode()
    assert "Nino: 16 sentences\nAda: 16 sentences" in output
    rows = re.findall(r"(\S+): \d+ terms, sparsity \S+ accuracy 100.0%", output)
    assert rows == ["binary", "count", "TF-IDF"]


def test_dask_matches_one_process_and_resumes(tmp_path):
    pytest.importorskip("distributed")
    sources, outputs = tmp_path / "in", tmp_path / "out"
    (sources / "sub").mkdir(parents=True)
    names = ["a.txt", "b.txt", "sub/a.txt", "bad.txt"]
    for count, name in enumerate(names, 1):
        (sources / name).write_text(PROSE * count, "cp1252" if "bad" in name else "utf-8")
    command = (ROOT / "examples/dask_folder.py", sources, outputs)
    failed = python(*command, check=False)
    assert failed.returncode == 1 and b"bad.txt, line 1" in failed.stderr
    finished = {path: path.stat().st_mtime_ns for path in outputs.rglob("*.conllu")}
    assert len(finished) == 3

    (sources / "bad.txt").write_text(PROSE, "utf-8")
    assert b"Tagged 1 files" in python(*command).stdout
    assert finished == {path: path.stat().st_mtime_ns for path in finished}
    job = Job()
    for name in names:
        job.tag_file(sources / name, tmp_path / "alone")
        assert (outputs / f"{name}.conllu").read_bytes() == (tmp_path / "alone").read_bytes()


def test_benchmark_runs(peer, tmp_path):
    pytest.importorskip("pycrfsuite")
    pytest.importorskip("ufal.udpipe")
    (tmp_path / "text.txt").write_text(PROSE, "utf-8")
    options = [
        "--text",
        "text.txt",
        "--gold",
        TOY,
        "--train",
        TOY,
        "--peer",
        peer,
        "--rounds",
        1,
    ]
    output = python(ROOT / "benchmarks/compare.py", *options, cwd=tmp_path).stdout.decode()
    assert len(re.findall(r"\d× \|", output)) == 12
    assert float(re.search(r"\| CRFsuite \| ([\d.]+) \|", output)[1]) > 90


def test_interface_benchmark_runs(peer, tmp_path):
    (tmp_path / "text.txt").write_text(PROSE, "utf-8")
    files = {"text": "text.txt", "book": "text.txt", "tweets": TOY, "treebank": TOY}
    options = [f"--{name}={value}" for name, value in (files | {"peer": peer}).items()]
    output = python(ROOT / "benchmarks/interfaces.py", *options, cwd=tmp_path).stdout.decode()
    assert len(re.findall(r"\d× \|", output)) == 20


def test_tutorial_protocol_runs():
    pytest.importorskip("torch")
    output = python(ROOT / "benchmarks/tutorial.py", TOY, "--epochs", 1).stdout.decode()
    assert len(re.findall(r"`window\w*` \| [\d,]+ \| \d+ \| \d+\.\d", output)) == 4
