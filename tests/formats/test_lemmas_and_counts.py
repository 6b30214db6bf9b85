import json

import pytest
from commands import printed, refusal, run, save

from spacy_it_ctxtagger.jobs import task

TEXT = "Il cane di Anna non va al mare senza gli amici."
REVIEWS = "voto,text\n1,I cani dormono\n=5,Il cane va al mare\n1,Un cane\n2,\n"


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ([], "il cane di Anna non andare a il mare senza il amico ."),
        (["--upos", "propn,VERB", "--upos", "PUNCT", "--lower"], "anna andare ."),
        (["--stop-words", "italian"], "cane Anna non andare mare senza amico ."),
        (["--stop-words", "stop.txt", "--upos", "NOUN"], "mare"),
    ],
)
def test_lemmatize_chooses_words(options, expected):
    save("stop.txt", "\ufeffCane \r\namico\r\n")
    assert printed("lemmatize", "-t", TEXT, *options) == f"{expected}\n"


def test_running_text_keeps_its_lines():
    path = save("a.txt", "I cani  \ndormono\n\nI gatti\n")
    assert printed("lemmatize", path) == "il cane\ndormire\n\nil gatto\n"


def test_no_field_is_replaced():
    written = printed("lemmatize", save("a.jsonl", '{"lemmas": 1, "text": "i\\ncani"}'))
    assert json.loads(written) == {"lemmas": 1, "text": "i\ncani", "ctx_lemmas": "il cane"}


def test_bad_choices():
    assert "does not take 'NOME'" in refusal("lemmatize", "-t", "a", "--upos", "NOME")
    assert "`italian` or a file" in refusal("count", "-t", "a", "--stop-words", "english")


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ([], "lemma,count cane,3 il,3 a,1 andare,1 dormire,1 mare,1 uno,1"),
        (["--by", "form", "--upos", "DET", "--lower"], "form,count il,2 i,1 un,1"),
        (["--by", "tag,upos", "--upos", "NOUN,ADP"], "tag,upos,count S,NOUN,4 E,ADP,1"),
        (
            ["--group-by", "voto", "--upos", "NOUN"],
            "voto,lemma,count 1,cane,2 '=5,cane,1 '=5,mare,1",
        ),
    ],
)
def test_count(options, expected):
    assert printed("count", save("a.csv", REVIEWS), *options).split() == expected.split()


def test_count_as_a_table_and_by_file_or_attribute():
    save("a.txt", "i cani")
    save("b.xml", '<text><sp who="oste"><p>i gatti</p></sp></text>')
    options = ["count", "a.txt", "b.xml", "--upos", "NOUN", "--group-by"]
    assert printed(*options, "source", "-f", "table") == (
        "source  lemma  count\na.txt   cane       1\nb.xml   gatto      1\n"
    )
    assert run(*options, "sp_who", output="a.tsv").endswith(b"\n\tcane\t1\noste\tgatto\t1\n")
    assert "--group-by: 'sp_who'" in refusal(*options, "anno")
    assert "--group-by: 'voto'" in refusal("count", save("a.csv", REVIEWS), "--group-by", "x")


@pytest.mark.parametrize(
    ("name", "head", "record", "tail"),
    [
        ("a.csv", "n,text\n", "{0},Vado al mare {0} volte\n", ""),
        ("a.json", "[", '{{"n": {0}, "text": "Vado al mare {0} volte"}},', "{}]"),
        ("a.xml", "<text>", '<p n="{0}">Vado <hi>al</hi> mare {0} volte</p>', "</text>"),
        ("a.vrt", "", "<s>\nVado\nal\nmare\n{0}\n</s>\n", ""),
    ],
    ids=lambda value: value if value.startswith("a.") else "",
)
@pytest.mark.parametrize("command", [["lemmatize"], ["count"], ["tag", "-f", "vertical"]])
def test_batches_and_processes_change_nothing(command, name, head, record, tail, monkeypatch):
    path = save(name, head + "".join(map(record.format, range(40))) + tail)
    expected = run(*command, path)
    monkeypatch.setattr(task, "CHARACTERS_PER_BATCH", 150)
    assert run(*command, path, "-p", 2) == expected
