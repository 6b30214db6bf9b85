import unicodedata
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin
from support import PROSE, SENTENCE, SENTENCE_TAGS, annotation, pipeline

from spacy_it_ctxtagger import Word, load
from spacy_it_ctxtagger.italian.tagset import TAGS, is_valid
from spacy_it_ctxtagger.training.harmonise import fits_tag


def test_bare_component_tags_at_once():
    doc = pipeline()(SENTENCE)
    assert [token.tag_ for token in doc] == SENTENCE_TAGS
    assert (doc[5].pos_, doc[5].lemma_) == ("ADP", "a il")
    assert str(doc[9].morph) == "Mood=Ind|Number=Sing|Person=1|Tense=Pres|VerbForm=Fin"
    assert not doc.has_annotation("SENT_START")


def test_knows_every_tag(nlp):
    assert set(TAGS) <= set(nlp.get_pipe("ctx_tagger").labels)


@pytest.mark.parametrize("attr", ["tag", "pos", "morph", "lemma", "sents"])
def test_sets_only_what_is_asked(nlp, attr):
    names = ["tag", "pos", "lemma", "morph", "sents"]
    whole, doc = nlp(PROSE), load(attrs=[attr])(PROSE)
    column = names.index(attr) + 1
    assert [row[column] for row in annotation(doc)] == [
        row[column] for row in annotation(whole)
    ]
    spacy_names = [name.upper().replace("SENTS", "SENT_START") for name in names]
    assert [doc.has_annotation(name) for name in spacy_names] == [n == attr for n in names]


@pytest.mark.parametrize("attrs", [[], ["tags"]])
def test_refuses_bad_attrs(attrs):
    with pytest.raises(ValueError, match="one or more of tag, pos"):
        pipeline(attrs=attrs)


def test_empty_documents_and_white_space(nlp):
    assert len(nlp("")) == 0
    assert list(nlp.pipe([])) == []
    assert [(t.tag_, t.pos_, t.lemma_) for t in nlp(" \n")] == [("_SP", "SPACE", " \n")]


def test_probabilities(nlp):
    tagger, doc = nlp.get_pipe("ctx_tagger"), nlp(PROSE)
    table = tagger.probabilities(doc)
    np.testing.assert_allclose(table.sum(axis=1), 1, atol=1e-5)
    assert [tagger.labels[best] for best in table.argmax(axis=1)] == [t.tag_ for t in doc]
    assert tagger.probabilities(nlp("")).shape == (0, len(tagger.labels))


@pytest.mark.parametrize(
    "retype",
    [
        lambda text: text.replace("'", "’"),
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace("à", "a'").replace("è", "e'").replace("ì", "i'"),
        lambda text: text.replace(" ", "  \r\n "),
        lambda text: text.replace(" ", "\u00a0"),
    ],
)
def test_typing_does_not_change_the_annotation(nlp, retype):
    text = "L'ultima città è così lontana che nessun'auto c'era già arrivata. Dov'è?"

    def words(text):
        return [row[1:] for row in annotation(nlp(text)) if not row[0].isspace()]

    assert words(retype(text)) == words(text)


@pytest.mark.parametrize(
    ("text", "form", "tag", "lemma"),
    [
        ("Mi chiamo Andrea.", "chiamo", "V", "chiamare"),
        ("Cani e gatti litigano.", "Cani", "S", "cane"),
        ("Apri la porta.", "porta", "S", "porta"),
        ("Lui porta il pane.", "porta", "V", "portare"),
        ("Portamelo domani.", "Portamelo", "V_PC_PC", "portare me lo"),
        ("IL SINDACO HA FIRMATO IL DECRETO", "FIRMATO", "V", "firmare"),
        ("Io processo i dati.", "processo", "V", "processare"),
        ("Sono problemi globali.", "globali", "A", "globale"),
        ("Ho comprato dei regali.", "regali", "S", "regalo"),
    ],
)
def test_everyday_italian(nlp, text, form, tag, lemma):
    assert (form, tag, lemma) in [(t.text, t.tag_, t.lemma_) for t in nlp(text)]


def test_stock_tokenizer_splits_ascii_accents_and_they_still_read():
    doc = pipeline()("Non so perche' la casa e' vuota.")
    found = {token.text: token.lemma_ for token in doc}
    assert (found["perche"], found["e"]) == ("perché", "essere")


def test_emoji_and_urls_are_never_content_words(nlp):
    doc = nlp("Il 🐶 ha 🍕 su www.example.it e la https://example.org/casa")
    assert {doc[i].pos_ for i in (1, 3, 5, 8)} <= {"SYM", "X"}


def test_words_survive_a_docbin(nlp):
    data = DocBin(docs=[nlp("Dammelo alla fine.")]).to_bytes()
    [doc] = DocBin().from_bytes(data).get_docs(spacy.blank("it").vocab)
    assert [word.form for word in doc[0]._.words] == ["Da", "me", "lo"]
    assert doc[0].morph.get("Person") == ["1", "2", "3"]
    assert doc[1]._.words[0] == Word("a", "a", "ADP", "E", "")
    assert doc[2]._.words == [Word("fine", "fine", "NOUN", "S", str(doc[2].morph))]


def test_kept_pos_constrains_the_rest():
    nlp = spacy.blank("it")
    nlp.add_pipe("attribute_ruler").add([[{"LOWER": "mangia"}]], {"POS": "NOUN"})
    nlp.get_pipe("attribute_ruler").add([[{"LOWER": "porta"}]], {"TAG": "S"})
    nlp.add_pipe("ctx_tagger", config={"overwrite": False})
    doc = nlp("Lui porta il pane e lo mangia.")
    assert (doc[1].pos_, doc[1].lemma_, doc[1].morph.get("Mood")) == ("NOUN", "porta", [])
    assert (doc[6].tag_, doc[6].lemma_) == ("S", "mangia")


@pytest.mark.parametrize("overwrite", [True, False])
def test_overwrite(overwrite):
    nlp = pipeline(overwrite=overwrite)
    doc = nlp.make_doc("Il cane dorme.")
    doc[1].tag_, doc[1].lemma_ = "MINE", "fido"
    doc[2].set_morph("Mine=Yes")
    nlp(doc)
    kept = (doc[1].tag_, doc[1].lemma_, str(doc[2].morph)) == ("MINE", "fido", "Mine=Yes")
    assert kept != overwrite
    assert (doc[0].tag_, doc[1].pos_) == ("RD", "NOUN")


def test_a_later_ruler_wins():
    nlp = pipeline()
    nlp.add_pipe("attribute_ruler").add([[{"LOWER": "cane"}]], {"LEMMA": "fido"})
    assert nlp("Il cane dorme.")[1].lemma_ == "fido"


@pytest.mark.parametrize("owner", [lambda nlp: nlp, lambda nlp: nlp.vocab])
def test_memory_zones_leave_nothing_behind_and_nothing_dangling(nlp, owner):
    expected, fresh = annotation(nlp(PROSE)), load()
    sizes = []
    for text in ("sblorfavano", "sgnaccavano"):
        with owner(fresh).memory_zone():
            assert annotation(fresh(PROSE)) == expected
            assert fresh(f"Loro {text}.")[1].lemma_ == text.replace("avano", "are")
        sizes.append(len(fresh.vocab.strings))
    assert sizes[0] == sizes[1]
    assert annotation(fresh(PROSE)) == expected


def test_documents_of_other_vocabularies(nlp):
    docs = [spacy.blank("it")(SENTENCE), nlp.make_doc(SENTENCE), spacy.blank("xx")(SENTENCE)]
    assert [annotation(doc) for doc in nlp.pipe(docs)] == [annotation(nlp(SENTENCE))] * 3


def test_eight_threads_get_the_results_of_one():
    texts = [f"{PROSE} Parola{i} canta{i}vano." * (1 + i % 5) for i in range(240)]
    expected = [annotation(doc) for doc in load(entities=True).pipe(texts)]
    shared = load(entities=True)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda text: annotation(shared(text)), texts)) == expected


def test_works_after_prefer_gpu():
    spacy.prefer_gpu()
    assert [token.tag_ for token in pipeline()(SENTENCE)] == SENTENCE_TAGS


def test_huge_tokens_and_runs(nlp):
    for text in ("a" * 200_000, "!.(" * 20_000, " \n" * 50_000, "e" + "\u0301\u0323" * 50_000):
        doc = nlp(text)
        assert doc.text == text
        assert doc.has_annotation("LEMMA", require_complete=True)


_PIECES = [*PROSE.split(), "dammelo", "dell'", "eccoci", "glielo", "'", "’", " ", " ", "\n"]
ANY_TEXT = st.lists(st.text(max_size=4) | st.sampled_from(_PIECES), max_size=25).map("".join)


@given(text=ANY_TEXT)
def test_any_text_is_annotated_consistently(nlp, text):
    doc = nlp(text)
    assert doc.text == text
    assert sum(map(len, doc.sents)) == len(doc)
    for token in doc:
        assert token.lemma_ and token.has_morph()
        assert (token.tag_ == "_SP") == (token.pos_ == "SPACE") == token.text.isspace()
        if not token.is_space:
            assert is_valid(token.pos_, token.tag_)
            assert [word.xpos for word in token._.words] == token.tag_.split("_")
            assert (
                "_" in token.tag_ or not token.morph or fits_tag(str(token.morph), token.tag_)
            )


def test_tokens_with_spaces_and_control_characters(nlp):
    words = ["New York", "a\0b", "\u200b", "X", "ID", "mark", "_"]
    assert all(token.lemma_ for token in nlp(Doc(nlp.vocab, words=words)))
