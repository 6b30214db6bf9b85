from collections import Counter

from spacy_it_ctxtagger import Word
from spacy_it_ctxtagger.engine.labels import LabelSet
from spacy_it_ctxtagger.engine.shortlists import COMMON_COUNT, start_shortlists
from spacy_it_ctxtagger.pretrained import shipped_lexicon


def test_common_words_start_with_the_readings_that_the_lexicon_allows():
    names = [("ADV", "B"), ("NOUN", "S"), ("PROPN", "SP"), ("VERB", "V"), ("VERB", "V_PC")]
    labels = LabelSet(names)
    counts = {"processo": COMMON_COUNT, "Fermati": COMMON_COUNT, "casa": COMMON_COUNT - 1}
    words = Counter({Word(form, "", "X", "X", ""): count for form, count in counts.items()})
    start_shortlists(labels, words, shipped_lexicon())
    tags = {form: [names[i][1] for i in found] for form, found in labels.shortlists.items()}
    assert tags.keys() == {"processo", "Fermati"}
    assert tags["processo"] == ["S", "V"]
    assert {"SP", "V", "V_PC"} <= set(tags["Fermati"])
