import gzip
import json
import os
import signal
import subprocess
import sys
import time

import pytest
from support import (
    FIXTURES,
    PROSE,
    SENTENCE,
    ctxtagger,
    failure,
    pipeline,
    python,
    toy_examples,
    train,
)

COMMAND = [sys.executable, "-m", "spacy_it_ctxtagger"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX terminals and signals")


@pytest.fixture(scope="module")
def long_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("long") / "long.txt"
    path.write_text("".join(f"{i}. {PROSE}\n\n" for i in range(5000)), encoding="utf-8")
    return path


def test_text_stdin_and_file_agree_in_an_ascii_locale(tmp_path):
    text = "La città è lì."
    path = tmp_path / "città [1] *" / "già.txt"
    path.parent.mkdir()
    path.write_text(text, encoding="utf-8")
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    outputs = {
        ctxtagger("tag", "--text", text, env=ascii_only).stdout,
        ctxtagger("tag", input=text.encode(), env=ascii_only).stdout,
        ctxtagger("tag", path.parent, env=ascii_only).stdout,
        ctxtagger("tag", "--encoding", "utf-16", input=text.encode("utf-16")).stdout,
    }
    [output] = outputs
    assert "2\tcittà\tcittà\tNOUN" in output.decode()


def test_folders_gzip_and_formats_by_name(tmp_path):
    (tmp_path / "in" / "sub").mkdir(parents=True)
    (tmp_path / "in" / ".hidden").write_bytes(b"\xff")
    (tmp_path / "in" / "a.jsonl").write_text('{"body": "Uno."}')
    (tmp_path / "in" / "sub" / "b.txt.gz").write_bytes(gzip.compress(b"Due."))
    ctxtagger("tag", "in", "--text-field", "body", "-f", "jsonl", "-o", "out.gz", cwd=tmp_path)
    first, second = map(
        json.loads, gzip.decompress((tmp_path / "out.gz").read_bytes()).splitlines()
    )
    assert (first["body"], second["text"]) == ("Uno.", "Due.")
    assert second["source"] == os.path.join("in", "sub", "b.txt.gz")


def test_two_processes_keep_the_order(long_file):
    assert ctxtagger("tag", long_file, "-p", 2).stdout == ctxtagger("tag", long_file).stdout


def test_entities():
    text = "Ieri Giulia Moretti è andata a Palermo."
    output = ctxtagger("tag", "--text", text, "--entities", "-f", "vertical").stdout.decode()
    assert "Giulia\tSP\tGiulia\tB-PER\nMoretti\tSP\tMoretti\tI-PER\n" in output


def test_a_users_model(tmp_path):
    nlp = pipeline()
    train(nlp, toy_examples(nlp, FIXTURES / "english.conllu"), 80).to_disk(tmp_path)
    done = ctxtagger(
        "tag",
        "-t",
        "A cat sees the birds. She walked to Paris.",
        "-m",
        tmp_path,
        "-f",
        "vertical",
    )
    assert done.stdout.decode().count("<s>") == 2
    assert "cat\tNN\tcat" in done.stdout.decode()


def test_errors_are_one_line_and_spare_the_files(tmp_path):
    good, bad, output = (tmp_path / name for name in ("a.txt", "b.txt", "out"))
    good.write_text(SENTENCE)
    bad.write_bytes(b"citt\xe0")
    output.write_text("precious")
    assert "b.txt, line 1, column 5" in failure("tag", good, bad, "-o", output)
    assert "also be the output" in failure("tag", good, "-o", tmp_path / "." / "a.txt")
    assert "also be the output" in failure("tag", tmp_path, "-o", output)
    with good.open() as stdin:
        assert "also be the output" in failure("tag", "-o", good, stdin=stdin)
    assert "no such file" in failure("tag", tmp_path / "\x1b[2Jmissing")
    assert "\x1b" not in failure("tag", tmp_path / "\x1b[2Jmissing")
    assert "not a text encoding" in failure("tag", good, "--encoding", "klingon")
    assert "cannot be loaded" in failure("tag", good, "--model", tmp_path)
    assert "xml" in failure("tag", good, "--format", "xml")
    assert (good.read_text(), output.read_text()) == (SENTENCE, "precious")
    assert sorted(tmp_path.iterdir()) == [good, bad, output]


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_an_interrupted_run_leaves_the_output_untouched(name, tmp_path):
    stop, output = getattr(signal, name), tmp_path / "out"
    output.write_text("precious")
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    # A test run in the background would pass on an ignored signal.
    pipes["preexec_fn"] = lambda: signal.signal(stop, signal.SIG_DFL)
    with subprocess.Popen([*COMMAND, "tag", "-o", output], **pipes) as process:
        while len(list(tmp_path.iterdir())) < 2 and process.poll() is None:
            time.sleep(0.05)
        time.sleep(0.2)
        process.send_signal(stop)
        assert process.wait() == 128 + stop
        assert process.stderr.read() == b""
    assert [path.read_text() for path in tmp_path.iterdir()] == ["precious"]


@pytest.mark.parametrize("processes", ["1", "2"])
def test_head_ends_quietly(long_file, processes):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "tag", long_file, "-p", processes], **pipes) as process:
        assert process.stdout.readline() == b"# newdoc\n"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def on_terminal(*args):
    script = "import pty, sys; pty.spawn(sys.argv[1:])"
    return python(
        "-c", script, *COMMAND, *args, env=os.environ | {"TERM": "xterm"}
    ).stdout.decode()


@posix_only
def test_a_terminal_gets_a_table_and_a_progress_bar(long_file, tmp_path):
    assert "preposition + definite article" in on_terminal("tag", "--text", SENTENCE)
    assert "Tagging" in on_terminal("tag", long_file, "-o", tmp_path / "out")


def test_explain():
    assert "ausiliare" in ctxtagger("explain", "va").stdout.decode()
    assert len(ctxtagger("explain").stdout.splitlines()) == 50
    assert "not an ISDT tag" in failure("explain", "NN")
