import random

import pytest
import spacy
from spacy.training import Example
from support import TOY, ctxtagger, failure

from spacy_it_ctxtagger.errors import InputError
from spacy_it_ctxtagger.files.reading import TextFile
from spacy_it_ctxtagger.italian.fused import split_key
from spacy_it_ctxtagger.training.annotated import Annotated, make_doc, read_corpus, tokens_of
from spacy_it_ctxtagger.training.boundaries import plain_boundaries
from spacy_it_ctxtagger.training.convert import read_bio, read_treebank
from spacy_it_ctxtagger.training.generate import generate_sentences
from spacy_it_ctxtagger.training.harmonise import harmonise


def test_convert_keeps_fused_tokens_whole_and_joins_sentences(tmp_path):
    ctxtagger("convert", TOY, tmp_path / "toy.spacy")
    docs = read_corpus(tmp_path)
    assert [len(list(doc.sents)) for doc in docs] == [1, 10, 1]
    assert docs[0].text == "Il gatto dorme sul divano della nonna. "
    assert (docs[0][3].tag_, docs[0][3].pos_, docs[0][3].lemma_) == ("E_RD", "ADP", "su il")


def test_a_bad_treebank_is_named_and_leaves_no_docbin(tmp_path):
    source, output = tmp_path / "bad.conllu", tmp_path / "out.spacy"
    assert "bad.conllu: no such file" in failure("convert", source, output)
    source.write_bytes(TOY.read_bytes() + b"1\tcut short\n")
    line_number = TOY.read_bytes().count(b"\n") + 1
    assert f"bad.conllu, line {line_number}: " in failure("convert", source, output)
    source.write_bytes(b"")
    assert "bad.conllu: there is no sentence" in failure("convert", source, output)
    assert list(tmp_path.iterdir()) == [source]


@pytest.mark.parametrize(
    "text",
    [
        "Ada\tB-PER\nRe\tI-PER\nLia\tB-PER\na\tO\nBari\tB-LOC\n\nRoma\tB-LOC",
        "-DOCSTART- -X- -X- O\n\nAda N N I-PER\nRe N N I-PER\nLia N N B-PER\na E P O\n"
        "Bari N N I-LOC\n\nRoma N N I-LOC\n",
    ],
)
def test_bio_files(text):
    sentences = [[t.entity for t in s] for s in read_bio(TextFile(None, text=text))]
    assert sentences == [["B-PER", "I-PER", "B-PER", "O", "B-LOC"], ["B-LOC"]]


@pytest.mark.parametrize("line", ["Ada", "Ada\tPER", "Ada x B-PER"])
def test_a_bad_bio_line_is_named(line):
    with pytest.raises(InputError, match="line 2"):
        list(read_bio(TextFile(None, text=f"a\tO\n{line}\n")))


def test_harmonise():
    first_person = "Mood=Ind|Number=Sing|Person=1|Tense=Pres|VerbForm=Fin"
    sentence = [
        Annotated("sono", "essere", "AUX", "V", first_person),
        Annotated("tutti", "tutto", "DET", "DI", "PronType=Ind"),
        Annotated("i", "il", "DET", "RD", "VerbForm=Inf"),
        Annotated("chiama", "chare", "VERB", "V", first_person),
        Annotated("Doe", "Doe", "PROPN", "Sw", ""),
    ]
    assert [token[1:5] for token in harmonise(sentence)] == [
        ("essere", "AUX", "VA", first_person),
        ("tutto", "DET", "T", "PronType=Tot"),
        ("il", "DET", "RD", None),
        ("", "VERB", "V", None),
        ("", "", "", None),
    ]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("capitals", "PERCHÉ È ALL' ERTA ?"),
        ("lower_case", "perché è all' erta ?"),
        ("ascii_accents", "Perche' e' all' erta ?"),
        ("no_final_punctuation", "Perché è all' erta"),
    ],
)
def test_registered_augmenters_keep_the_tags(name, words):
    nlp, tags = spacy.blank("it"), "B V E_RD S FS".split()
    pairs = zip("Perché è all' erta ?".split(), tags, strict=True)
    gold = make_doc(nlp.vocab, [Annotated(form, xpos=tag) for form, tag in pairs])
    example = Example(nlp.make_doc(gold.text), gold)
    make = spacy.registry.augmenters.get(f"spacy_it_ctxtagger.{name}.v1")
    [changed] = make(level=1.0)(nlp, example)
    assert [token.text for token in changed.predicted] == words.split()
    assert [token.tag_ for token in changed.reference] == tags[: len(words.split())]
    assert list(make(level=0.0)(nlp, example)) == [example]


@pytest.mark.parametrize(
    ("word", "is_kept"),
    [
        (("alcune", "alcuno", "DET", "DI"), True),
        (("km", "chilometro", "NOUN", "S"), True),
        (("nuvolette", "nuvola", "NOUN", "S"), False),
        (("nonne", "nonno", "NOUN", "S", "Gender=Fem|Number=Plur"), False),
        (("gustoso", "gustoso.", "ADJ", "A"), False),
        (("torino", "torino", "PROPN", "SP"), False),
    ],
)
def test_harmonising_blanks_only_doubtful_lemmas(word, is_kept):
    [token] = harmonise([Annotated(*word)])
    assert token.lemma == word[1] * is_kept


def test_a_greeting_is_outside_the_name_that_it_borrows():
    nlp, labels = spacy.blank("it"), {"Parla": "O", "Ada": "B-PER", "Neri": "I-PER", ".": "O"}
    gold = make_doc(
        nlp.vocab, [Annotated(form, entity=label) for form, label in labels.items()]
    )
    greet = spacy.registry.augmenters.get("spacy_it_ctxtagger.greetings.v1")(level=1.0)
    random.seed(0)
    docs = [new.reference for _ in range(20) for new in greet(nlp, Example(gold, gold))]
    assert all(doc[-5].text == "," and doc[0].ent_iob_ == "O" for doc in docs)
    assert {tuple(map(str, doc.ents)) for doc in docs} == {("Ada Neri",), ("Ada Neri",) * 2}


def test_tokens_and_documents_convert_both_ways():
    tokens = next(read_treebank(TextFile(TOY)))
    tokens = [t._replace(alternatives=(("X", "X", 0.25),) * (t.xpos == "S")) for t in tokens]
    tokens[1] = tokens[1]._replace(feats=None, starts_sentence=None)
    assert tokens_of(make_doc(spacy.blank("it").vocab, tokens)) == tokens


def test_generated_sentences_are_repeatable_and_consistent():
    gold = list(read_treebank(TextFile(TOY)))
    sentences = list(generate_sentences(gold, 400))
    assert sentences[:50] == list(generate_sentences(gold, 50))
    tokens = [token for sentence in sentences for token in sentence]
    fused = [token for token in tokens if "_PC" in token.xpos]
    assert {token.xpos for token in fused} >= {"B_PC", "VA_PC_PC", "VM_PC_PC"}
    assert all(split_key(token.form.lower(), token.xpos) for token in fused)
    assert sum(sentence[0].upos == "PUNCT" for sentence in sentences) > 200
    assert sum(token.upos == "SYM" for token in tokens) > 50
    assert all(sum(bool(t.starts_sentence) for t in sentence) == 1 for sentence in sentences)


def test_plain_boundaries():
    starts = plain_boundaries("Va ? » disse ... Poi . — Sì".split())
    assert starts == [None, None, False, False, None, True, None, None, None]
