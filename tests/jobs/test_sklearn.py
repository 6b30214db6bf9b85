import pickle

import pytest

pytest.importorskip("sklearn")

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
