import pytest
from support import pipeline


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
