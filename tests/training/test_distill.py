"""Distillation, with a tiny encoder made on the spot."""

import pytest
from support import TOY

from spacy_it_ctxtagger.errors import InputError
from spacy_it_ctxtagger.files.reading import TextFile
from spacy_it_ctxtagger.formats.inputs import InputText
from spacy_it_ctxtagger.formats.treebank import read_sentences
from spacy_it_ctxtagger.pipeline.gold import ALTERNATIVES
from spacy_it_ctxtagger.training.annotated import read_corpus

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
        (token.tag_, str(token.morph) or gold.fused.feats) == gold.fused[3:]
        for sentence in SENTENCES
        for token, gold in zip(labelled[sentence.text], sentence.tokens, strict=True)
    ]
    assert sum(right) > 0.9 * len(right)
    assert all(ALTERNATIVES in doc.user_data for doc in labelled.values())
