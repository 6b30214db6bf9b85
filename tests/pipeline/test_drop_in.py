import spacy
from support import PROSE, annotation, pipeline

TEXT = PROSE + " Mario Rossi lavora a Milano."


def syntax(doc):
    return [(t.head.i, t.dep_, t.is_sent_start, t.ent_iob_, t.ent_type_) for t in doc]


def tags(doc):
    return [row[:5] for row in annotation(doc)]


def test_replaces_three_components(peer):
    expected = syntax(spacy.load(peer)(TEXT))
    nlp = spacy.load(peer, exclude=["tagger", "morphologizer", "lemmatizer", "attribute_ruler"])
    nlp.add_pipe("ctx_tagger", before="parser")
    assert syntax(nlp(TEXT)) == expected
    assert tags(nlp(TEXT)) == tags(pipeline()(TEXT))


def test_works_at_the_end_and_keeps_the_parse(peer):
    nlp = spacy.load(peer)
    expected = syntax(nlp(TEXT))
    nlp.add_pipe("ctx_tagger", config={"attrs": ["tag", "pos", "morph", "lemma", "sents"]})
    assert syntax(nlp(TEXT)) == expected
    assert tags(nlp(TEXT)) == tags(pipeline()(TEXT))
