import pickle

import pytest

from spacy_it_ctxtagger.pipeline.tokenizer import blank

TOKENIZER = blank().tokenizer


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("perche' e' un po' cosi', va'!", "perche' e' un po' cosi' , va' !"),
        ("Dell’acqua, l'E' e c'e'.", "Dell’ acqua , l' E' e c' e' ."),
        ("(cfr. dott. Neri, dott.ssa Blu)", "( cfr. dott. Neri , dott.ssa Blu )"),
        ("La S.p.A. paga 1.200,50€ (3%).", "La S.p.A. paga 1.200,50 € ( 3 % ) ."),
        ("#ciao @anna_b :) 👍🏽👍", "#ciao @anna_b :) 👍🏽 👍"),
        ("Vedi https://example.org/a?b=1, poi", "Vedi https://example.org/a?b=1 , poi"),
        ("a anna.b@example.org.", "a anna.b@example.org ."),
        ("disse 'ciao' e 'a presto'.", "disse ' ciao ' e ' a presto ' ."),
        ("'perche' non vieni' chiese", "' perche' non vieni ' chiese"),
        ("la ‘bella vita’ e' finita", "la ‘ bella vita ’ e' finita"),
        ("negli anni '90 e nel '68", "negli anni '90 e nel '68"),
        ("citta\u0300, perche\u0301?!", "citta\u0300 , perche\u0301 ?!"),
        ("«Sì...» disse.Poi tacque", "« Sì ... » disse . Poi tacque"),
    ],
)
def test_tokens(text, tokens):
    doc = TOKENIZER(text)
    assert [token.text for token in doc] == tokens.split()
    assert doc.text == text


def test_special_cases_survive_pickling():
    tokenizer = blank().tokenizer
    tokenizer.add_special_case("zig-zag", [{"ORTH": "zig-zag"}])
    copy = pickle.loads(pickle.dumps(tokenizer))
    assert [token.text for token in copy("a zig-zag, 'ora'")] == "a zig-zag , ' ora '".split()


def test_too_long_a_text_is_refused():
    with pytest.raises(ValueError, match="exceeds maximum of 20000000"):
        blank()("a " * 10_000_001)
