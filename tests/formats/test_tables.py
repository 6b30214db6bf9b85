"""CSV, TSV and Parquet, read and given back."""

import csv
import datetime
import io
from decimal import Decimal

import pytest
from commands import outline, printed, records, refusal, run, save
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from spacy_it_ctxtagger.files.reading import TextFile
from spacy_it_ctxtagger.files.tables import read_table
from spacy_it_ctxtagger.jobs import task

EXCEL = 'id;Voto;Testo\r\n0012;4,5;"I cani; i gatti\r\ndormono"\r\n"7";1;\r\n8;;-3 città\r\n'
WITH_LEMMAS = (
    'id;Voto;Testo;lemmas\r\n0012;4,5;"I cani; i gatti\r\ndormono";'
    '"il cane ; il gatto dormire"\r\n'
    '"7";1;;\r\n8;;-3 città;\'-'
)


def cells(path, *options):
    return [
        [value for name, value in one.items() if name not in ("sentences", "tokens")]
        for one in records(path, *options)
    ]


def test_cells_are_fields_as_typed():
    assert cells(save("a.csv", EXCEL), "--text-field", "Testo") == [
        ["0012", "4,5", "I cani; i gatti\r\ndormono"],
        ["7", "1", ""],
        ["8", "", "-3 città"],
    ]
    assert outline("a.csv", "--text-field", "testo").startswith(
        '<doc id="0012" voto="4,5"> <p>'
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_lemmatize_adds_a_cell_and_changes_no_byte(encoding):
    options = ["--encoding", encoding] * (encoding == "cp1252")
    path = save("a.csv", EXCEL.encode(encoding))
    written = run("lemmatize", path, "--text-field", "Testo", *options)
    assert written.startswith(WITH_LEMMAS.encode(encoding))
    assert written.decode(encoding).endswith("3 città\r\n")


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.csv", "id\ttext\n1\ta, b; c", [["1", "a, b; c"]]),
        ("a.csv", "a, b;text\r1,5;c\r", [["1,5", "c"]]),
        ("a.csv", "sep=|\nid|text\n1|a", [["1", "a"]]),
        ("a.csv", "Export, May;\n;\nid; Text \n1; a", [["1", "a"]]),
        ("a.csv", 'id, text\n1, "a, b"', [["1", "a, b"]]),
        ("a.csv", "id,text\n1,a,,\n\n2\n", [["1", "a"], ["2", ""]]),
        ("a.csv", "text\na, b\n\nc", [["a, b"], [""], ["c"]]),
        ("a.csv", 'x,x,"a\nb",text\n1,2,3,"Sì" disse', [["1", "2", "3", '"Sì" disse']]),
        ("a.tsv", 'id\ttext\n1\t"a\n2\tb"\n3\t"c', [["1", '"a'], ["2", 'b"'], ["3", '"c']]),
        ("a.tsv", 'id\ttext\n1\t"a\nb"', [["1", "a\nb"]]),
    ],
)
def test_tables_as_people_save_them(name, content, expected):
    assert cells(save(name, content)) == expected
    run("lemmatize", name, output=f"again.{name}")
    assert [row[:-1] for row in cells(f"again.{name}")] == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id;Testo\n1;a", "no field 'text'. Name one with --text-field: 'id', 'Testo'"),
        ("id,kind\n1,text\n2,image", "--text-field: 'id', 'kind'"),
        ("id,text\n1,a\n2,b, c", "line 3: 3 cells under a header of 2"),
        ('id,text\n1,"a\n2,b', "line 2: a quote is not closed"),
        ("text,text\na,b", "two columns"),
    ],
)
def test_an_ambiguous_table_is_refused(content, message):
    assert message in refusal("tag", save("a.csv", content))


def test_the_delimiter_can_be_named():
    assert cells(save("a.csv", "id|text\n1|a,b"), "--delimiter", "|") == [["1", "a,b"]]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    rows=st.lists(st.tuples(*[st.text('a",; \r\n', max_size=4)] * 2).map(list), max_size=4),
    delimiter=st.sampled_from(",;\t"),
)
def test_what_a_spreadsheet_writes_reads_back(rows, delimiter):
    stream = io.StringIO(newline="")
    csv.writer(stream, delimiter=delimiter).writerows([["id", "text"], *rows])
    _, found = read_table(TextFile(None, text=stream.getvalue()), "text")
    assert [cells for _, cells, _ in found] == rows


def test_no_column_is_replaced_and_no_formula_is_added():
    written = printed("lemmatize", save("a.csv", "text,lemmas\n=1,x\n@a,y\n+ 2,z\n"))
    header, *rows = csv.reader(io.StringIO(written))
    assert header == ["text", "lemmas", "ctx_lemmas"]
    assert [(row[0], row[2][:2]) for row in rows] == [("=1", "'="), ("@a", "'@"), ("+ 2", "'+")]


def test_tables_join_only_if_their_columns_agree():
    save("a.csv", "id,text\n")
    assert printed("lemmatize", "a.csv") == "id,text,lemmas\n"
    save("b.csv", "id,text\n1,cani")
    assert printed("lemmatize", "a.csv", "b.csv", "b.csv").count("\n1,cani,cane") == 2
    assert "c.csv has other columns" in refusal("lemmatize", "b.csv", save("c.csv", "text\na"))


def test_lemmatize_converts():
    save("a.jsonl", '{"n": -1.10, "text": "i cani", "f": "=1"}\n{"text": null}')
    assert run("lemmatize", "a.jsonl", output="a.tsv") == (
        b"n\ttext\tf\tlemmas\n-1.10\ti cani\t'=1\til cane\n\t\t\t\n"
    )
    assert run("lemmatize", "-t", "i cani", output="a.csv") == b"text,lemmas\ni cani,il cane\n"


class TestParquet:
    @pytest.fixture(autouse=True)
    def table(self):
        self.arrow = arrow = pytest.importorskip("pyarrow")
        self.parquet = pytest.importorskip("pyarrow.parquet")
        columns = {
            "id": [2**62 + 1, None, 3],
            "body": arrow.array(["i cani", None, "=gatti"]).dictionary_encode(),
            "day": [datetime.date(2020, 1, 2)] * 3,
            "price": [Decimal("1.10")] * 3,
            "more": [{"a": [0.5, float("nan")], "b": b"\xff"}] * 3,
        }
        self.parquet.write_table(
            arrow.concat_tables([arrow.table(columns)] * 50), "a.parquet", 40
        )

    def test_rows_are_records(self):
        first, second, *_ = cells("a.parquet", "--text-field", "body")
        assert first == [
            2**62 + 1,
            "i cani",
            "2020-01-02",
            1.1,
            {"a": [0.5, None], "b": "/w=="},
        ]
        assert second[:2] == [None, None]

    @pytest.mark.parametrize("processes", [1, 2])
    def test_lemmatize_keeps_every_column(self, processes, monkeypatch):
        monkeypatch.setattr(task, "CHARACTERS_PER_BATCH", 700)
        run("lemmatize", "a.parquet", "--text-field", "body", "-p", processes)
        old, new = map(self.parquet.read_table, ("a.parquet", "out"))
        assert new.schema.remove(5).equals(old.schema)
        assert repr(new.drop(["lemmas"]).to_pylist()) == repr(old.to_pylist())
        assert new["lemmas"].to_pylist() == ["il cane", "", "= gatto"] * 50

    def test_no_rows_compression_and_conversion(self):
        self.parquet.write_table(self.parquet.read_table("a.parquet")[:0], "none.parquet")
        run("lemmatize", "none.parquet", "--text-field", "body", output="b.parquet.gz")
        assert records("b.parquet.gz", "--text-field", "lemmas") == []
        run("lemmatize", save("a.csv", "id,text\n007,cani"), output="c.parquet")
        assert self.parquet.read_table("c.parquet").to_pylist() == [
            {"id": "007", "text": "cani", "lemmas": "cane"}
        ]

    def test_refusals(self):
        assert "--text-field: 'id', 'body'" in refusal("tag", "a.parquet")
        assert "int64, not text" in refusal("tag", "a.parquet", "--text-field", "id")
        assert "as Parquet" in refusal("tag", save("b.parquet", "id,text"))
        assert "--input-format parquet" in refusal("tag", "a.parquet", "-i", "text")


def test_a_tables_own_cells_survive_a_change_of_delimiter():
    path = save("a.csv", "tel|saldo|text\n+39 06|-4|- Cani\n")
    assert printed("lemmatize", path, "-f", "tsv").endswith("\n+39 06\t-4\t- Cani\t'- cane\n")
    assert "\n-4,cane,1\n" in printed("count", path, "--group-by", "saldo")


def test_a_spark_dataset_keeps_its_types_and_partitions():
    pa, pq = map(pytest.importorskip, ["pyarrow", "pyarrow.parquet"])
    save("data/_SUCCESS", "")
    for folder in ("citt%C3%A0=La%20Spezia", "citt%C3%A0=__HIVE_DEFAULT_PARTITION__"):
        table = pa.table({"id": [1], "text": ["cani"]})
        pq.write_table(table, save(f"data/{folder}/part-0.parquet", ""))
    run("lemmatize", "data")
    assert pq.read_table("out").to_pylist() == [
        {"id": 1, "text": "cani", "città": place, "lemmas": "cane"}
        for place in ("La Spezia", None)
    ]


def test_parquets_unmarked_strings_and_short_floats():
    pa, pq = map(pytest.importorskip, ["pyarrow", "pyarrow.parquet"])
    pq.write_table(
        pa.table({"text": [b"cani"], "p": pa.array([0.1], pa.float32())}), "a.parquet"
    )
    assert printed("lemmatize", "a.parquet", "-f", "jsonl") == (
        '{"text":"cani","p":0.1,"lemmas":"cane"}\n'
    )
