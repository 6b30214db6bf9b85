import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.attrs import SENT_START
from support import FIXTURES, pipeline

from spacy_it_ctxtagger import load
from spacy_it_ctxtagger.engine.tokenize import Splitter

# Model-written texts, with `|` before each sentence but the first.
MARKED = (FIXTURES / "sentences.txt").read_text(encoding="utf-8").split("\n===\n")
NAMES = (
    "Ieri Marta Conti è partita da Reggio Emilia con Paolo De Santis – suo socio dal 2019 – "
    "per vedere a La Spezia il dott. Bruni della Banca Nazionale. Il comma 2 dell'art. 5 "
    "(lettera b) impone alla Regione Liguria di rispondere entro 30 gg. dalla richiesta di "
    "Anna Maria Galli. Poi tutti sono tornati a Milano con Luca, Giovanni e Francesca Neri."
)


@pytest.fixture(scope="module", params=["our tokenizer", "spaCy's tokenizer"])
def splitter(request):
    is_ours = request.param == "our tokenizer"
    return load(attrs=["sents"]) if is_ours else pipeline(attrs=["sents"])


def sentences_of(doc):
    return [sentence.text.split() for sentence in doc.sents]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("marked", MARKED, ids=lambda marked: marked[:20])
def test_layout_and_abbreviations(splitter, marked, line_end):
    doc = splitter(marked.replace("|", "").replace("\n", line_end))
    assert sentences_of(doc) == [sentence.split() for sentence in marked.split("|")]


def test_hard_wrapping_moves_no_boundary(splitter):
    expected = sentences_of(splitter(NAMES))
    assert len(expected) == 3
    for width in range(40, 101):
        assert sentences_of(splitter(textwrap.fill(NAMES, width))) == expected, width


_BITS = "gg. dott. B. 1. a) - • Il Roma di casa Nota: , . ! » 😍".split()
_TEXTS = st.lists(st.sampled_from([*_BITS, NAMES[:45], *" " * 8, *"\n" * 4])).map("".join)


@given(texts=st.lists(_TEXTS, min_size=1, max_size=4))
def test_paragraphs_get_the_same_boundaries_alone_in_a_batch_and_as_arrays(nlp, texts):
    alone = [start for text in texts for start in nlp(text).to_array(SENT_START).tolist()]
    tokens = Splitter(nlp.vocab, nlp.tokenizer.pattern)(texts)
    nlp.get_pipe("ctx_tagger").annotate(tokens)
    assert tokens[SENT_START].tolist() == alone
    together = [words for words in sentences_of(nlp("\n\n".join(texts))) if words]
    assert together == [words for text in texts for words in sentences_of(nlp(text)) if words]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Il dott. Bruni è arrivato.", "Ha portato la valigia."],
        ['"Non lo so."', "Poi uscì di casa."],
        ["Uscì di casa.", '"Torno presto", disse.'],
        ["«Vieni con noi?» chiese la madre.", "«Non posso.»", "Nessuno rispose."],
        ["— Dove vai? — domandò il padre.", "— Vado al mercato."],
        ['"Vieni qui!"', "Marco tacque.", "(Era tardi.)", "Nessuno si mosse."],
        ["Ho aspettato a lungo...", "Nessuno ha aperto la porta."],
        ["Vedi l'art. 5 e cfr. pag. 12 del volume."],
        ["La riunione di\nMilano è stata\r\nrinviata."],
    ],
)
def test_boundaries(nlp, sentences):
    assert [sentence.text for sentence in nlp(" ".join(sentences)).sents] == sentences


@pytest.mark.parametrize("gap", ["\n\n", "\r\n\r\n", "\n \t\n", "\u2029"])
def test_a_blank_line_always_ends_a_sentence(nlp, gap):
    doc = nlp(f"\n\nCapitolo sul{gap}gatto che dorme{gap}")
    assert [s.text.strip() for s in doc.sents] == ["Capitolo sul", "gatto che dorme"]


@pytest.mark.parametrize("overwrite", [True, False])
def test_boundaries_that_were_set_are_kept(overwrite):
    nlp = pipeline(attrs=["tag", "sents"], overwrite=overwrite)
    doc = nlp.make_doc("Il gatto dorme. Il cane abbaia. La casa tace.")
    doc[1].is_sent_start, doc[4].is_sent_start = True, False
    assert [token.i for token in nlp(doc) if token.is_sent_start] == [0, 1, 8]
