"""Guess which of two characters a sentence of a novel is about, with the name hidden.

python examples/two_characters.py pinocchio.txt Pinocchio Geppetto
"""

import re
import sys
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, balanced_accuracy_score
from sklearn.model_selection import train_test_split

from spacy_it_ctxtagger import load
from spacy_it_ctxtagger.errors import InputError
from spacy_it_ctxtagger.files.reading import TextFile
from spacy_it_ctxtagger.formats.inputs import read_texts
from spacy_it_ctxtagger.sklearn import ContentLemmas

MASK = "Tizio"
FEWEST_SENTENCES = 4


def labelled_sentences(novel: TextFile, names: list[str]) -> tuple[list[str], list[str]]:
    """Keep the sentences that name exactly one of the characters, and mask the name."""
    patterns = {name: re.compile(rf"\b{re.escape(name)}\b", re.IGNORECASE) for name in names}
    texts, labels = [], []
    for doc in load(attrs=["sents"]).pipe(input_text.text for input_text in read_texts(novel)):
        for sentence in doc.sents:
            found = [name for name in names if patterns[name].search(sentence.text)]
            if len(found) == 1:
                texts.append(patterns[found[0]].sub(MASK, sentence.text))
                labels += found
    return texts, labels


def sparsity(matrix: Any) -> str:
    rows, terms = matrix.shape
    return f"{terms} terms, sparsity {1 - matrix.nnz / (rows * terms):.1%}"


def main(
    novel: Path,
    first: str,
    second: str,
    min_sentences: Annotated[int, typer.Option(help="Rarer terms are dropped.")] = 3,
    encoding: str = "utf-8",
) -> None:
    """Train on three quarters of the sentences, and score the rest."""
    try:
        texts, labels = labelled_sentences(TextFile(novel, encoding), [first, second])
    except InputError as error:
        sys.exit(str(error))
    counts = Counter(labels)
    for name in (first, second):
        print(f"{name}: {counts[name]} sentences")
    if min(counts[first], counts[second]) < FEWEST_SENTENCES:
        sys.exit(f"Each character needs {FEWEST_SENTENCES} sentences or more.")

    lemmas = ContentLemmas(stop_words=[MASK]).transform(texts)
    train, test, train_labels, test_labels = train_test_split(
        lemmas, labels, stratify=labels, random_state=0
    )
    print(f"All terms: {sparsity(CountVectorizer().fit_transform(train))}")
    majority = max(Counter(test_labels).values()) / len(test_labels)
    print(f"Always guessing the commoner name: accuracy {majority:.1%}, balanced 50.0%")
    for name, vectorizer in {
        "binary": CountVectorizer(binary=True, min_df=min_sentences),
        "count": CountVectorizer(min_df=min_sentences),
        "TF-IDF": TfidfVectorizer(min_df=min_sentences),
    }.items():
        matrix = vectorizer.fit_transform(train)
        classifier = LogisticRegression(class_weight="balanced").fit(matrix, train_labels)
        guesses = classifier.predict(vectorizer.transform(test))
        print(
            f"{name}: {sparsity(matrix)}, accuracy {accuracy_score(test_labels, guesses):.1%}, "
            f"balanced {balanced_accuracy_score(test_labels, guesses):.1%}"
        )


if __name__ == "__main__":
    typer.run(main)
