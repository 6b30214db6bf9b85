"""A transformer that learns the gold labels and then labels raw text.

Importing this module needs the `distill` extra.
"""

import random
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc, Token
from tqdm import tqdm

from ..errors import InputError, import_extra
from ..files.writing import replacing

torch = import_extra("torch", "distill")
transformers = import_extra("transformers", "distill")

MAX_WORDS = 80
PIECES_PER_WORD = 6
PIECES_PER_BATCH = 800
SECONDS_BETWEEN_CHECKPOINTS = 300
UNKNOWN = -100

# A sequence's piece IDs, and the position of each word's first piece.
Encoded = tuple[list[int], list[int]]


def _names_of(token: Token) -> tuple[str | None, str | None]:
    """Name a token's label and its features; None where the treebank has none."""
    if not token.pos and not token.tag:
        # An entity corpus's labels are BIO labels, which have no space.
        return f"{token.ent_iob_}-{token.ent_type_}".rstrip("-") or None, None
    label = f"{token.pos_} {token.tag_}"
    # A fused token's features follow from its spelling.
    has_feats = token.has_morph() and "_" not in token.tag_
    return label, str(token.morph) if has_feats else None


def _runs_of(doc: Doc) -> Iterator[list[Token]]:
    """Cut a document into runs that fit the encoder, at sentence starts if it can."""
    run: list[Token] = []
    for token in doc:
        if len(run) == MAX_WORDS or (token.is_sent_start and len(run) >= 25):
            yield run
            run = []
        if not token.is_space:
            run.append(token)
    if run:
        yield run


def _batches(encoded: Sequence[Encoded], order: Sequence[int]) -> list[list[int]]:
    """Group sequences of like length, so that little of a batch is padding."""
    batches: list[list[int]] = []
    for index in sorted(order, key=lambda index: len(encoded[index][0])):
        length = len(encoded[index][0])
        if not batches or length * (len(batches[-1]) + 1) > PIECES_PER_BATCH:
            batches.append([])
        batches[-1].append(index)
    return batches


class Teacher:
    """A Hugging Face encoder with one softmax for labels and one for features."""

    def __init__(self, encoder: str, labels: list[str], bundles: list[str]) -> None:
        self.encoder_name, self.labels, self.bundles = encoder, labels, bundles
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(encoder)
        body = transformers.AutoModel.from_pretrained(encoder)
        # Most of the weights are embeddings; frozen, they cost no optimiser time.
        body.get_input_embeddings().requires_grad_(False)
        output = torch.nn.Linear(body.config.hidden_size, len(labels) + len(bundles))
        self.network = torch.nn.ModuleDict({"body": body, "output": output})
        self.network.to(self.device)
        # Emulated bfloat16 is far slower than float32.
        self.half_precision = (
            torch.cuda.is_bf16_supported()
            if self.device.type == "cuda"
            else torch.cpu._is_avx512_bf16_supported()
        )

    @classmethod
    def load(cls, path: Path) -> "Teacher":
        """Open a fully trained teacher, ready to label."""
        saved = torch.load(path, map_location="cpu")
        if "optimizer" in saved:
            raise InputError(f"{path}: training is unfinished; run `teach` again.")
        teacher = cls(saved["encoder"], saved["labels"], saved["bundles"])
        teacher.network.load_state_dict(saved["weights"], strict=False)
        teacher.network.eval()
        if teacher.half_precision:
            teacher.network.to(torch.bfloat16)
        return teacher

    def save(self, path: Path, **progress: Any) -> None:
        weights = {
            name: weight
            for name, weight in self.network.named_parameters()
            if weight.requires_grad
        }
        names = {"labels": self.labels, "bundles": self.bundles}
        with replacing(path) as stream:
            torch.save(
                {"encoder": self.encoder_name, "weights": weights, **names, **progress}, stream
            )

    def encode(self, sequences: Sequence[list[str]]) -> list[Encoded]:
        """Split words into pieces; every word gets at least one."""
        tokenizer = self.tokenizer
        words = sorted({word for sequence in sequences for word in sequence})
        split = tokenizer(
            [[word] for word in words], is_split_into_words=True, add_special_tokens=False
        )
        pieces_of = dict(zip(words, split["input_ids"], strict=True))
        encoded = []
        for sequence in sequences:
            pieces, starts = [tokenizer.cls_token_id], []
            for word in sequence:
                starts.append(len(pieces))
                pieces += pieces_of[word][:PIECES_PER_WORD] or [tokenizer.unk_token_id]
            encoded.append(([*pieces, tokenizer.sep_token_id], starts))
        return encoded

    def score(self, batch: Sequence[Encoded]) -> Any:
        """Give the label scores and the feature scores of all words in a batch."""
        padded = self.tokenizer.pad(
            {"input_ids": [pieces for pieces, _ in batch]}, return_tensors="pt"
        ).to(self.device)
        rows = [row for row, (_, starts) in enumerate(batch) for _ in starts]
        columns = [start for _, starts in batch for start in starts]
        with torch.autocast(self.device.type, torch.bfloat16, self.half_precision):
            states = self.network["body"](**padded).last_hidden_state
            scores = self.network["output"](states[rows, columns])
        return scores.float().split([len(self.labels), len(self.bundles)], dim=1)

    def predict(self, docs: Sequence[Doc]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Give label and feature probabilities, a row for each non-space token."""
        runs = [[token.text for token in run] for doc in docs for run in _runs_of(doc)]
        encoded = self.encode(runs)
        results: dict[int, Any] = {}
        with torch.inference_mode():
            for batch in _batches(encoded, range(len(encoded))):
                heads = self.score([encoded[index] for index in batch])
                joined = torch.cat([head.softmax(1) for head in heads], dim=1).cpu()
                lengths = [len(runs[index]) for index in batch]
                results.update(zip(batch, joined.split(lengths), strict=True))
        rows = torch.cat([results[index] for index in range(len(runs))]).numpy()
        return rows[:, : len(self.labels)], rows[:, len(self.labels) :]


def train_teacher(
    docs: Sequence[Doc], path: Path, *, encoder: str, epochs: int, learn_rate: float
) -> None:
    """Fine-tune `encoder` on gold documents, resuming from `path` if it exists."""
    runs = [run for doc in docs for run in _runs_of(doc)]
    names = [[_names_of(token) for token in run] for run in runs]
    labels, bundles = (
        sorted({name for run in names for pair in run if (name := pair[head]) is not None})
        for head in (0, 1)
    )
    if not labels:
        raise InputError("The gold corpus has no tagged token.")
    torch.manual_seed(0)
    teacher = Teacher(encoder, labels, bundles or [""])
    encoded = teacher.encode([[token.text for token in run] for run in runs])
    label_ids: dict[Any, int] = {name: index for index, name in enumerate(labels)}
    bundle_ids: dict[Any, int] = {name: index for index, name in enumerate(bundles)}
    targets = [
        [
            (label_ids.get(label, UNKNOWN), bundle_ids.get(feats, UNKNOWN))
            for label, feats in run
        ]
        for run in names
    ]
    schedule = _shuffled_batches(encoded, epochs)
    optimizer = torch.optim.AdamW(
        [
            {"params": teacher.network["body"].parameters(), "peak": learn_rate},
            {"params": teacher.network["output"].parameters(), "peak": learn_rate * 10},
        ],
        fused=True,
    )
    recipe = [encoder, learn_rate, len(schedule), sum(map(len, runs))]
    done = _resume(path, recipe, teacher, optimizer) if path.exists() else 0
    teacher.network.train()
    saved_at = time.monotonic()
    steps = len(schedule)
    for step in tqdm(range(done, steps), "teaching", initial=done, total=steps):
        batch = schedule[step]
        gold = torch.tensor([pair for index in batch for pair in targets[index]])
        heads = teacher.score([encoded[index] for index in batch])
        loss: Any = sum(
            torch.nn.functional.cross_entropy(scores, truth, reduction="sum")
            for scores, truth in zip(heads, gold.to(teacher.device).T, strict=True)
        )
        (loss / len(gold)).backward()
        torch.nn.utils.clip_grad_norm_(teacher.network.parameters(), 1.0)
        for group in optimizer.param_groups:
            # Warms up over the first twentieth, then falls to zero.
            group["lr"] = group["peak"] * min(20 * (step + 1), steps - step) / steps
        optimizer.step()
        optimizer.zero_grad()
        if time.monotonic() - saved_at > SECONDS_BETWEEN_CHECKPOINTS:
            teacher.save(path, recipe=recipe, done=step + 1, optimizer=optimizer.state_dict())
            saved_at = time.monotonic()
    teacher.save(path, recipe=recipe, done=steps)


def _shuffled_batches(encoded: Sequence[Encoded], epochs: int) -> list[list[int]]:
    """Lay out every step of the run, the same each time so that it can resume."""
    rng = random.Random(0)
    schedule = []
    for _ in range(epochs):
        batches = _batches(encoded, rng.sample(range(len(encoded)), len(encoded)))
        schedule += rng.sample(batches, len(batches))
    return schedule


def _resume(path: Path, recipe: list[Any], teacher: Teacher, optimizer: Any) -> int:
    saved = torch.load(path, map_location="cpu")
    if saved["recipe"] != recipe:
        raise InputError(
            f"{path} was trained with other data or settings. Delete it to start again."
        )
    teacher.network.load_state_dict(saved["weights"], strict=False)
    if "optimizer" in saved:
        optimizer.load_state_dict(saved["optimizer"])
    return int(saved["done"])
