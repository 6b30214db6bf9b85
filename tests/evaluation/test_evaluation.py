import json
import re

import pytest
from support import TOY, ctxtagger, failure

from spacy_it_ctxtagger import Word
from spacy_it_ctxtagger.evaluation.scores import Pair, score


def test_scores_on_a_worked_example():
    noun, verb = Word("a", "a", "NOUN", "S", "A=b"), Word("a", "b", "VERB", "V", "")
    fused = Word("al", "", "ADP", "E_RD", "A=b")
    pairs = [
        Pair(noun, noun, False, True),
        Pair(noun, verb, False, False),
        Pair(verb, verb, False, True),
        Pair(fused, fused._replace(feats=""), True, False),
    ]
    report = score([pairs[:1], pairs[1:]])
    assert report["accuracy"]["upos"] == {
        "all": {"accuracy": 0.75, "tokens": 4},
        "seen": {"accuracy": 1, "tokens": 2},
        "unseen": {"accuracy": 0.5, "tokens": 2},
    }
    assert report["accuracy"]["feats"]["all"] == {"accuracy": 2 / 3, "tokens": 3}
    assert report["accuracy"]["lemma"]["all"] == {"accuracy": 2 / 3, "tokens": 3}
    assert report["tags"]["V"] == {
        "precision": 0.5,
        "recall": 1,
        "f1": 2 / 3,
        "support": 1,
        "correct": 1,
    }
    assert report["confusions"] == [{"gold": "S", "predicted": "V", "count": 1}]
    assert [len(sentence) for sentence in report["examples"]] == [3]


@pytest.fixture
def gold(tmp_path):
    """The toy treebank, with one unseen, hostile and mistagged word."""
    path = tmp_path / "gold.conllu"
    row = "1\t<b>[red]\x1b\t_\tDET\tDE" + "\t_" * 5
    path.write_text(f"{TOY.read_text(encoding='utf-8')}{row}\n", encoding="utf-8")
    return path


def test_terminal_and_page(gold, tmp_path):
    log, page = tmp_path / "log.jsonl", tmp_path / "page.html"
    names = ("train_loss", "dev_loss", "train_accuracy", "dev_accuracy")
    log.write_text(
        "\n".join(json.dumps({"step": n} | dict.fromkeys(names, 1 / n)) for n in (1, 2, 3))
    )
    output = ctxtagger("evaluate", gold, "--report", page, "--log", log).stdout.decode()
    assert "<b>[red]\\u001b" in output and "Commonest confusions" in output
    html = page.read_text(encoding="utf-8")
    assert "&lt;b&gt;[red]" in html and 'title="DE tagged ' in html
    assert html.count("<polyline") == 4
    assert not re.search(r"\b(src|href)=|url\(", html)

    log.write_text('{"step": 1}')
    assert "log.jsonl, line 1" in failure("evaluate", gold, "--report", page, "--log", log)
    assert "also be the output" in failure("evaluate", gold, "--report", gold)


def test_json_with_the_official_scorer():
    pytest.importorskip("udtools")
    report = json.loads(ctxtagger("evaluate", TOY, "--raw", "--json").stdout)
    assert report["raw_text"]["Words"]["f1"] == 1
    assert report["raw_text"]["UPOS"]["f1"] > 0.95
    assert report["accuracy"]["upos"]["seen"]["tokens"] > 0.9 * report["tokens"]
