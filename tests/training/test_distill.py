"""Distillation, with a tiny encoder made on the spot."""

import json
import re

import pytest
from spacy.tokens import Doc
from spacy.vocab import Vocab
from support import FIXTURES, TOY

from spacy_it_ctxtagger.errors import InputError
from spacy_it_ctxtagger.files.reading import TextFile
from spacy_it_ctxtagger.formats.inputs import InputText
from spacy_it_ctxtagger.formats.treebank import read_sentences
from spacy_it_ctxtagger.training.annotated import Annotated, make_doc, read_corpus, tokens_of
from spacy_it_ctxtagger.training.convert import read_bio

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

from spacy_it_ctxtagger.training import label, teacher  # noqa: E402

SENTENCES = list(read_sentences(TextFile(TOY)))


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoder")
    words = sorted({token.form.strip("'") for s in SENTENCES for token in s.tokens})
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "'", *words]
    (folder / "vocab.txt").write_text("\n".join(pieces), encoding="utf-8")
    tokenizer = transformers.BertTokenizer.from_pretrained(folder, do_lower_case=False)
    tokenizer.save_pretrained(folder)
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = transformers.BertConfig(vocab_size=len(pieces), intermediate_size=32, **sizes)
    torch.manual_seed(0)
    transformers.BertModel(config).save_pretrained(folder)
    return {"encoder": str(folder), "epochs": 150, "learn_rate": 5e-3}


def interrupt_after(calls, owner, name, monkeypatch):
    """Make a method raise KeyboardInterrupt after some calls; count them in a list."""
    original, made = getattr(owner, name), []

    def counted(*args):
        if len(made) == calls:
            raise KeyboardInterrupt
        made.append(args)
        return original(*args)

    monkeypatch.setattr(owner, name, counted)
    return made


def test_teaching_and_labelling_resume(settings, toy_corpus, tmp_path, monkeypatch):
    docs = [sentence.as_doc() for doc in read_corpus(toy_corpus) for sentence in doc.sents]
    path, folder = tmp_path / "teacher.pt", tmp_path / "out"
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(teacher, "SECONDS_BETWEEN_CHECKPOINTS", 0)
        interrupt_after(10, teacher.Teacher, "score", patch)
        teacher.train_teacher(docs, path, **settings)
    with pytest.raises(InputError, match="unfinished"):
        teacher.Teacher.load(path)
    with monkeypatch.context() as patch:
        steps = interrupt_after(-1, teacher.Teacher, "score", patch)
        teacher.train_teacher(docs, path, **settings)
    assert len(steps) == settings["epochs"] - 10
    with pytest.raises(InputError, match="other data or settings"):
        teacher.train_teacher(docs, path, **settings | {"epochs": 1})

    input_texts = [InputText(sentence.text) for sentence in SENTENCES]
    monkeypatch.setattr(label, "CHARACTERS_PER_SHARD", 1)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        interrupt_after(5, teacher.Teacher, "predict", patch)
        label.label_text(path, input_texts, [folder])
    shards = interrupt_after(-1, teacher.Teacher, "predict", monkeypatch)
    label.label_text(path, input_texts, [folder])
    assert len(shards) == len(input_texts) - 5

    labelled = {doc.text: doc for doc in read_corpus(folder)}
    right = [
        (token.tag_, str(token.morph))
        == (gold.fused.xpos, gold.fused.feats * ("_" not in token.tag_))
        for sentence in SENTENCES
        for token, gold in zip(labelled[sentence.text], sentence.tokens, strict=True)
    ]
    assert sum(right) > 0.9 * len(right)

    # Another tokenizer makes every shard again, and leaves none of the old ones.
    names = set(folder.iterdir())
    monkeypatch.setattr(label, "TOKEN", re.compile("."))
    label.label_text(path, input_texts, [folder])
    assert len(set(folder.iterdir()) - names) == len(list(folder.iterdir())) == len(names)


def test_a_second_stage_adds_entities_and_keeps_the_doubts(settings, toy_corpus, tmp_path):
    docs, vocab = read_corpus(toy_corpus), Vocab()
    first, second = tmp_path / "first.pt", tmp_path / "second.pt"
    teacher.train_teacher(docs, first, **settings | {"epochs": 40})
    names = [
        make_doc(vocab, tokens) for tokens in read_bio(TextFile(FIXTURES / "entities.tsv"))
    ]
    teacher.train_teacher(
        docs + names, second, start=first, **settings | {"epochs": 1, "learn_rate": 1e-6}
    )

    texts = [InputText(sentence.text) for sentence in SENTENCES]
    folders = [tmp_path / name for name in ("first", "second", "copy")]
    label.label_text(first, texts, folders[:1])
    label.label_text(second, texts, folders[1:])
    before, after, copy = ([tokens_of(doc) for doc in read_corpus(f)] for f in folders)
    assert copy == after
    before, after = ([token for doc in docs for token in doc] for docs in (before, after))
    assert [token.xpos for token in after] == [token.xpos for token in before]
    assert all(token.entity for token in after) and not any(token.entity for token in before)
    doubts = [row for token in before for row in token.alternatives]
    assert doubts and all(0.02 <= probability <= 0.5 for _, _, probability in doubts)

    marked = [Annotated("Il"), Annotated("gatto", upos="ADV", xpos="B"), Annotated("dorme")]
    reports = []
    label.complete_labels(
        first, [make_doc(vocab, marked)], tmp_path / "a.spacy", reports.append
    )
    [doc] = read_corpus(tmp_path / "a.spacy")
    assert [token.tag_ for token in doc][:2] == ["RD", "B"] and doc[2].tag_
    assert reports == ["gatto is B, not S? Il gatto dorme "]


def test_a_short_byte_level_encoder_saved_in_half_precision(tmp_path):
    from tokenizers.pre_tokenizers import ByteLevel

    pieces = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", *sorted(ByteLevel.alphabet())]
    (tmp_path / "vocab.json").write_text(json.dumps({p: i for i, p in enumerate(pieces)}))
    (tmp_path / "merges.txt").write_text("#version: 0.2\n")
    transformers.RobertaTokenizer.from_pretrained(tmp_path).save_pretrained(tmp_path)
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = transformers.RobertaConfig(
        vocab_size=len(pieces), max_position_embeddings=24, **sizes
    )
    transformers.RobertaModel(config).half().save_pretrained(tmp_path)

    short = teacher.Teacher(str(tmp_path), [["NOUN S"], [], []])
    assert {weight.dtype for weight in short.network.parameters()} == {torch.float32}
    [(ids, starts)] = short.encode([["a", "b"]])
    assert [pieces[ids[start]] for start in starts] == ["Ġ", "Ġ"]
    assert len(short.predict([Doc(Vocab(), words=["precipitevole"] * 95)])[0]) == 95
