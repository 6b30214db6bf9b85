import pytest

from spacy_it_ctxtagger import Word, explain
from spacy_it_ctxtagger.italian.cells import PARTICIPLES, PRESENT_PARTICIPLES, finite
from spacy_it_ctxtagger.italian.fused import split_token
from spacy_it_ctxtagger.italian.kinds import allows, word_kind
from spacy_it_ctxtagger.italian.lemmas import Lemmatizer
from spacy_it_ctxtagger.italian.spelling import compose, key_of, spelling_of
from spacy_it_ctxtagger.italian.tagset import FUSED_TAGS, TAGS, upos_of
from spacy_it_ctxtagger.pretrained import shipped_lexicon


@pytest.mark.parametrize(
    "variants",
    [
        ["perché", "perchè", "perche'", "PERCHE’", "perche\u0301", "per\u00adché"],
        ["l'", "l’", "L`", "lʼ"],
        ["è", "e'", "E'", "e\u0300", "É"],
        ["https://example.org/a", "www.example.it", "anna@example.org"],
        ["😀", "👍🏽", "❤️"],
    ],
)
def test_variants_share_a_key(variants):
    assert len({key_of(spelling_of(word)) for word in variants}) == 1


def test_long_runs_of_marks_compose_as_unicode_says():
    from unicodedata import normalize

    text = "a" + "\u0301\u0323" * 200 + "!?" * 50 + "e\u0300"
    assert compose(text) == normalize("NFC", text)


@pytest.mark.parametrize(
    ("form", "lemma", "cell"),
    [
        ("cerchiamo", "cercare", finite("Ind", "Pres", "1", "Plur")),
        ("mangerei", "mangiare", finite("Cnd", "Pres", "1", "Sing")),
        ("finisci", "finire", finite("Imp", "Pres", "2", "Sing")),
        ("verrebbero", "venire", finite("Cnd", "Pres", "3", "Plur")),
        ("tenga", "tenere", finite("Sub", "Pres", "3", "Sing")),
        ("disse", "dire", finite("Ind", "Past", "3", "Sing")),
        ("bevi", "bere", finite("Ind", "Pres", "2", "Sing")),
        ("amerò", "amare", finite("Ind", "Fut", "1", "Sing")),
        ("fonda", "fondare", finite("Ind", "Pres", "3", "Sing")),
        ("fonda", "fondere", finite("Sub", "Pres", "3", "Sing")),
        ("visto", "vedere", PARTICIPLES["o"]),
        ("rimaste", "rimanere", PARTICIPLES["e"]),
    ],
)
def test_lexicon_conjugates(form, lemma, cell):
    readings = shipped_lexicon().readings(form, "verb")
    assert any(one.lemma == lemma and cell in one.cells for one in readings)


@pytest.mark.parametrize(
    ("form", "tag", "feats", "lemma"),
    [
        ("Chiamo", "V", finite("Ind", "Pres", "1", "Sing"), "chiamare"),
        ("fonda", "V", finite("Sub", "Pres", "3", "Sing"), "fondere"),
        ("googlavano", "V", finite("Ind", "Imp", "3", "Plur"), "googlare"),
        ("facea", "V", finite("Ind", "Imp", "3", "Sing"), "fare"),
        ("blorfi", "V", "VerbForm=Inf", "blorfi"),
        ("sale", "S", "Gender=Masc|Number=Sing", "sale"),
        ("sale", "S", "Gender=Fem|Number=Plur", "sala"),
        ("ragazze", "S", "Gender=Fem|Number=Plur", "ragazza"),
        ("dischetti", "S", "Gender=Masc|Number=Plur", "dischetto"),
        ("CITTA'", "S", "Gender=Fem", "città"),
        ("sblorfazioni", "S", "Gender=Fem|Number=Plur", "sblorfazione"),
        ("petalose", "A", "Gender=Fem|Number=Plur", "petaloso"),
        ("ROMA", "SP", "", "Roma"),
        ("registrarti", "V_PC", "", "registrare ti"),
        ("produrne", "V_PC", "", "produrre ne"),
        ("vattene", "V_PC_PC", "", "andare te ne"),
        ("sull’", "E_RD", "", "su il"),
    ],
)
def test_lemmas_from_lexicon_and_rules(form, tag, feats, lemma):
    lemmatizer = Lemmatizer(shipped_lexicon(), {})
    assert lemmatizer.lemma_of(form, upos_of(tag), tag, feats) == lemma


@pytest.mark.parametrize(
    ("form", "tag", "lemma", "forms", "host_feats"),
    [
        ("della", "E_RD", "di il", "di la", ""),
        ("NELL’", "E_RD", "in il", "IN L’", ""),
        ("Dammelo", "V_PC_PC", "dare me lo", "Da me lo", finite("Imp", "Pres", "2", "Sing")),
        ("andarsene", "V_PC_PC", "andare se ne", "andar se ne", "VerbForm=Inf"),
        (
            "diglielo",
            "V_PC_PC",
            "dire gli lo",
            "di glie lo",
            finite("Imp", "Pres", "2", "Sing"),
        ),
        ("mettetelo", "V_PC", "mettere lo", "mettete lo", finite("Imp", "Pres", "2", "Plur")),
        ("vendesi", "V_PC", "vendere si", "vende si", finite("Ind", "Pres", "3", "Sing")),
        ("trovatasi", "V_PC", "trovare si", "trovata si", PARTICIPLES["a"]),
        ("spettantemi", "V_PC", "spettare mi", "spettante mi", PRESENT_PARTICIPLES["e"]),
        ("avendolo", "VA_PC", "avere lo", "avendo lo", "VerbForm=Ger"),
        ("eccoli", "B_PC", "ecco li", "ecco li", ""),
        ("tavolo", "S", "tavolo", "tavolo", ""),
        ("casa", "V_PC", "casa", "casa", ""),
    ],
)
def test_fused_tokens_split(form, tag, lemma, forms, host_feats):
    words = split_token(Word(form, lemma, upos_of(tag), tag, ""))
    assert [word.form for word in words] == forms.split()
    assert [word.lemma for word in words] == lemma.split()
    assert words[0].feats == host_feats


def test_spelling_rules_out_fused_tags():
    def open_to(key):
        return {tag for tag in FUSED_TAGS if allows(word_kind(key), upos_of(tag), tag)}

    assert open_to("casa") == open_to("dici") == set()
    assert open_to("dammelo") == {"V_PC_PC", "VA_PC_PC", "VM_PC_PC"}
    assert open_to("nel") == {"E_RD"}
    assert open_to("eccolo") == {"B_PC"}
    assert {"E_RD", "V_PC"} <= open_to("dagli")


def test_every_tag_is_explained_in_both_languages():
    assert explain("SP") == "proper noun (nome proprio)"
    assert explain("E_RD", "it") == "preposizione + articolo determinativo"
    assert explain("NNP") is None
    assert len({explain(tag) for tag in [*TAGS, *FUSED_TAGS, "_SP"]} - {None}) == 50
