from support import ROOT, ctxtagger

from spacy_it_ctxtagger.files.reading import TextFile
from spacy_it_ctxtagger.formats.inputs import InputText
from spacy_it_ctxtagger.italian.cells import finite
from spacy_it_ctxtagger.training.annotated import read_corpus
from spacy_it_ctxtagger.training.selection import most_doubtful
from spacy_it_ctxtagger.training.written import read_written


def read(tmp_path, text, excluded=""):
    (tmp_path / "a.txt").write_text(text, encoding="utf-8")
    (tmp_path / "b.tsv").write_text(excluded, encoding="utf-8")
    reports = []
    files = [TextFile(tmp_path / "a.txt")], [TextFile(tmp_path / "b.tsv")]
    return [tokens for _, tokens in read_written(*files, reports.append)], reports


def test_marks_become_isdt_annotation(tmp_path):
    text = "Lava{V:imp2s} l'{RD}auto{S:fs} dei clienti{S:mp} e asciugala{V_PC}.\n"
    [tokens], reports = read(tmp_path, text)
    assert [(t.form, t.xpos, t.feats) for t in tokens if t.xpos] == [
        ("Lava", "V", finite("Imp", "Pres", "2", "Sing")),
        ("l'", "RD", None),
        ("auto", "S", ""),
        ("clienti", "S", "Number=Plur"),
        ("asciugala", "V_PC", None),
    ]
    assert not reports


def test_impossible_marks_are_reported_and_ignored(tmp_path):
    [tokens], reports = read(tmp_path, "\nLavano{V:ind1s} la{Q} casa{V_PC} nuova{A:zz}.\n")
    assert not any(token.xpos for token in tokens)
    assert reports[0].endswith("Lavano{V:ind1s}")
    assert len(reports) == 4 and all("a.txt:2: " in report for report in reports)


def test_excluded_and_repeated_sentences_are_dropped(tmp_path):
    text = "Piove{V}.\nNevica{V}!\nGrandina{V}.\nTuona{V}.\ntuona\n"
    sentences, _ = read(tmp_path, text, "# text = piove\nkind\tNevica.\tx\n")
    assert [tokens[0].form for tokens in sentences] == ["Grandina", "Tuona"]


def test_the_written_sentences_fit_the_lexicon(tmp_path):
    outputs = tmp_path / "train.spacy", tmp_path / "dev.spacy"
    lines = ctxtagger("written", ROOT / "written", *outputs).stdout.splitlines()
    train, held_back = (len(read_corpus(path)) for path in outputs)
    assert train > 15_000 and 0.09 < held_back / (train + held_back) < 0.11
    assert len(lines) < 30


def test_doubtful_texts_are_chosen_without_their_repeats():
    plain, doubtful = "Il presidente ha firmato la legge .", "Porta sale , zorbi tasto scocca ."
    texts = [InputText(text) for text in (plain, doubtful, doubtful + " .")]
    assert [text.text[:9] for text in most_doubtful(texts, 3)] == [doubtful[:9]]
    assert [text.text[:9] for text in most_doubtful(texts, 99)] == [plain[:9], doubtful[:9]]
