"""JSON, lines, subtitles, broken words and treebanks: nothing of the user's is lost."""

import json
from xml.etree import ElementTree

import conllu
import pytest
import spacy
from commands import forms, outline, printed, records, refusal, run, save
from spacy.tokens import DocBin

from spacy_it_ctxtagger.files import reading
from spacy_it_ctxtagger.formats import cutting
from spacy_it_ctxtagger.formats.readers import json as json_reader
from spacy_it_ctxtagger.jobs import task

NUMBERS = f'"a":{"9" * 5000},"b":0.10000000000000000000001,"c":1e400,"d":1.10'


def docs_of(*args):
    data = run("tag", *args, "-f", "docbin")
    return list(DocBin(store_user_data=True).from_bytes(data).get_docs(spacy.blank("it").vocab))


@pytest.mark.parametrize("command", [["tag", "-f", "jsonl"], ["lemmatize"]])
def test_a_record_comes_back_as_typed(command):
    own = f'{{{NUMBERS},"k":1, "k":2,"text":"Perche\\u0301\\u00a0no"'
    assert printed(*command, save("a.jsonl", own + "}\n")).startswith(own + ",")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.ndjson", '{"id": 1, "text": "Uno"}\r\n\r\n{"id": 2, "text": "Due"}'),
        ("a.json", json.dumps([{"id": 1, "text": "Uno"}, {"id": 2, "text": "Due"}], indent=2)),
        ("a.jsonl", '[{"id": 1, "text": "Uno"}, {"id": 2, "text": "Due"}]'),
        ("a.json", '{\n"id": 1, "Text": "Uno"\n}{"id": 2, "Text": "Due"}'),
    ],
)
def test_the_layouts_of_json(name, content):
    found = records(save(name, content))
    assert [(one["id"], one["tokens"][0]["text"]) for one in found] == [(1, "Uno"), (2, "Due")]
    assert len(json.loads(run("lemmatize", name, output="b.json"))) == 2


def test_a_null_or_empty_text_is_a_record():
    texts = [
        "{}",
        '{"text": null}',
        '{"text": ""}',
        '{"text": NaN}',
        '{"a": 1}',
        '{"text": 12}',
    ]
    path = save("a.jsonl", "\n".join(texts))
    assert [len(one["tokens"]) for one in records(path)] == [0, 0, 0, 0, 0, 1]
    assert [len(doc) for doc in docs_of(path)] == [0, 0, 0, 0, 0, 1]
    assert outline(path).count("<doc") == len(printed("lemmatize", path).splitlines()) == 6


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            '{"id": 1}\n{"body": "a"}',
            "no field 'text'. Name one with --text-field: 'id', 'body'",
        ),
        ('[{"text": "a"},\n', "line 2: the file ends before its array does"),
        ('[{"text": "a"}\n{"text": "b"}]', "line 2: expected a comma"),
        ('{"text": "a",\n\n"b": x}\n', "line 1: not valid JSON: Expecting value on line 3"),
        *(
            (f'{{"text": "a", "b": {"[" * n}{"]" * n}}}', "more than 256 deep")
            for n in (256, 10**5)
        ),
        ('{"text": "' + "a " * 200_000, "longer than 300,000"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_json(content, message, monkeypatch):
    monkeypatch.setattr(json_reader, "MAX_LINE_LENGTH", 300_000)
    assert message in refusal("tag", save("a.json", content))


def test_odd_values_give_output_that_reads_back():
    odd, deep = "Ciao\\u0000mondo \\u001b \\uffff \\ud83d", "[" * 255 + "]" * 255
    path = save("a.jsonl", f'{{{NUMBERS},"n":7,"{odd}":"{odd}","e":{deep},"text":"{odd}"}}')
    treebank = save("a.conllu", run("tag", path))
    assert NUMBERS.replace(":", ": ").replace(",", ", ") in treebank.read_text("utf-8")
    assert run("tag", treebank).count(b"\n") == treebank.read_bytes().count(b"\n")
    assert ElementTree.fromstring(run("tag", path, "-f", "vertical")).get("d") == "1.10"
    assert json.loads(run("tag", path, "-f", "jsonl"), parse_int=str)["tokens"]
    [doc] = docs_of(path)
    assert [doc.user_data[name] for name in "acdn"] == ["9" * 5000, "1e400", 1.1, 7]
    for command in (
        ["tag", "-f", "html"],
        ["tag", "-f", "table"],
        ["count"],
        ["lemmatize", "-f", "csv"],
    ):
        assert "\0" not in printed(*command, path)


def test_lines_gives_a_record_for_each_line(monkeypatch):
    long = "Il gatto dorme sempre. " * 40
    monkeypatch.setattr(task, "PARAGRAPH_LENGTH", 100)
    monkeypatch.setattr(cutting, "PARAGRAPH_LENGTH", 100)
    path = save("a.txt", f"Uno\n\n{long}\n \nDue\n")
    assert [len(one["tokens"]) for one in records(path, "-i", "lines")] == [1, 0, 200, 0, 1]
    assert len(printed("lemmatize", path, "-i", "lines").splitlines()) == 5
    tree = ElementTree.fromstring(f"<all>{outline(path, '-i', 'lines')}</all>")
    assert [[len(paragraph) for paragraph in doc] for doc in tree] == [[1], [], [40], [], [1]]
    ids = [one.metadata["sent_id"] for one in conllu.parse(printed("tag", path, "-i", "lines"))]
    assert len(set(ids)) == 42
    monkeypatch.setattr(reading, "MAX_LINE_LENGTH", 500)
    monkeypatch.setattr(reading, "BLOCK_BYTES", 64)
    assert "line 3: longer than 500" in refusal("tag", path, "-i", "lines")


@pytest.mark.parametrize("command", ["tag", "lemmatize"])
@pytest.mark.parametrize("options", [["a.jsonl"], ["a.txt", "-i", "lines"]])
def test_a_long_record_is_written_in_parts_as_if_whole(command, options, monkeypatch):
    texts = ["Uno", " " * 150 + "Il gat\xadto dorme sempre. " * 20 + " " * 150, "Due"] * 2
    save("a.txt", "\n".join(texts))
    save("a.jsonl", "\n".join(json.dumps({"text": text, "source": 1}) for text in texts))
    expected = json.loads(run(command, *options, "-f", "json"))
    for module in (task, cutting):
        monkeypatch.setattr(module, "PARAGRAPH_LENGTH", 100)
    monkeypatch.setattr(task, "CHARACTERS_PER_BATCH", 200)
    assert json.loads(run(command, *options, "-f", "json", "-p", 2)) == expected
    assert [*map(json.loads, run(command, *options, "-f", "jsonl").splitlines())] == expected


@pytest.mark.parametrize(
    ("typed", "mended"),
    [
        ("appro-\nvato", "approvato"),
        ("appro- \r\n  vato", "approvato"),
        ("ap\xadpro\xad\nvato", "approvato"),
        ("appro¬\nvato", "approvato"),
        ("APPRO-\nVATO", "APPROVATO"),
        ("porta-\nfoglio", "portafoglio"),
        ("Garibal-\ndi", "Garibaldi"),
        ("sgnac-\ncavano", "sgnaccavano"),
        ("Friuli-\nVenezia", "Friuli-Venezia"),
        ("qualità-\nprezzo", "qualità-prezzo"),
        ("part-\ntime", "part-time"),
        ("Part-\ntime", "Part-time"),
        ("anti-\ninfiammatori", "anti-infiammatori"),
        ("fai-\nda-te", "fai-da-te"),
        ("fai-da-\nte", "fai-da-te"),
        ("ex-\nmoglie", "ex-moglie"),
        ("ex-\ntra", "extra"),
        ("can-\ntavan", "cantavan"),
        ("rilegge-\ntelo", "rileggetelo"),
        ("Covid-\n19", "Covid-19"),
        ("pre-\ne post", "pre- e post"),
        ("uno -\ndue", "uno - due"),
    ],
)
def test_a_broken_word_is_tagged_whole(typed, mended):
    broken, whole = (printed("tag", "-t", f"Ha {one} tutto") for one in (typed, mended))
    assert broken == whole


def test_offsets_index_the_broken_text():
    texts = ["Ha appro-\nvato la legge del-\nla città", "", "Nel Friuli-\nVenezia ri\xadde"]
    path = save("a.jsonl", "\n".join(json.dumps({"text": text}) for text in texts))
    first, _, last = records(path)
    for record in (first, last):
        assert all(record["text"][t["start"] : t["end"]] == t["text"] for t in record["tokens"])
    assert [
        t["lemma"] for t in first["tokens"]
    ] == "avere,approvare,il,legge,di il,città".split(",")
    assert [word["form"] for word in first["tokens"][4]["words"]] == ["di", "la"]
    assert [doc.text for doc in docs_of(path)] == texts


def test_subtitles():
    save(
        "a.srt",
        "1\r\n00:00:01,000 --> 00:00:02,500\r\n{\\an8}<i>Sono le</i>\r\n12\r\n\r\n"
        "2\r\n00:00:03,000 --> 00:00:04,000 X1:5\r\n\r\n"
        "3 \r\n00:00:05,000 --> 00:00:06,000\r\n- Vieni?\r\n- Se 1 < 2\r\n",
    )
    save(
        "a.vtt",
        "WEBVTT titolo\nKind: captions\n\nSTYLE\n::cue { color: red }\n\n"
        "00:01.000 --> 00:02.000 align:start\n<v Anna>Pane &amp; <00:01.500><c>vino</c>\n\n"
        "NOTE da rifare\n\nfine\n01:00:03.000 --> 01:00:04.000\nCiao\n",
    )
    assert [list(one.values())[:4] for one in records("a.srt") + records("a.vtt")] == [
        ["1", "00:00:01,000", "00:00:02,500", "Sono le 12"],
        ["2", "00:00:03,000", "00:00:04,000", ""],
        ["3", "00:00:05,000", "00:00:06,000", "- Vieni?\n- Se 1 < 2"],
        ["00:01.000", "00:02.000", "Anna", "Pane & vino"],
        ["fine", "01:00:03.000", "01:00:04.000", "Ciao"],
    ]
    assert "expected a cue" in refusal("tag", save("b.srt", "Solo testo."))
    cues = "1\n00:00:01,000 --> 00:00:02,000\nUno\n\n2\n00:0x:03 --> 4\nDue\n"
    assert "line 6: '00:0x:03 --> 4' is not" in refusal("tag", save("b.srt", cues))


def test_retagging_keeps_a_treebank_valid():
    lines = [
        "# newdoc id = a",
        "",
        "# text = Prima\u00a0della ca sa",
        "1\tPrima\t_\t_\t_\tExtPos=ADP\t3\tcase\t_\t_",
        "2\tdella\t_\t_\t_\t_\t1\tfixed\t_\t_",
        "3\tca\t_\t_\t_\tTypo=Yes\t0\troot\t_\t_",
        "4\tsa\t_\tX\t_\t_\t3\tgoeswith\t_\t_",
        "",
        "# the end",
    ]
    written = printed("tag", save("a.conllu", "\n".join(lines)))
    assert [line for line in written.split("\n") if line[:1] == "#"] == [
        lines[0],
        lines[2],
        lines[8],
    ]
    first, second, third, _ = conllu.parse(written)[0]
    assert (second["lemma"], second["upos"], second["xpos"], second["feats"]) == (
        "di",
        "ADP",
        "E",
        None,
    )
    assert (first["feats"]["ExtPos"], third["feats"]["Typo"]) == ("ADP", "Yes")
    assert lines[6] in written
    assert forms("a.conllu") == ["Prima della ca sa"]


def test_confidence_is_the_probability_of_the_tag(nlp):
    text = "La vecchia porta la sbarra al mare"
    doc, tagger = nlp(text), nlp.get_pipe("ctx_tagger")
    table = tagger.probabilities(doc)
    expected = pytest.approx([table[t.i, tagger.labels.index(t.tag_)] for t in doc], abs=6e-4)
    options = ["-t", text, "--confidence"]
    assert [token["confidence"] for token in records(*options)[0]["tokens"]] == expected
    vertical = printed("tag", *options, "-f", "vertical").splitlines()
    assert [float(line.split("\t")[3]) for line in vertical if "\t" in line] == expected
    fresh = save("a.conllu", run("tag", *options, "--entities"))
    for written in (fresh.read_text("utf-8"), printed("tag", fresh, "--confidence")):
        words = [word for word in conllu.parse(written)[0] if word["form"] not in ("al", "il")]
        assert [float(word["misc"]["Confidence"]) for word in words] == expected


def test_the_text_field_may_change_its_case_between_records():
    path = save("a.jsonl", '{"Text":"cani"}\n{"text":"gatti"}\n')
    assert printed("lemmatize", path, "-f", "text") == "cane\ngatto\n"
