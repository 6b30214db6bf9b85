"""Count invented lemmas and impossible verb cells in raw text, and score held-out forms.

Hunspell judges the lemmas: install it with its Italian dictionary (Debian's `hunspell-it`).
"""

import argparse
import subprocess
import zlib
from collections import Counter, defaultdict
from pathlib import Path

import spacy_it_ctxtagger
from spacy_it_ctxtagger.files.finding import find_files
from spacy_it_ctxtagger.files.reading import TextFile
from spacy_it_ctxtagger.italian.lemmas import Lemmatizer
from spacy_it_ctxtagger.italian.lexicon import open_lexicon
from spacy_it_ctxtagger.italian.spelling import key_of
from spacy_it_ctxtagger.training.lexicon.build import build_lexicon
from spacy_it_ctxtagger.training.lexicon.dictionaries import read_dictionaries
from spacy_it_ctxtagger.training.lexicon.usage import Usage
from spacy_it_ctxtagger.training.selection import is_held_back

LABELS = {"noun": ("NOUN", "S"), "adj": ("ADJ", "A"), "verb": ("VERB", "V")}


def real_words(words):
    command = ["hunspell", "-d", "it_IT", "-i", "utf-8", "-G"]
    listed = subprocess.run(
        command, input="\n".join(words).encode(), capture_output=True, check=True
    )
    return set(listed.stdout.decode().split())


def judge(name, lines, verb_cells, shown):
    """Print the two rates for each 100,000 tokens."""
    tokens, words = 0, Counter()
    for doc in spacy_it_ctxtagger.load().pipe(lines):
        tokens += len(doc)
        words.update(token._.words[0]._replace(form=token.lower_) for token in doc)
    common = {
        w: n for w, n in words.items() if w.form.isalpha() and w.upos not in ("PROPN", "X")
    }
    changed = {w: n for w, n in common.items() if w.lemma.lower() != w.form}
    real = real_words({text for word in changed for text in word[:2]})
    invented = Counter()
    for word, count in changed.items():
        if word.form in real and word.lemma not in real:
            invented[f"{word.form}>{word.lemma}"] += count
    impossible = sum(
        count
        for word, count in common.items()
        if "VerbForm=Fin" in word.feats and "_" not in word.xpos
        if word.feats not in verb_cells.get(key_of(word.form), [word.feats])
    )
    rates = (f"{1e5 * count / tokens:.1f}" for count in (invented.total(), impossible))
    print(f"| {name} | {tokens:,} |", " | ".join(rates), "|")
    if shown:
        print(invented.most_common(shown))


def held_out_accuracy(rows, usage):
    """Build a lexicon without a tenth of the lemmas, and lemmatise their attested forms."""
    held = {row for row in rows if row[1] in LABELS and zlib.crc32(row[2].encode()) % 10 == 0}
    lemmatizer = Lemmatizer(open_lexicon(build_lexicon(rows - held, usage)), {})
    results = defaultdict(list)
    for key, word_class, lemma, cell in sorted(held):
        if usage[key] and key != key_of(lemma):
            found = lemmatizer.lemma_of(key, *LABELS[word_class], cell)
            results[word_class].append(found == lemma)
    for word_class, right in sorted(results.items()):
        print(f"| {word_class} | {len(right):,} | {100 * sum(right) / len(right):.1f} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dictionaries", type=Path, help="the lexicon's three source files")
    parser.add_argument(
        "--usage", type=Path, nargs="+", default=[], help="the lexicon's raw text"
    )
    parser.add_argument("--text", type=Path, action="append", default=[], help="a text a line")
    parser.add_argument(
        "--tenth", type=Path, action="append", default=[], help="its held-back part"
    )
    parser.add_argument("--show", type=int, default=0, help="list this many invented lemmas")
    args = parser.parse_args()

    def lines(path):
        return (line.strip() for _, line in TextFile(path).lines())

    usage = (
        Usage(line for path in find_files(args.usage) for line in lines(path))
        if args.usage
        else Usage([""])
    )
    rows = read_dictionaries(args.dictionaries, usage)
    verb_cells = defaultdict(set)
    for key, word_class, _, cell in rows:
        if word_class == "verb":
            verb_cells[key].add(cell)
    print("| Text | Tokens | Invented lemmas | Impossible cells |\n|---|---|---|---|")
    for path in args.text:
        judge(path.name, lines(path), verb_cells, args.show)
    for path in args.tenth:
        judge(path.name, filter(is_held_back, lines(path)), verb_cells, args.show)
    if args.usage:
        print("\n| Held-out forms | Count | Right lemma |\n|---|---|---|")
        held_out_accuracy(rows, usage)


if __name__ == "__main__":
    main()
