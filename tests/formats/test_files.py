"""Encodings, compression, binaries, folders and suffixes."""

import bz2
import codecs
import gzip
import json
import lzma
import os
import random
import zipfile
from pathlib import Path

import pytest
from commands import forms, printed, records, refusal, run, save

from spacy_it_ctxtagger.files import reading

TEXT = "Perché l’amico è già lì? Costa 3 €."
PDF = b"%PDF-1.4\n1 0 obj\n<< /Type /Catalog >>\nendobj\n"
PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256))


@pytest.mark.parametrize(
    ("data", "encoding"),
    [
        (codecs.BOM_UTF16_LE + TEXT.encode("utf-16-le"), None),
        (codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"), None),
        (TEXT.encode("utf-8-sig"), "cp1252"),
        *(
            (TEXT.encode(name), name)
            for name in "cp1252 mac_roman utf-16-be utf-32 utf-7".split()
        ),
    ],
)
def test_a_mark_or_the_option_decides_the_encoding(data, encoding):
    [record] = records(save("a.txt", data), *["--encoding", encoding] * bool(encoding))
    assert record["text"] == TEXT


@pytest.mark.parametrize(
    ("encoding", "advice"),
    [
        ("cp1252", "cp1252 for Excel"),
        *((name, name) for name in ("utf-16-le", "utf-16-be", "utf-32")),
    ],
)
def test_a_wrong_encoding_names_the_likely_one(encoding, advice):
    assert f"--encoding {advice}" in refusal("tag", save("a.txt", TEXT.encode(encoding)))


def test_a_bad_byte_is_placed_across_blocks(monkeypatch):
    monkeypatch.setattr(reading, "BLOCK_BYTES", 7)
    assert "line 4, column 12" in refusal(
        "tag", save("a.txt", "è\r\n".encode() * 3 + b"la mia citt\xe0 va")
    )


@pytest.mark.parametrize(("suffix", "module"), [(".gz", gzip), (".BZ2", bz2), (".xz", lzma)])
def test_compression_in_and_out(suffix, module):
    data = module.compress(b"text\nUno\n")
    written = run("lemmatize", save(f"a.csv{suffix}", data), output=f"b.jsonl{suffix}")
    assert json.loads(module.decompress(written)) == {"text": "Uno", "lemmas": "uno"}
    for damaged in (data[:-9], b"not compressed"):
        assert "cannot be read" in refusal("tag", save(f"a.csv{suffix}", damaged))


def test_a_binary_is_refused_by_what_it_is():
    with zipfile.ZipFile("a.docx", "w") as archive:
        archive.writestr("word/document.xml", "<w/>")
    kinds = {
        "Word": "a.docx",
        "PDF": save("pdf.txt", PDF),
        "PNG": save("png.csv", PNG),
        "RTF": save("a.rtf", r"{\rtf1 Ciao}"),
        "Excel": save("a.xls", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)),
        "a binary file": save("a.xml", random.Random(0).randbytes(900)),
    }
    for kind, path in kinds.items():
        for options in ([], ["--encoding", "latin-1"]):
            message = refusal("tag", path, *options)
            assert kind in message and "encoding" not in message
    assert forms(save("car.txt", "BMW è una marca")) == ["BMW è una marca"]


def test_a_folders_binaries_are_skipped_and_counted(capsys):
    save("in/a.pdf", PDF)
    save("in/c.png", PNG)
    assert "skipped 2 files" in refusal("tag", "in")
    save("in/b.txt", "Uno")
    assert forms("in") == ["Uno"]
    assert "skipped 2 files that are not text" in capsys.readouterr().err


def test_an_empty_folder_leaves_the_old_output():
    save("in/.hidden", "Uno")
    save("out", "precious")
    assert "no files" in refusal("tag", "in")
    assert Path("out").read_text() == "precious"


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
def test_linked_folders_are_followed_once():
    save("in/real/a.txt", "Uno")
    save("other/b.txt", "Due")
    links = {"again": "real", "loop": ".", "up": "..", "x": "../other", "y": "../other"}
    for name, target in links.items():
        Path("in", name).symlink_to(target)
    assert [one["source"] for one in records("in")] == ["in/real/a.txt", "in/x/b.txt"]
    Path("in", "lost").symlink_to("nowhere")
    assert "lost: the link leads nowhere" in refusal("tag", "in")


@pytest.mark.parametrize(
    ("output", "start"),
    [
        ("a.vrt", b"<doc>"),
        ("a.JSONL", b'{"text"'),
        ("a.json", b'[\n{"text"'),
        ("a.html", b"<!DOCTYPE"),
        ("a.spacy", b"x"),
        ("a.txt", b"# newdoc"),
    ],
)
def test_the_outputs_suffix_picks_the_format(output, start):
    assert run("tag", "-t", "Uno", output=output).startswith(start)
    assert run("tag", "-t", "Uno", "-f", "conllu", output=output).startswith(b"# newdoc")


def test_a_suffix_that_tag_cannot_write_points_to_lemmatize():
    assert "ctxtagger lemmatize" in refusal("tag", "-t", "Uno", output="a.csv")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "Uno due.\r\n \r\n\r\nLa citta\u0300\r\nè qui.\r\n\r\n"),
        ("a.csv", 'Titolo\r\nid;text\r\n1;"Uno\r\ndue"\r\n2;Tre\r\n'),
        (
            "a.json",
            '[\n {"text": "Uno \\u00e8",\n  "n": 1.5e10, "b": true},\n {"text": null}\n]',
        ),
        ("a.xml", "<text><p>Uno <hi>du</hi>e appro-\n   vato\n  qui.</p>\n<p>Tre</p></text>"),
        ("a.html", "<p>Uno <b>du</b>e &egrave;\n  qui.<p>Tre"),
        (
            "a.vrt",
            '<doc a="1">\n<s>\nUno\tX\n<g/>\n,\ndue\n</s>\n<g/>\n<s>\nTre\n</s>\n</doc>\n',
        ),
        ("a.vtt", "WEBVTT\n\nuno\n00:01.0 --> 00:02.0\nUno\n\ndue\n00:03.0 --> 00:04.0\nDue\n"),
        ("a.srt", "1\n0:0:1,0 --> 0:0:2,0\nUno\n12\n\n2\n0:0:3,0 --> 0:0:4,0\nDue\n"),
    ],
)
def test_where_a_block_ends_changes_nothing(name, content, monkeypatch):
    expected = printed("tag", save(name, content), "-f", "vertical")
    for size in (1, 5):
        monkeypatch.setattr(reading, "BLOCK_BYTES", size)
        assert printed("tag", name, "-f", "vertical") == expected


@pytest.mark.parametrize("suffix", "csv jsonl json xml html vrt srt vtt".split())
def test_an_empty_file_has_no_tokens(suffix):
    assert records(save(f"a.{suffix}", "")) == []


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ('<?xml version="1.0"?><p>Ciao</p>', "xml"),
        ("<!doctype html><p>Ciao", "html"),
        ('{"text": "Ciao"}', "jsonl"),
        ('[\n  {\n    "text": "Ciao"}]', "jsonl"),
    ],
)
def test_another_format_is_not_taken_for_running_text(content, name):
    path = save("export.1", content)
    assert f"--input-format {name}," in refusal("tag", path)
    assert printed("lemmatize", path, "-i", name, "-f", "text") == "ciao\n"
    assert len(printed("lemmatize", path, "-i", "text").split()) > 3


@pytest.mark.parametrize("option", [("--text-field", "Testo"), ("--delimiter", "tab")])
def test_a_tables_options_need_a_table(option):
    assert "--input-format" in refusal(
        "lemmatize", save("a.txt", "id\tTesto\n1\tCiao\n"), *option
    )


@pytest.mark.parametrize("output", ["a.xlsx", "a.jsonl", "a.html"])
def test_a_list_is_not_written_under_another_formats_name(output):
    assert "does not write" in refusal("count", "-t", "Ciao", output=output)


def test_a_folders_styles_and_schemas_are_skipped_and_counted(capsys):
    save("tei/a.xml", "<p>Cani</p>")
    save("tei/stile.css", "p { color: red }")
    save("tei/schema.rng", '<?xml version="1.0"?><grammar/>')
    assert printed("lemmatize", "tei") == "cane\n"
    assert "skipped 2 files" in capsys.readouterr().err
