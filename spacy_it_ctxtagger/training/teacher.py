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
from ..italian.variants import as_printed
from ..pretrained import shipped_lexicon

torch = import_extra("torch", "distill")
transformers = import_extra("transformers", "distill")

MAX_WORDS = 80
PIECES_PER_WORD = 6
PIECES_PER_STEP = 1200
PIECES_PER_PREDICTION = 2500
SECONDS_BETWEEN_CHECKPOINTS = 300
# Chat and speech have no capitals, so some of the gold text loses them.
LOWER_CASE_SHARE = 0.12
UNKNOWN = -100

# A sequence's piece IDs, and the position of each word's first piece.
Encoded = tuple[list[int], list[int]]
# The names of the outputs: for labels, for features and for entities.
Heads = Sequence[Sequence[str]]


def _names_of(token: Token) -> tuple[str | None, ...]:
    """Name a token's label, features and entity; None where the corpus has none."""
    # A fused token's features follow from its spelling.
    has_feats = token.has_morph() and "_" not in token.tag_
    return (
        f"{token.pos_} {token.tag_}" if token.pos or token.tag else None,
        str(token.morph) if has_feats else None,
        f"{token.ent_iob_}-{token.ent_type_}".rstrip("-") or None,
    )


def _batches(encoded: Sequence[Encoded], order: Sequence[int], size: int) -> list[list[int]]:
    """Group sequences of like length, so that little of a batch is padding."""
    batches: list[list[int]] = []
    for index in sorted(order, key=lambda index: len(encoded[index][0])):
        length = len(encoded[index][0])
        if not batches or length * (len(batches[-1]) + 1) > size:
            batches.append([])
        batches[-1].append(index)
    return batches


class Teacher:
    """A Hugging Face encoder with a softmax each for labels, features and entities."""

    def __init__(self, encoder: str, heads: Heads) -> None:
        self.encoder_name, self.heads = encoder, heads
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        # A byte-level tokenizer would take each word for the rest of the one before.
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(
            encoder, add_prefix_space=True
        )
        # A checkpoint may be in half precision, in which small steps are lost.
        body = transformers.AutoModel.from_pretrained(encoder).float()
        # Two places are for the marks around a sequence; RoBERTa skips two more.
        positions = getattr(body.config, "max_position_embeddings", 512) - 2
        self.max_pieces = min(self.tokenizer.model_max_length, positions) - 2
        # Most of the weights are embeddings; frozen, they cost no optimiser time.
        body.get_input_embeddings().requires_grad_(False)
        output = torch.nn.Linear(body.config.hidden_size, sum(map(len, heads)))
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
        teacher = cls(saved["encoder"], saved["heads"])
        teacher.network.load_state_dict(saved["weights"], strict=False)
        teacher.network.eval()
        if teacher.half_precision:
            teacher.network.to(torch.bfloat16)
        return teacher

    def save(self, path: Path, **progress: Any) -> None:
        frozen = self.network["body"].get_input_embeddings().weight
        weights = {name: w for name, w in self.network.named_parameters() if w is not frozen}
        with replacing(path) as stream:
            names = {"encoder": self.encoder_name, "heads": self.heads}
            torch.save({"weights": weights, **names, **progress}, stream)

    def go_on_from(self, path: Path) -> None:
        """Take an earlier teacher's weights, and hold the lower half of them as they are."""
        saved = torch.load(path, map_location="cpu")
        if saved["encoder"] != self.encoder_name:
            raise InputError(f"{path} is a {saved['encoder']}, not a {self.encoder_name}.")
        old, new = (
            [(head, name) for head, names in enumerate(heads) for name in names]
            for heads in (saved["heads"], self.heads)
        )
        shared = [name for name in new if name in old]
        for name, weight in self.network["output"].named_parameters():
            rows = saved["weights"].pop(f"output.{name}")[list(map(old.index, shared))]
            weight.data[list(map(new.index, shared))] = rows.data.to(self.device)
        self.network.load_state_dict(saved["weights"], strict=False)
        body = list(self.network["body"].parameters())
        for weight in body[: len(body) // 2]:
            weight.requires_grad_(False)

    def runs_of(self, doc: Doc) -> Iterator[list[Token]]:
        """Cut a document into runs that fit the encoder, at sentence starts if it can."""
        run: list[Token] = []
        longest = min(MAX_WORDS, self.max_pieces // 2)
        for token in doc:
            if len(run) == longest or (token.is_sent_start and len(run) >= 25):
                yield run
                run = []
            if not token.is_space:
                run.append(token)
        if run:
            yield run

    def encode(self, sequences: Sequence[list[str]]) -> list[Encoded]:
        """Split words, in their standard spelling, into pieces; each gets at least one."""
        tokenizer = self.tokenizer
        words = sorted({word for sequence in sequences for word in sequence})
        spellings, keys, *_ = shipped_lexicon().spell(words)
        standard = [
            [as_printed(key) if spelling.islower() and spelling.isalpha() else spelling]
            for spelling, key in zip(spellings, keys, strict=True)
        ]
        split = tokenizer(standard, is_split_into_words=True, add_special_tokens=False)
        pieces_of = dict(zip(words, split["input_ids"], strict=True))
        encoded = []
        for sequence in sequences:
            pieces, starts = [tokenizer.cls_token_id], []
            for place, word in enumerate(sequence):
                room = self.max_pieces + 2 - len(pieces) - (len(sequence) - place)
                starts.append(len(pieces))
                pieces += pieces_of[word][: min(PIECES_PER_WORD, room)] or [
                    tokenizer.unk_token_id
                ]
            encoded.append(([*pieces, tokenizer.sep_token_id], starts))
        return encoded

    def score(self, batch: Sequence[Encoded]) -> Any:
        """Give each head's scores for all words in a batch."""
        padded = self.tokenizer.pad(
            {"input_ids": [pieces for pieces, _ in batch]}, return_tensors="pt"
        ).to(self.device)
        rows = [row for row, (_, starts) in enumerate(batch) for _ in starts]
        columns = [start for _, starts in batch for start in starts]
        with torch.autocast(self.device.type, torch.bfloat16, self.half_precision):
            states = self.network["body"](**padded).last_hidden_state
            scores = self.network["output"](states[rows, columns])
        return scores.float().split(list(map(len, self.heads)), dim=1)

    def predict(self, docs: Sequence[Doc]) -> list[NDArray[np.float32]]:
        """Give each head's probabilities, with a row for each non-space token."""
        runs = [[token.text for token in run] for doc in docs for run in self.runs_of(doc)]
        encoded = self.encode(runs)
        results: dict[int, Any] = {}
        with torch.inference_mode():
            for batch in _batches(encoded, range(len(encoded)), PIECES_PER_PREDICTION):
                heads = self.score([encoded[index] for index in batch])
                joined = torch.cat([head.softmax(1) for head in heads], dim=1).cpu()
                lengths = [len(runs[index]) for index in batch]
                results.update(zip(batch, joined.split(lengths), strict=True))
        rows = torch.cat([results[index] for index in range(len(runs))])
        return [head.numpy() for head in rows.split(list(map(len, self.heads)), dim=1)]


def train_teacher(
    docs: Sequence[Doc],
    path: Path,
    *,
    encoder: str,
    epochs: int,
    learn_rate: float,
    start: Path | None = None,
) -> None:
    """Fine-tune `encoder`, or the teacher `start`, resuming from `path` if it exists."""
    found = {_names_of(token) for doc in docs for token in doc if not token.is_space}
    heads = [
        sorted({name for name in names if name is not None})
        for names in zip(*found, strict=True)
    ]
    if not any(heads):
        raise InputError("The gold corpus has no tagged token.")
    torch.manual_seed(0)
    teacher = Teacher(encoder, heads)
    if start:
        teacher.go_on_from(start)
    runs = [run for doc in docs for run in teacher.runs_of(doc)]
    rng = random.Random(0)
    lowered = [rng.random() < LOWER_CASE_SHARE and not run[0].ent_iob for run in runs]
    encoded = teacher.encode(
        [
            [t.lower_ if lower else t.text for t in run]
            for run, lower in zip(runs, lowered, strict=True)
        ]
    )
    ids = {
        names: [
            head.index(name) if name in head else UNKNOWN
            for head, name in zip(heads, names, strict=True)
        ]
        for names in found
    }
    targets = [[ids[_names_of(token)] for token in run] for run in runs]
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
    # Dropout takes a fifth of the time, and one epoch cannot overfit.
    teacher.network.train(epochs > 1)
    saved_at = time.monotonic()
    steps = len(schedule)
    for step in tqdm(range(done, steps), "teaching", initial=done, total=steps):
        batch = schedule[step]
        gold = torch.tensor([pair for index in batch for pair in targets[index]])
        outputs = teacher.score([encoded[index] for index in batch])
        loss: Any = sum(
            torch.nn.functional.cross_entropy(scores, truth, reduction="sum")
            for scores, truth in zip(outputs, gold.to(teacher.device).T, strict=True)
            if scores.shape[1]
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
        batches = _batches(
            encoded, rng.sample(range(len(encoded)), len(encoded)), PIECES_PER_STEP
        )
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
