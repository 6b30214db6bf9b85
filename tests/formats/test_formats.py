import gzip
import json
import re
import unicodedata
from functools import cache
from io import BytesIO
from xml.etree import ElementTree

import conllu
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import DocBin
from support import PROSE, TOY, annotation

from spacy_it_ctxtagger import corpus, load
from spacy_it_ctxtagger.errors import InputError
from spacy_it_ctxtagger.files.reading import TextFile, clean_text
from spacy_it_ctxtagger.formats import cutting, inputs
from spacy_it_ctxtagger.formats.names import InputFormat, OutputFormat
from spacy_it_ctxtagger.formats.treebank import read_sentences
from spacy_it_ctxtagger.formats.writers.conllu import ConlluWriter
from spacy_it_ctxtagger.jobs import task as task_module
from spacy_it_ctxtagger.jobs import workers

job = cache(corpus.Job)
HOSTILE = "# <s> </s> <script>a&b</script> [bold]x[/bold] \x1b[31m\x07 _\ta"
SAMPLES = {
    "text": PROSE + "\n",
    "lines": "La città è lì.\nUn caffè, per favore.\n",
    "sentences": "La città è lì. Sì.\nUn caffè.\n",
    "tokens": "La città è lì .\nUn caffè .\n",
    "jsonl": '{"id": 1, "text": "La città è lì."}\n{"id": 2, "text": "Un caffè."}\n',
    "conllu": TOY.read_text(encoding="utf-8"),
}


def tagged(source, input_format="text", output_format="conllu", **options):
    file = TextFile(None, text=source) if isinstance(source, str) else TextFile(source)
    stream = BytesIO()
    job(output_format, **options).run(
        inputs.read_all([file], InputFormat(input_format)), stream
    )
    return stream.getvalue() if output_format == "docbin" else stream.getvalue().decode()


def records(*args):
    return [json.loads(line) for line in tagged(*args, "jsonl").split("\n")[:-1]]


@pytest.mark.parametrize("input_format", SAMPLES)
@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.rstrip("\n"),
        lambda text: text + "\n \n",
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace("à è", "à\u00a0è").replace("alla ", "alla\u00a0"),
    ],
)
def test_files_as_people_save_them(input_format, save, tmp_path):
    path = tmp_path / "input.gz"
    path.write_bytes(gzip.compress(save(SAMPLES[input_format]).encode()))
    if input_format == "conllu":
        assert records(path, input_format) == records(SAMPLES[input_format], input_format)
    else:
        assert tagged(path, input_format) == tagged(SAMPLES[input_format], input_format)


@pytest.mark.parametrize("input_format", SAMPLES)
def test_an_empty_file_gives_empty_output(input_format):
    assert tagged("", input_format) == ""


def test_input_formats_decide_documents_sentences_and_tokens():
    def shape(text, input_format):
        return [(len(r["sentences"]), len(r["tokens"])) for r in records(text, input_format)]

    text = "Il cane dorme. Il gatto\nmangia."
    assert shape(text, "text") == [(2, 8)]
    assert shape(text, "lines") == [(2, 6), (1, 2)]
    assert shape(text, "sentences") == [(1, 6), (1, 2)]
    assert shape(text, "tokens") == [(1, 5), (1, 1)]


def test_conllu():
    assert tagged("Vado\nal mare.").split("\n") == [
        "# newdoc",
        "# newpar",
        "# sent_id = 1-1",
        "# text = Vado al mare.",
        "1\tVado\tandare\tVERB\tV\tMood=Ind|Number=Sing|Person=1|Tense=Pres|VerbForm=Fin\t_\t_\t_\t_",
        "2-3\tal\t_\t_\t_\t_\t_\t_\t_\t_",
        "2\ta\ta\tADP\tE\t_\t_\t_\t_\t_",
        "3\til\til\tDET\tRD\tDefinite=Def|Gender=Masc|Number=Sing|PronType=Art\t_\t_\t_\t_",
        "4\tmare\tmare\tNOUN\tS\tGender=Masc|Number=Sing\t_\t_\t_\tSpaceAfter=No",
        "5\t.\t.\tPUNCT\tFS\t_\t_\t_\t_\t_",
        "",
        "",
    ]


@given(
    text=st.lists(
        st.text(max_size=3) | st.sampled_from([*HOSTILE.split(), *PROSE.split(), " ", "\n\n"])
    ).map("".join)
)
def test_any_text_reads_back_from_conllu(text):
    text = text.replace("\0", "")
    sentences = list(read_sentences(TextFile(None, text=tagged(text))))
    for sentence in sentences:
        assert sentence.comments[-1] == f"# text = {sentence.text}"
    forms = "".join(token.form for sentence in sentences for token in sentence.tokens)
    assert forms == "".join(clean_text(text).split()).replace("\ufffd", "?")
    assert len(conllu.parse(tagged(text))) == len(sentences)


def test_retagging_keeps_tokens_comments_and_syntax():
    rows = [
        "# sent_id = mine",
        "1\tVado\tx\tX\tX\tA=b\t0\troot\t0:root\tNote=1",
        "1.1\tio\tio\tPRON\tPE\t_\t_\t_\t1:nsubj\t_",
        "2-3\tal\t_\t_\t_\t_\t_\t_\t_\t_",
        "2\ta\t_\t_\t_\t_\t4\tcase\t_\t_",
        "3\til\t_\t_\t_\t_\t4\tdet\t_\t_",
        "4\tmare\t_\t_\t_\t_\t1\tobl\t_\t_",
        "5-6\txke\t_\t_\t_\t_\t_\t_\t_\t_",
        "5\tper\t_\t_\t_\t_\t1\tdep\t_\t_",
        "6\tche\t_\t_\t_\t_\t1\tdep\t_\t_",
    ]
    old = [row.split("\t") for row in rows]
    new = [row.split("\t") for row in tagged("\n".join(rows), "conllu").strip().split("\n")]
    assert [row[:2] + row[6:] for row in new] == [row[:2] + row[6:] for row in old]
    assert [row[2] for row in new[1:]] == "andare io _ a il mare _ per che".split()


def test_jsonl_offsets_and_other_fields():
    source = {"id": [1], "tokens": 7, "text": "  Un caffe\u0300 😀\nal bar."}
    [record] = records(json.dumps(source), "jsonl")
    assert (record["id"], record["tokens"], record["text"]) == ([1], 7, source["text"])
    forms = [record["text"][t["start"] : t["end"]] for t in record["ctx_tokens"]]
    assert forms == [t["text"] for t in record["ctx_tokens"]]
    assert forms == "Un caffe\u0300 😀 al bar .".split()
    assert record["ctx_tokens"][1]["lemma"] == "caffè"
    assert [word["form"] for word in record["ctx_tokens"][3]["words"]] == ["a", "il"]
    assert records('{"text": ""}', "jsonl") == [{"text": "", "sentences": [], "tokens": []}]


def test_users_text_stays_text():
    record = json.dumps(
        {"text": HOSTILE.replace("\x1b", "").replace("\x07", ""), "a b": '"><i>'}
    )
    tree = ElementTree.fromstring(tagged(record, "jsonl", "vertical"))
    assert tree.attrib == {"a_b": '"><i>'}
    assert {node.tag for node in tree.iter()} == {"doc", "p", "s", "g"}
    assert all(line.count("\t") == 2 for line in "".join(tree.itertext()).split("\n") if line)

    hostile_tokens = [tagged(HOSTILE, "tokens", name) for name in ("html", "table")]
    assert "<script>" not in hostile_tokens[0] and "&lt;script&gt;a&amp;b" in hostile_tokens[0]
    assert "[bold]x[/bold]" in hostile_tokens[1]
    for text in (*hostile_tokens, tagged(HOSTILE, "tokens", "vertical", to_terminal=True)):
        assert "\x1b" not in text and "\x07" not in text


def test_html_describes_each_token():
    page = tagged("Il cane dorme.", "text", "html")
    assert 'class="NOUN" title="S: common noun (nome comune)&#10;lemma: cane' in page
    assert page.count("confidence: ") == 4


def test_docbin_from_many_batches(nlp, monkeypatch):
    monkeypatch.setattr(task_module, "CHARACTERS_PER_BATCH", 900)
    lines = [
        json.dumps({"text": f"Vado al mare {i} volte.", **({"id": i} if i < 9 else {})})
        for i in range(50)
    ]
    data = tagged("\n".join(lines), "jsonl", "docbin")
    docs = list(DocBin().from_bytes(data).get_docs(spacy.blank("it").vocab))
    assert [annotation(doc) for doc in docs] == [annotation(nlp(doc.text)) for doc in docs]
    assert [doc.user_data.get("id") for doc in docs] == [*range(9), *[None] * 41]
    assert len(DocBin().from_bytes(tagged("", "text", "docbin"))) == 0


@pytest.mark.parametrize("output_format", [one.value for one in OutputFormat])
@pytest.mark.parametrize("input_format", ["text", "sentences", "tokens", "jsonl"])
def test_arrays_give_the_output_of_docs(input_format, output_format, monkeypatch):
    texts = [PROSE, "", " Disse 'ciao' a Marta  Neri. Dammelo, Roma!\" Poi tacque. ", HOSTILE]
    texts += ["Ha appro-\nvato la rifor\xadma del Friuli-\nVenezia, piu o meno."]
    source = "\n\n".join(texts)
    if input_format == "jsonl":
        source = "\n".join(json.dumps({"text": text}) for text in texts)
    used = job(output_format, entities=True)
    assert used._tagger.uses_arrays

    def output():
        written = tagged(source, input_format, output_format, entities=True)
        if output_format != "docbin":
            return written
        docs = DocBin().from_bytes(written).get_docs(spacy.blank("it").vocab)
        return [(doc.to_json(), [t.norm_ for t in doc], doc.has_unknown_spaces) for doc in docs]

    from_arrays = output()
    monkeypatch.setattr(used._tagger, "uses_arrays", False)
    assert from_arrays == output()


@pytest.mark.parametrize(
    ("change", "line"),
    [
        (lambda nlp: None, "zia\t"),
        (
            lambda nlp: nlp.tokenizer.add_special_case("zia-zio", [{"ORTH": "zia-zio"}]),
            "zia-zio\t",
        ),
        (lambda nlp: setattr(nlp.tokenizer, "token_match", re.compile("z").match), "zia-zio\t"),
        (
            lambda nlp: nlp.add_pipe("attribute_ruler").add([[{"ORTH": "zio"}]], {"TAG": "Z"}),
            "zio\tZ",
        ),
    ],
)
def test_a_users_changes_to_a_pipeline_take_effect(change, line, tmp_path):
    nlp = load()
    change(nlp)
    nlp.to_disk(tmp_path)
    options = {"model": str(tmp_path)}
    assert f"\n{line}" in tagged("Va a zia-zio", "text", "vertical", **options)
    assert job("vertical", **options)._tagger.uses_arrays == (line == "zia\t")
    job.cache_clear()


def test_files_of_different_formats_in_one_run(tmp_path):
    (tmp_path / "a.txt").write_text("Vado al mare.")
    files, stream = [TextFile(tmp_path / "a.txt"), TextFile(TOY)] * 2, BytesIO()
    job("conllu").run(inputs.read_all(files, None), stream)
    toy = [sentence.text for sentence in read_sentences(TextFile(TOY))]
    found = read_sentences(TextFile(None, text=stream.getvalue().decode()))
    assert [sentence.text for sentence in found] == ["Vado al mare.", *toy] * 2


def test_word_ids_and_offsets_of_any_size():
    text = " ".join(["alla casa"] * 4000)
    [sentence] = conllu.parse(tagged(text, "sentences"))
    assert [word["id"] for word in sentence[-4:-1]] == [(11_998, "-", 11_999), 11_998, 11_999]
    [record] = records(text, "sentences")
    assert [token["start"] for token in record["tokens"]] == list(range(0, 40_000, 5))


def test_workers_return_results_of_any_size_in_order(monkeypatch):
    text = "\n\n".join(f"Vado al mare {i} volte. " * (1 + i % 7) for i in range(60))
    expected = tagged(text)
    monkeypatch.setattr(task_module, "CHARACTERS_PER_BATCH", 1)
    monkeypatch.setattr(workers, "_SLOT_BYTES", 2000)
    stream = BytesIO()
    job("conllu").run(inputs.read_all([TextFile(None, text=text)], None), stream, 2)
    assert stream.getvalue().decode() == expected


def test_a_very_long_line_is_cut_between_sentences(tmp_path):
    sentence = "Il gatto della vicina dorme sul divano. "
    path = tmp_path / "line.txt"
    path.write_text(sentence * 30_000)
    input_texts = list(inputs.read_texts(TextFile(path)))
    assert max(len(input_text.text) for input_text in input_texts) <= cutting.PARAGRAPH_LENGTH
    assert all(input_text.text.endswith(".") for input_text in input_texts)
    assert " ".join(input_text.text for input_text in input_texts) + " " == sentence * 30_000
    assert [input_text.starts_paragraph for input_text in input_texts[:2]] == [True, False]


@pytest.mark.parametrize("limit", ["MAX_NEW_STRINGS", "MAX_RENDERED_BYTES"])
def test_a_new_vocabulary_changes_nothing(limit, monkeypatch):
    text = "\n\n".join(f"Parola{i} cantavano al mare." for i in range(12))
    expected = tagged(text)
    monkeypatch.setattr(task_module, "CHARACTERS_PER_BATCH", 200)
    monkeypatch.setattr(task_module, limit, 1)
    renewing, stream = corpus.Job(), BytesIO()
    first = renewing.nlp
    renewing.run(inputs.read_all([TextFile(None, text=text)], None), stream)
    assert stream.getvalue().decode() == expected
    assert renewing.nlp is not first


def test_a_job_works_after_an_interrupt(monkeypatch):
    def interrupt(*args):
        raise KeyboardInterrupt

    text = "Sgnaccavano al mare."
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(ConlluWriter, "token", interrupt)
        tagged(text)
    assert "1\tSgnaccavano\tsgnaccare\t" in tagged(text)


ROW = "\t_" * 8


@pytest.mark.parametrize(
    ("input_format", "data", "message"),
    [
        ("text", "uno\nla città".encode("cp1252"), "line 2, column 8: not UTF-8.*--encoding"),
        ("text", "uno".encode("utf-16-le"), "line 1, column 2: not UTF-8"),
        ("text", b"a" * 2_500_000, "line 1: over 2,000,000 characters without a space"),
        ("jsonl", b'{"text": "a"}\n{"text": \n', "line 2: not valid JSON"),
        ("jsonl", b'{"text": ["a"]}', "line 1: .*--text-field"),
        ("jsonl", b"[1]", "line 1: expected a JSON object"),
        ("conllu", b"# a\n1 a _ _", "line 2: CoNLL-U needs 10"),
        ("conllu", f"1\ta{ROW}\n1\tb{ROW}".encode(), "line 2: expected word 2"),
        ("conllu", f"uno\ta{ROW}".encode(), "line 1: 'uno' is not a word ID"),
        ("conllu", f"1-2\tal{ROW}\n1\ta{ROW}".encode(), "line 2: .*without word 2"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_named_by_file_and_line(input_format, data, message, tmp_path):
    (tmp_path / "bad").write_bytes(data)
    with pytest.raises(InputError, match=f"bad, {message}"):
        tagged(tmp_path / "bad", input_format)
