import pickle

import pytest

pytest.importorskip("sklearn")

from sklearn import config_context
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from spacy_it_ctxtagger.sklearn import ContentLemmas

TEXT = "I Cani della vicina vogliono mangiarlo subito."


def test_keeps_the_chosen_words():
    assert ContentLemmas().fit_transform([TEXT, ""]) == ["cane vicina mangiare subito", ""]
    assert ContentLemmas(upos=["ADP", "PRON"]).transform([TEXT]) == ["di lo"]
    assert ContentLemmas(stop_words=["Cane", "vicina"]).transform([TEXT]) == ["mangiare subito"]
    assert "subito" not in ContentLemmas(stop_words="italian").transform([TEXT])[0]


@pytest.mark.parametrize(
    ("settings", "texts"),
    [({}, TEXT), ({}, [None]), ({"upos": ["NOME"]}, [TEXT]), ({"stop_words": "il"}, [TEXT])],
)
def test_refuses_bad_input(settings, texts):
    with pytest.raises(ValueError):
        ContentLemmas(**settings).fit_transform(texts)


def test_grid_search_in_two_processes_and_pickle():
    animals = ["Il cane abbaia.", "I cani abbaiavano.", "Un cane corre.", "Quei cani dormono."]
    food = ["La torta cuoce.", "Le torte cuocevano.", "Una torta brucia.", "Che torte buone!"]
    model = make_pipeline(ContentLemmas(), TfidfVectorizer(), LogisticRegression())
    grid = {"contentlemmas__upos": [["PUNCT", "DET"], ["NOUN"]]}
    search = GridSearchCV(model, grid, cv=2, n_jobs=2).fit(animals + food, [0] * 4 + [1] * 4)
    assert (search.best_params_, search.best_score_) == ({"contentlemmas__upos": ["NOUN"]}, 1)
    assert pickle.loads(pickle.dumps(search)).predict(["Due torte.", "Due cani."]).tolist() == [
        1,
        0,
    ]


def test_the_italian_stop_list_keeps_negations_and_verdicts():
    kept = "non mai niente senza bene male meglio peggio poco troppo".split()
    texts = [f"Ieri ha funzionato {word}" for word in ["", *kept]]
    found = ContentLemmas(stop_words="italian").transform(texts)
    assert found[0] == "funzionare"
    assert all(len(lemmas.split()) == 2 for lemmas in found[1:])
    assert ContentLemmas(["NOUN"], "italian").transform(["Non va senza il cane"]) == ["cane"]


def test_feature_names_and_pandas_output():
    pytest.importorskip("pandas")
    texts = ["I cani dormono.", "Un gatto.", ""]
    model = make_pipeline(ContentLemmas(), TfidfVectorizer())
    with config_context(transform_output="pandas"):
        assert model.fit_transform(texts).shape == (3, 3)
    assert model.get_feature_names_out().tolist() == ["cane", "dormire", "gatto"]
    assert model[:1].set_output(transform="pandas").transform(texts)[1] == "gatto"


@pytest.mark.parametrize("size", [0, -1, 0.5, None])
def test_a_batch_size_that_would_lose_texts_is_refused(size):
    with pytest.raises(ValueError, match="batch_size"):
        ContentLemmas(batch_size=size).transform([TEXT])
