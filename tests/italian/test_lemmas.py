import pytest

from spacy_it_ctxtagger.italian.cells import AGREEMENT, PARTICIPLES, SUPERLATIVES, finite
from spacy_it_ctxtagger.italian.kinds import allows
from spacy_it_ctxtagger.italian.lemmas import Lemmatizer
from spacy_it_ctxtagger.italian.stato import lemma_of_stato
from spacy_it_ctxtagger.italian.tagset import upos_of
from spacy_it_ctxtagger.pretrained import shipped_lexicon

THIRD_PERSON = finite("Ind", "Pres", "3", "Sing")


def lemma_of(form, tag, feats):
    return Lemmatizer(shipped_lexicon(), {}).lemma_of(form, upos_of(tag), tag, feats)


@pytest.mark.parametrize(
    ("form", "tag", "feats", "lemma"),
    [
        ("porti", "S", AGREEMENT["i"], "porto"),
        ("subito", "V", PARTICIPLES["o"], "subire"),
        ("spento", "V", PARTICIPLES["o"], "spegnere"),
        ("osservatori", "S", AGREEMENT["i"], "osservatore"),
        ("uomini", "S", AGREEMENT["i"], "uomo"),
        ("maestre", "S", AGREEMENT["e"], "maestra"),
        ("scrittrici", "S", AGREEMENT["e"], "scrittrice"),
        ("case", "S", AGREEMENT["e"], "casa"),
        ("case", "S", "Gender=Masc", "case"),
        ("papa", "S", AGREEMENT["o"], "papa"),
        ("papa", "S", "Gender=Masc", "papà"),
        ("condòmini", "S", AGREEMENT["i"], "condomino"),
        ("condomìni", "S", AGREEMENT["i"], "condominio"),
        ("àncore", "S", AGREEMENT["e"], "ancora"),
        ("uno", "RI", "", "uno"),
        ("talune", "DI", "", "taluno"),
        ("personal", "S", "Gender=Masc", "personal"),
        ("pag.", "S", AGREEMENT["a"], "pagina"),
    ],
)
def test_the_reading_chooses_among_real_lemmas(form, tag, feats, lemma):
    assert lemma_of(form, tag, feats) == lemma


@pytest.mark.parametrize(
    ("form", "tag", "feats", "lemma"),
    [
        ("ventricolari", "A", "Number=Plur", "ventricolare"),
        ("leucociti", "S", AGREEMENT["i"], "leucocita"),
        ("post-operatorie", "A", AGREEMENT["e"], "post-operatorio"),
        ("ultraleggerissime", "A", SUPERLATIVES["e"], "ultraleggero"),
        ("nanoparticelle", "S", AGREEMENT["e"], "nanoparticella"),
        ("sbriffavano", "V", finite("Ind", "Imp", "3", "Plur"), "sbriffare"),
        # With no evidence, whatever the features, the lemma is the form.
        ("scoliosi", "S", AGREEMENT["i"], "scoliosi"),
        ("deadline", "S", AGREEMENT["e"], "deadline"),
        ("template", "S", AGREEMENT["e"], "template"),
        ("zurpi", "S", AGREEMENT["i"], "zurpi"),
        ("tavolo", "V", THIRD_PERSON, "tavolo"),
    ],
)
def test_an_unlisted_word_needs_evidence(form, tag, feats, lemma):
    assert lemma_of(form, tag, feats) == lemma


@pytest.mark.parametrize(
    ("form", "tag", "feats", "lemma"),
    [
        ("universita", "S", "Gender=Fem", "università"),
        ("perche", "CS", "", "perché"),
        ("xò", "B", "", "però"),
        ("sùbito", "B", "", "subito"),
        ("grandeee", "A", "Number=Sing", "grande"),
        ("aiutamiii", "V_PC", "", "aiutare mi"),
        ("dimmiii", "V_PC", "", "dire mi"),
        ("farci", "V_PC", "", "fare ci"),
        ("bravissimaaa", "A", SUPERLATIVES["a"], "bravo"),
        ("cio", "PD", "", "ciò"),
        ("passero", "S", AGREEMENT["o"], "passero"),
        ("e", "VA", THIRD_PERSON, "essere"),
        ("vuol", "V", THIRD_PERSON, "volere"),
        ("cantavan", "V", finite("Ind", "Imp", "3", "Plur"), "cantare"),
        ("ciascun'", "DI", "", "ciascuno"),
        ("co'", "E_RD", "", "con il"),
        ("anderò", "V", finite("Ind", "Fut", "1", "Sing"), "andare"),
        ("fusse", "VA", finite("Sub", "Imp", "3", "Sing"), "essere"),
    ],
)
def test_typed_cut_and_old_forms(form, tag, feats, lemma):
    assert lemma_of(form, tag, feats) == lemma


def test_other_words_are_not_taken_for_variants():
    keys = ["xiii", "zoo", "meta", "josè", "coffee", "cm", "farci"]
    assert shipped_lexicon().standardise(keys)[0] == keys


def test_the_lexicon_says_which_words_split():
    def open_to(form):
        [kind] = shipped_lexicon().spell([form]).kinds
        return {tag for tag in ("V", "V_PC") if allows(kind, "VERB", tag)}

    assert open_to("offrimi") == {"V_PC"}
    assert open_to("fermati") == {"V", "V_PC"}
    assert open_to("cirrosi") == open_to("zorboviti") == {"V"}
    assert open_to("zorbamelo") == {"V"} and open_to("zorbalo") == {"V", "V_PC"}


@pytest.mark.parametrize(
    ("sentence", "lemma"),
    [
        ("siamo/AUX stati/VERB molto/ADV bene/ADV", "stare"),
        ("ci/PRON sono/AUX stata/VERB malissimo/ADV", "stare"),
        ("è/AUX stato/VERB zitto/ADJ", "stare"),
        ("ci/PRON sono/AUX stati/VERB anche/ADV feriti/NOUN", "essere"),
        ("è/AUX stato/VERB il/DET gatto/NOUN", "essere"),
        ("non/ADV ce/PRON ne/PRON sono/AUX state/VERB", "essere"),
    ],
)
def test_stato_by_its_neighbours(sentence, lemma):
    keys, upos = zip(*(word.split("/") for word in sentence.split()), strict=True)
    assert lemma_of_stato(keys, upos, upos.index("VERB")) == lemma
