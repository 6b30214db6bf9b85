import os
import random

import numpy as np
import pytest
from spacy.tokens import Doc
from spacy.training import Example
from support import (
    PROSE,
    SMALL_MODEL,
    annotation,
    memory_model,
    pipeline,
    python,
    toy_examples,
    train,
    window_model,
)

from spacy_it_ctxtagger.engine import forms, network, shortlists
from spacy_it_ctxtagger.engine.network import FastDecoder
from spacy_it_ctxtagger.pretrained import shipped_lexicon

ALL = ["tag", "pos", "morph", "lemma", "sents"]


def mixed_words(count):
    """Real words in a random order, which leaves the model unsure of many."""
    rng = random.Random(0)
    rare = rng.sample(shipped_lexicon().words(), count // 2)
    words = rare + rng.choices([*PROSE.split(), ",", ".", "\n", "\n\n"], k=count // 2)
    return rng.sample(words, len(words))


def assert_paths_agree(nlp):
    tagger, words = nlp.pipeline[0][1], mixed_words(1500)
    results = []
    for tagger.fast in (True, False):
        doc = nlp(Doc(nlp.vocab, words=words))
        results.append((annotation(doc), tagger.probabilities(doc)))
        assert isinstance(tagger._engine.decoder, FastDecoder) == tagger.fast
    tagger.fast = True
    assert results[0][0] == results[1][0]
    np.testing.assert_allclose(results[0][1], results[1][1], atol=1e-4)
    return results[0][1]


def test_matches_plain_pass_before_and_after_more_training():
    nlp = pipeline(attrs=ALL)
    before = assert_paths_agree(nlp)
    nlp(PROSE)
    train(nlp, toy_examples(nlp), steps=3, initialize=False)
    assert abs(assert_paths_agree(nlp) - before).max() > 0.1


@pytest.mark.parametrize(
    "model",
    [
        window_model(window_size=1, second_window=0),
        window_model(window_size=3, second_window=1),
        memory_model(),
        memory_model(second_window=0, memory_width=40, memory_reach=30),
        memory_model(second_window=3, memory_reach=2),
        memory_model(memory_width=0),
    ],
)
def test_matches_plain_pass_at_other_sizes(model):
    nlp = pipeline(attrs=ALL, model=model)
    assert_paths_agree(train(nlp, toy_examples(nlp), steps=20))


def test_the_memory_gives_the_same_result_at_any_offset_and_ends_with_its_passage():
    nlp = pipeline(model=memory_model(margin=100.0))
    tagger = train(nlp, toy_examples(nlp), steps=20).get_pipe("ctx_tagger")
    words = [word for word in mixed_words(1500) if not word.isspace()]

    def last_rows(before):
        return tagger.probabilities(Doc(nlp.vocab, words=before + words))[len(before) :]

    alone = last_rows([])
    for offset in (1, 7, 500, 511, 513):
        assert np.array_equal(last_rows([*words[:offset], "\n\n"]), alone)
    reach = tagger.model.attrs["memory_reach"]
    is_changed = (last_rows(["gatto"]) != alone).any(axis=1)
    assert is_changed[reach // 2 : reach].any()
    assert not is_changed[reach:].any()


def test_entities_match_plain_pass():
    nlp = pipeline("ctx_ner")
    words = [word.title() if len(word) % 2 else word for word in mixed_words(1000)]
    found = annotation(nlp(Doc(nlp.vocab, words=words)))
    nlp.get_pipe("ctx_ner").fast = False
    assert found == annotation(nlp(Doc(nlp.vocab, words=words)))
    assert any(token[-1] for token in found)


def test_follows_use_params():
    nlp = pipeline()
    before = annotation(nlp(PROSE))
    layer = nlp.get_pipe("ctx_tagger").model.get_ref("first_output")
    with nlp.use_params({(layer.id, "W"): -layer.get_param("W")}):
        assert annotation(nlp(PROSE)) != before
    assert annotation(nlp(PROSE)) == before


def test_same_result_whether_caches_are_empty_full_or_evicting(monkeypatch):
    words = mixed_words(60_000)

    def run(nlp):
        docs = [Doc(nlp.vocab, words=words[i : i + 3000]) for i in range(0, len(words), 3000)]
        return [annotation(doc) for doc in nlp.pipe(docs)]

    monkeypatch.setattr(network, "CACHED_FORMS", 40_000)
    roomy = pipeline(attrs=ALL)
    expected = run(roomy)
    assert run(roomy) == expected

    monkeypatch.setattr(network, "CACHED_FORMS", 1)
    monkeypatch.setattr(forms, "MAX_FORMS", 20_000)
    cramped = pipeline(attrs=ALL)
    assert run(cramped) == expected
    assert cramped.get_pipe("ctx_tagger")._engine.forms.count < 20_000


def test_a_document_is_not_affected_by_its_batch(nlp):
    texts = [*PROSE.split(". "), "", " ", "porta", "\n\n", PROSE * 20]
    alone = [annotation(nlp(text)) for text in texts]
    assert [annotation(doc) for doc in nlp.pipe(texts)] == alone
    assert [annotation(doc) for doc in nlp.pipe(texts[::-1], batch_size=3)] == alone[::-1]


def test_a_common_word_keeps_to_its_labels_until_it_is_taught_another(monkeypatch):
    monkeypatch.setattr(shortlists, "COMMON_COUNT", 3)
    nlp = pipeline(model=SMALL_MODEL)
    tagger = train(nlp, toy_examples(nlp), steps=20).get_pipe("ctx_tagger")

    def possible_tags(word):
        row = tagger.probabilities(nlp.make_doc(word))[0]
        return {tag for tag, probability in zip(tagger.labels, row, strict=True) if probability}

    assert possible_tags(".") == {"FS"}
    assert possible_tags("sblorf") > {"S", "V", "A"}
    gold = Doc(nlp.vocab, words=["."], tags=["FF"], pos=["PUNCT"])
    train(nlp, [Example(nlp.make_doc("."), gold)], initialize=False)
    assert possible_tags(".") == {"FS", "FF"}
    assert pipeline(model=SMALL_MODEL).from_bytes(nlp.to_bytes())(".")[0].tag_ == "FF"


def test_weights_that_have_diverged_still_give_labels_that_are_open():
    nlp = pipeline()
    layer = nlp.get_pipe("ctx_tagger").model.get_ref("first_output")
    layer.set_param("W", layer.get_param("W") * np.nan)
    assert nlp("sblorfava")[0].tag_ not in ("_SP", "E_RD", "V_PC")


def test_a_processor_with_narrow_vectors_gives_the_same_result(nlp, tmp_path):
    script = (
        "import sys, spacy_it_ctxtagger; from spacy_it_ctxtagger.compiled.lanes import LANES\n"
        "doc = spacy_it_ctxtagger.load()(sys.stdin.buffer.read().decode())\n"
        "print(LANES, ascii([(t.tag_, str(t.morph), t.is_sent_start) for t in doc]))"
    )
    text = " ".join(mixed_words(1500))
    env = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_DIR": str(tmp_path)}
    output = python("-c", script, input=text.encode(), env=env).stdout.decode().strip()
    assert output == f"16 {[(t.tag_, str(t.morph), t.is_sent_start) for t in nlp(text)]!a}"
