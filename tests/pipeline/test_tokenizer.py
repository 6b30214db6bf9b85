import pickle
import re
import sys

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from spacy.attrs import IDX, LENGTH, ORTH, SPACY
from spacy.util import minibatch
from spacy.vocab import Vocab
from support import FIXTURES, data_file

from spacy_it_ctxtagger.engine import tokenize
from spacy_it_ctxtagger.engine.columns import TokenColumns
from spacy_it_ctxtagger.engine.tokenize import Splitter
from spacy_it_ctxtagger.italian.abbreviations import ABBREVIATIONS, LEADING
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


@pytest.mark.parametrize(
    "token",
    """
    Covid-19 covid-19 SARS-CoV-2 anti-Covid-19 AB-1234 ISO-8859-1 SM-G991B 5-HT3 omega-3 41-bis
    USB-C T-shirt e-commerce wi-fi Wi-Fi CD-ROM check-in Part-Time self-service pace-maker
    all-in-one post-operatorio anti-eta' ACE-inibitore nord-est USB3.0 PM2.5 PM2,5 v1.2.3
    e/o c/o Spett.le SPETT.LE Gent.mi Stim.ma Egr.i amm.ne prov.le P.IVA D.Lgs. D.Lgs.vo SS.UU.
    ss.mm.ii. Cass. ART. nessun' pover' a' de' 'l
    """.split(),
)
def test_one_token(token):
    tokens = TOKENIZER(f"{token} ({token}), {token}")
    assert [t.text for t in tokens] == [token, "(", token, ")", ",", token]


@pytest.mark.parametrize(
    "tokens",
    [
        *["Roma - Milano", "Inter - Milan", "MI - TO", "Roma - L' Aquila", "qualità - prezzo"],
        *["1990 - 1995", "3 - 0", "10 - 20mg", "II - IV", "A - Z", "lun - ven", "marzo - 30"],
        *["app .", "ago .", "set .", "Max .", "DOC .", "Covid-19 .", "USB-C .", "USB3.0 ."],
        *["casa . ma", "film . ma", "dott. Re", "dell' art. 5", "ecc ...", "lui / lei"],
    ],
)
def test_several_tokens(tokens):
    assert [token.text for token in TOKENIZER(tokens.replace(" ", ""))] == tokens.split()


def test_each_listed_abbreviation_is_a_token():
    forms = [*ABBREVIATIONS, *map(str.capitalize, LEADING)]
    assert [token.text for token in TOKENIZER(" ".join(forms))] == forms


def test_special_cases_survive_pickling():
    tokenizer = blank().tokenizer
    tokenizer.add_special_case("zia-zio", [{"ORTH": "zia-zio"}])
    copy = pickle.loads(pickle.dumps(tokenizer))
    assert [token.text for token in copy("a zia-zio, 'ora'")] == "a zia-zio , ' ora '".split()


def test_too_long_a_text_is_refused():
    with pytest.raises(ValueError, match="exceeds maximum of 20000000"):
        blank()("a " * 10_000_001)


_BITS = [
    "'",
    "’",
    "‘",
    "e'",
    "l'",
    "ciao",
    "dott.",
    "parola.",
    ".",
    " ",
    " ",
    "  ",
    "\n",
    "\u3000",
]
TEXTS = st.lists(
    st.lists(st.text(max_size=3) | st.sampled_from(_BITS)).map("".join), min_size=1
)
SPLITTER = Splitter(Vocab(), TOKENIZER.pattern)


def assert_same_tokens(splitter, texts, tokenizer=TOKENIZER):
    arrays, docs = splitter(texts), TokenColumns.of_docs(list(tokenizer.pipe(texts)))
    assert arrays.bounds == docs.bounds
    assert arrays.texts(arrays[ORTH]) == docs.texts(docs[ORTH])
    for attr in (SPACY, IDX, LENGTH):
        assert arrays[attr].tolist() == docs[attr].tolist()


@given(texts=TEXTS)
@example(texts=["", " a  'b'", "", "'ciao' e 'a te', disse ", " "])
def test_the_splitter_gives_the_same_tokens(texts):
    assert_same_tokens(SPLITTER, texts)


def test_the_splitter_gives_the_same_tokens_on_a_novel_while_it_forgets(monkeypatch):
    monkeypatch.setattr(tokenize, "CACHED_TOKENS", 500)
    paragraphs = data_file("text/pinocchio.txt").read_text(encoding="utf-8").split("\n\n")
    forgetful = Splitter(Vocab(), TOKENIZER.pattern)
    for batch in minibatch(paragraphs, 100):
        assert_same_tokens(forgetful, batch)
        assert forgetful._chunks.count < 3000


def test_the_splitter_knows_all_white_space():
    spaces = "".join(filter(str.isspace, map(chr, range(sys.maxunicode + 1))))
    assert_same_tokens(SPLITTER, ["a".join(spaces) + "\u3001\U0010ffff"])


def test_a_saved_tokenizer_keeps_its_pattern_and_the_array_path():
    saved = blank().tokenizer.from_disk(FIXTURES / "saved_v1/pipeline/tokenizer")
    text = "Il Covid-19 e/o 10 gg."
    assert [token.text for token in saved(text)] == "Il Covid - 19 e / o 10 gg .".split()
    assert_same_tokens(Splitter(Vocab(), saved.pattern), [text], saved)


def test_ordinary_infixes_are_no_token_pattern():
    tokenizer = blank().tokenizer
    tokenizer.infix_finditer = re.compile("-").finditer
    assert tokenizer.pattern is None
