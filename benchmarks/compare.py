"""Time this package beside its peers on one core, and score them all on a treebank.

Our figures are first passes over the whole text, each with a new pipeline and empty
caches. The peers, being slower, get an even sample of its paragraphs. Each round times
every system once, and the tables give medians over the rounds.
"""

import one_core  # noqa: F401  # isort: skip

from collections import defaultdict
from pathlib import Path
from statistics import median
from typing import Annotated, Any

import peers
import spacy
import typer
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from timing import PEER_ALL, PEER_TAGS, PEER_TOKENS, Text, command_seconds

from spacy_it_ctxtagger import load
from spacy_it_ctxtagger.evaluation.scores import ATTRIBUTES, Pair, pair_tokens, percent, score
from spacy_it_ctxtagger.files.reading import TextFile
from spacy_it_ctxtagger.formats.treebank import read_sentences
from spacy_it_ctxtagger.training.annotated import make_doc
from spacy_it_ctxtagger.training.convert import read_bio

# Two processes share the start-up and meet most words twice, so they get a long job too.
COPIES = 10


def ours(factory: str, **config: Any) -> Language:
    nlp = spacy.blank("it")
    nlp.add_pipe(factory, config=config)
    return nlp


def time_all(path: Path, peer: str, others: dict[str, Any], rounds: int) -> None:
    text = Text.read(path)
    sample = text.sample()
    # This also loads the compiled code, which a process does once.
    docs = load(entities=True).pipe(text.paragraphs)
    sentences = Text([sentence.text for doc in docs for sentence in doc.sents])
    command_seconds("tag", "--text", "Ciao.")
    few_sentences = sentences.sample(PEER_TOKENS // 3)
    rates: defaultdict[tuple[str, str], list[tuple[float, float]]] = defaultdict(list)

    def with_only(names: list[str]) -> Language:
        return spacy.load(peer, enable=names)

    for _ in range(rounds):
        tags = text.tokenised(ours("ctx_tagger", attrs=["tag"]))
        results = {("Tags, tokenised", "spaCy"): (tags, sample.tokenised(with_only(PEER_TAGS)))}
        for name, (_, run) in others.items():
            results["Tags, tokenised", name] = tags, sample.as_lists(run)
        results["All four attributes, tokenised", "spaCy"] = (
            text.tokenised(ours("ctx_tagger")),
            sample.tokenised(with_only(PEER_ALL)),
        )
        peer_raw = sample.raw(with_only(PEER_ALL))
        results["All four and sentences, raw text", "spaCy"] = (text.raw(load()), peer_raw)
        peer_single = few_sentences.one_by_one(with_only(PEER_ALL))
        results["One sentence a call", "spaCy"] = sentences.one_by_one(load()), peer_single
        results["The same on only 20,000 tokens, when many words are new", "spaCy"] = (
            few_sentences.one_by_one(load()),
            peer_single,
        )
        one, two = (text.command_line([path], "-p", processes) for processes in (1, 2))
        results["Command line to CoNLL-U, whole process", "spaCy"] = one, peer_raw
        results["The same with two processes", "one process"] = two, one
        one, two = (text.command_line([path] * COPIES, "-p", count) for count in (1, 2))
        results[f"One process on {COPIES} copies of the text", "spaCy"] = one, peer_raw
        results["Two processes on those", "one process"] = two, one
        results["Entities, tokenised", "spaCy"] = (
            text.tokenised(ours("ctx_ner")),
            sample.tokenised(with_only(["ner"])),
        )
        for key, pair in results.items():
            rates[key].append(pair)

    print(f"\n{text.tokens:,} tokens in {len(text.paragraphs):,} paragraphs\n")
    print("| Job | Tokens a second | Peer | Its tokens a second | Ratio |\n" + "|---" * 5 + "|")
    for (job, name), pairs in rates.items():
        own, theirs = (median(column) / 1000 for column in zip(*pairs, strict=True))
        ratio = median(a / b for a, b in pairs)
        print(f"| {job} | {own:,.0f}k | {name} | {theirs:,.1f}k | {ratio:.1f}× |")


def score_all(path: Path, peer: str, others: dict[str, Any]) -> None:
    sentences = list(read_sentences(TextFile(path)))
    paired = {
        "`ctx_tagger`": pair_tokens(load(), sentences),
        "spaCy, copula forgiven": [
            list(map(_forgive_copula, pairs))
            for pairs in pair_tokens(spacy.load(peer, enable=PEER_ALL), sentences)
        ],
    }
    for name, (tag, _) in others.items():
        paired[name] = [
            [
                Pair(token.fused, word, len(token.rows) > 1, None)
                for token, word in zip(s.tokens, tag([t.form for t in s.tokens]), strict=True)
            ]
            for s in sentences
        ]
    print(f"\n| {path.name} | UPOS | XPOS | Features | Lemmas |\n" + "|---" * 5 + "|")
    for name, pairs in paired.items():
        accuracy = score(pairs)["accuracy"]
        predicted = [pair.predicted for sentence in pairs for pair in sentence]
        cells = (
            percent(
                accuracy[attr]["all"]["accuracy"]
                if any(getattr(w, attr) for w in predicted)
                else None
            )
            for attr in ATTRIBUTES
        )
        print(f"| {name} | {' | '.join(cells)} |")


def _forgive_copula(pair: Pair) -> Pair:
    """spaCy's 3.8 models tag the copula V, as ISDT once did."""
    word = pair.predicted
    if word.upos == "AUX" and pair.gold.xpos == "VA" + word.xpos[1:] and word.xpos[0] == "V":
        return pair._replace(predicted=word._replace(xpos=pair.gold.xpos))
    return pair


def score_entities(path: Path, peer: str) -> None:
    print(f"\n| {path.name} | Precision | Recall | F1 |\n" + "|---" * 4 + "|")
    for name, nlp in (
        ("`ctx_ner`", ours("ctx_ner")),
        ("spaCy, less MISC", spacy.load(peer, enable=["ner"])),
    ):
        examples = []
        for tokens in read_bio(TextFile(path)):
            doc = nlp(Doc(nlp.vocab, words=[token.form for token in tokens]))
            doc.ents = [entity for entity in doc.ents if entity.label_ != "MISC"]
            examples.append(Example(doc, make_doc(nlp.vocab, tokens)))
        scores = spacy.scorer.get_ner_prf(examples)
        print(f"| {name} | {' | '.join(percent(scores[f'ents_{m}']) for m in 'prf')} |")


def main(
    text: Annotated[Path | None, typer.Option(help="Running text to time.")] = None,
    gold: Annotated[list[Path] | None, typer.Option(help="CoNLL-U to score.")] = None,
    entities: Annotated[Path | None, typer.Option(help="A BIO file to score.")] = None,
    train: Annotated[Path | None, typer.Option(help="CoNLL-U for CRFsuite and UDPipe.")] = None,
    peer: Annotated[str, typer.Option(help="spaCy's pipeline.")] = "it_core_news_md",
    rounds: Annotated[int, typer.Option(min=1)] = 3,
) -> None:
    """Compare this package with spaCy's Italian pipeline, CRFsuite and UDPipe 1."""
    others = (
        {"CRFsuite": peers.crfsuite(train), "UDPipe 1": peers.udpipe(train)} if train else {}
    )
    for path in gold or []:
        score_all(path, peer, others)
    if entities:
        score_entities(entities, peer)
    if text:
        time_all(text, peer, others, rounds)


if __name__ == "__main__":
    typer.run(main)
