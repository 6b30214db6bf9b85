"""CRFsuite and UDPipe 1, trained on a CoNLL-U file, as taggers of tokenised text."""

import zlib
from collections.abc import Callable
from pathlib import Path

from spacy_it_ctxtagger.errors import import_extra
from spacy_it_ctxtagger.files.reading import TextFile
from spacy_it_ctxtagger.files.writing import write_bytes
from spacy_it_ctxtagger.formats.treebank import read_sentences
from spacy_it_ctxtagger.italian.words import Word

# Maps the tokens of a text to their annotation.
Tagger = Callable[[list[str]], list[Word]]
MODELS = Path("training/peers")
UDPIPE_OPTIONS = "iterations=5"


def _model_path(train: Path, suffix: str) -> Path:
    MODELS.mkdir(parents=True, exist_ok=True)
    return MODELS / f"{zlib.crc32(train.read_bytes()):x}.{suffix}"


def _training_words(train: Path) -> list[list[Word]]:
    return [[token.fused for token in s.tokens] for s in read_sentences(TextFile(train))]


def _crf_features(forms: list[str]) -> list[list[str]]:
    lower = ["<s>", "<s>", *map(str.lower, forms), "</s>", "</s>"]
    return [
        [
            f"word={word}",
            f"suffix1={word[-1:]}",
            f"suffix2={word[-2:]}",
            f"suffix3={word[-3:]}",
            f"suffix4={word[-4:]}",
            f"prefix3={word[:3]}",
            f"title={form.istitle()}",
            f"upper={form.isupper()}",
            f"digit={form.isdigit()}",
            f"-2={lower[i]}",
            f"-1={lower[i + 1]}",
            f"+1={lower[i + 3]}",
            f"+2={lower[i + 4]}",
        ]
        for i, (form, word) in enumerate(zip(forms, lower[2:], strict=False))
    ]


def crfsuite(train: Path) -> tuple[Tagger, Callable[[list[str]], object]]:
    """Give a tagger to score, and the bare call to time."""
    library = import_extra("pycrfsuite", "bench")
    path = _model_path(train, "crfsuite")
    if not path.exists():
        trainer = library.Trainer("ap", {"max_iterations": 15}, verbose=False)
        for words in _training_words(train):
            labels = [f"{word.upos} {word.xpos}" for word in words]
            trainer.append(_crf_features([word.form for word in words]), labels)
        trainer.train(str(path))
    model = library.Tagger()
    model.open(str(path))

    def run(forms: list[str]) -> list[str]:
        return model.tag(_crf_features(forms))

    def tag(forms: list[str]) -> list[Word]:
        pairs = zip(forms, run(forms), strict=True)
        return [Word(form, "", *label.split(" "), "") for form, label in pairs]

    return tag, run


def udpipe(train: Path) -> tuple[Tagger, Callable[[list[str]], object]]:
    """Give a tagger to score, and the bare call to time."""
    library = import_extra("ufal.udpipe", "bench")

    def sentence_of(forms: list[str]) -> object:
        sentence = library.Sentence()
        for form in forms:
            sentence.addWord(form)
        return sentence

    path = _model_path(train, "udpipe")
    if not path.exists():
        sentences = library.Sentences()
        for words in _training_words(train):
            sentence = library.Sentence()
            for word in words:
                added = sentence.addWord(word.form)
                # UDPipe takes no space in a lemma.
                added.lemma = word.lemma.replace(" ", "+")
                added.upostag, added.xpostag, added.feats = word[2:]
            sentences.append(sentence)
        parts = ("none", UDPIPE_OPTIONS, "none")
        model = library.Trainer.train(
            "morphodita_parsito", sentences, library.Sentences(), *parts
        )
        write_bytes(path, model)
    model = library.Model.load(str(path))

    def run(forms: list[str]) -> object:
        sentence = sentence_of(forms)
        model.tag(sentence, model.DEFAULT)
        return sentence

    def tag(forms: list[str]) -> list[Word]:
        sentence = run(forms)
        return [
            Word(w.form, w.lemma.replace("+", " ") or w.form, w.upostag, w.xpostag, w.feats)
            for w in list(sentence.words)[1:]
        ]

    return tag, run
