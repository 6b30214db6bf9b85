"""What `ctx_tagger` and `ctx_ner` share: running an engine on `Doc`s, training and saving."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Protocol, TypeVar

import numpy as np
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Optimizer

from ..compiled.arrays import Floats, Hashes
from ..compiled.locks import fork_safe_lock
from ..engine.columns import TokenColumns
from ..engine.network import has_fast_path
from ..errors import WeightsError
from ..models.saving import fits, load_weights
from ..models.tagger import TaggerModel
from ..pretrained import weights_path
from . import weights
from .docs import doc_batches, write_docs

_WEIGHTS_FILE = "weights.bin"
_FIELDS = {"cfg": "labels", "model": "model"}
_RESTORE = "Restore the pipeline from a copy, or train it again."

Result = TypeVar("Result")


class Engine(Protocol):
    """Holds all that is derived from a model's weights and from the words seen so far."""

    # The columns that `annotate` reads.
    inputs: Sequence[int]

    def annotate(self, tokens: TokenColumns) -> dict[int, Hashes]:
        """Give the new columns, and leave `tokens` as they are."""

    def is_stale(self) -> bool:
        """Tell whether a new engine must take over, as the weights changed or it is full."""


class WindowPipe(TrainablePipe):
    """A component around a `spacy_it_ctxtagger.Tagger` model.

    Set `fast` to False to predict through the plain forward pass.
    """

    def __init__(self, vocab: Vocab, model: TaggerModel, name: str, scorer: Any) -> None:
        if not model.has_ref("first_output"):
            raise ValueError(
                "The model must be a spacy_it_ctxtagger.Tagger.v1 or v2. To use another "
                "encoder, give it as that architecture's `tok2vec`."
            )
        super().__init__(vocab, model, name)
        self.scorer = scorer
        self.fast = True
        self.has_weights = False
        self._why_no_weights = (
            "The shipped ones fit only the default model: leave the `model` setting out, "
            "load a trained pipeline, or train this one with `spacy train`."
        )
        self._engine: Engine | None = None
        self._engine_settings: dict[str, Any] = {}
        self._lock = fork_safe_lock()

    @property
    def _width(self) -> int:
        """The number of output columns that the labels need."""
        raise NotImplementedError

    def _learn_labels(self, references: list[Doc], label_data: Any) -> bool:
        """Start afresh with the labels given, or else the corpus's. Say if there are any."""
        raise NotImplementedError

    def _add_strings(self) -> None:
        """Put the labels in the vocabulary for good, before a memory zone can own them."""
        raise NotImplementedError

    def _saved_labels(self) -> dict[str, Any]:
        raise NotImplementedError

    def _restore_labels(self, saved: dict[str, Any]) -> None:
        raise NotImplementedError

    def _new_engine(self, **settings: Any) -> Engine:
        raise NotImplementedError

    def _settings(self) -> dict[str, Any]:
        """Give the attributes that a user may change, and that an engine is made for."""
        return {"fast": self.fast}

    def _require_weights(self) -> None:
        if not self.has_weights:
            raise WeightsError(f"'{self.name}' has no weights. {self._why_no_weights}")

    def _run(self, work: Callable[[Any], Result]) -> Result:
        """Lend the engine to one thread at a time."""
        with self._lock:
            engine, self._engine, settings = self._engine, None, self._settings()
            if engine is None or settings != self._engine_settings or engine.is_stale():
                del engine  # Frees the old caches before the new ones are made.
                self._require_weights()
                engine, self._engine_settings = self._new_engine(**settings), settings
            result = work(engine)
            # Not reached after an error or an interrupt, which may leave caches half filled.
            self._engine = engine
            return result

    def predict(self, docs: Iterable[Doc]) -> dict[int, Hashes]:
        """Give columns of new values for the tokens of documents that share a vocabulary."""
        batch = list(docs) or [Doc(self.vocab)]
        return self._run(lambda it: it.annotate(TokenColumns.of_docs(batch, it.inputs)))

    def set_annotations(self, docs: Iterable[Doc], columns: dict[int, Hashes]) -> None:
        write_docs(list(docs), columns)

    @property
    def needs_docs(self) -> bool:
        """Thinc's plain forward pass reads `Doc`s; the fast path does without."""
        return not (self.fast and has_fast_path(self.model))

    def annotate(self, tokens: TokenColumns) -> None:
        """Add this component's attributes to `tokens`, and leave any `Doc`s as they are."""
        tokens.update(self._run(lambda engine: engine.annotate(tokens)))

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        for docs in doc_batches(stream, batch_size):
            try:
                self.set_annotations(docs, self.predict(docs))
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: Any = None,
    ) -> None:
        """Start from new weights for `labels`, which is some `label_data`, or the examples'.

        With no labels from either, do nothing.
        """
        examples = list(get_examples())
        if not self._learn_labels([example.reference for example in examples], labels):
            self._require_weights()
            return
        self.has_weights, self._engine = False, None
        self._add_strings()
        docs = [example.predicted for example in examples if len(example.predicted)]
        self.model.initialize(X=docs, Y=[np.zeros((1, self._width), np.float32)])
        self.has_weights = True

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        self._require_weights()
        self._engine = None
        losses = super().update(examples, drop=drop, sgd=sgd, losses=losses)
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        with self._lock:
            self.model.finish_update(sgd)
            self._engine = None

    def loss_per_token(self, examples: Sequence[Example]) -> float:
        """Measure the training loss without dropout, and without learning."""
        looks: list[Floats] = self.model.predict([example.predicted for example in examples])
        return float(self.get_loss(examples, looks)[0]) / max(len(looks[0]), 1)

    def load_shipped(self, factory: str) -> None:
        """Take the shipped weights, if they fit the configured model."""
        if not has_fast_path(self.model):
            return
        try:
            state = weights.read_shipped(weights_path(factory))
        except WeightsError as error:
            # Reported on first use: loading or training weights needs no shipped ones.
            self._why_no_weights = str(error)
            return
        if fits(self.model, state["model"]):
            self._restore(state, "The shipped file")

    def state(self, exclude: Iterable[str] = ()) -> dict[str, Any]:
        """Give everything that training produced."""
        if not self.has_weights:
            return {}
        parts = {"labels": self._saved_labels, "model": self.model.to_dict}
        return {name: parts[name]() for name in _parts(exclude)}

    def _restore(self, state: dict[str, Any], source: str, exclude: Iterable[str] = ()) -> None:
        if not (parts := _parts(exclude)):
            return
        with self._lock:
            # The weights that are here outlast new labels only if those are the same.
            kept_labels = self.label_data if state and self.has_weights else None
            self.has_weights, self._engine = False, None
            parts = [name for name in parts if name in state]
            if "labels" in parts:
                self._restore_labels(state["labels"])
                self._add_strings()
            if "model" not in parts:
                self.has_weights = kept_labels is not None and self.label_data == kept_labels
                return
            try:
                load_weights(self.model, state["model"])
                if len(self.model.get_ref("first_output").get_param("b")) != self._width:
                    raise ValueError("The weights are for other labels.")
            except (ValueError, KeyError) as error:
                raise WeightsError(
                    f"{source} does not fit the model or the labels that '{self.name}' has. "
                    "Use the config that it was trained with."
                ) from error
            self.has_weights = True

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return weights.encode(self.state(exclude))

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Any:
        source = f"The data for '{self.name}'"
        self._restore(weights.decode(bytes_data, source, _RESTORE), source, exclude)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        Path(path, _WEIGHTS_FILE).write_bytes(self.to_bytes(exclude=exclude))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Any:
        file = Path(path, _WEIGHTS_FILE)
        data = weights.read_file(file, _RESTORE)
        self._restore(weights.decode(data, str(file), _RESTORE), str(file), exclude)
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        kept = {k: v for k, v in vars(self).items() if k not in ("_engine", "_lock")}
        return type(self), (self.vocab, self.model, self.name), (kept, self.scorer)

    def __setstate__(self, state: tuple[dict[str, Any], Any]) -> None:
        kept, self.scorer = state
        self.__dict__.update(kept)


def _parts(exclude: Iterable[str]) -> list[str]:
    """List the parts of a state that are left. spaCy calls the one with the labels `cfg`."""
    excluded = set(exclude)
    return [part for field, part in _FIELDS.items() if field not in excluded]
