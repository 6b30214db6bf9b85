"""What `ctx_tagger` and `ctx_ner` share: running an engine on `Doc`s, and training."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Protocol, TypeVar

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab
from thinc.api import Optimizer, set_dropout_rate

from ..compiled.arrays import Floats, Hashes
from ..engine.columns import TokenColumns
from ..engine.forms import Forms, WordBatch, read_batch
from ..engine.network import has_fast_path
from ..models.tagger import TaggerModel, score_words
from .docs import doc_batches, read_docs, write_docs
from .loss import Decision, Loss
from .saving import SavedPipe

Result = TypeVar("Result")


class Engine(Protocol):
    """Holds all that is derived from a model's weights and from the words seen so far."""

    # The columns that `annotate` reads.
    inputs: Sequence[int]

    def annotate(self, tokens: TokenColumns) -> dict[int, Hashes]:
        """Give the new columns, and leave `tokens` as they are."""

    def is_stale(self) -> bool:
        """Tell whether a new engine must take over, as the weights changed or it is full."""


class WindowPipe(SavedPipe):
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
        self._engine_settings: dict[str, Any] = {}
        self._training_forms: Forms | None = None

    def _learn_labels(self, references: list[Doc], label_data: Any) -> bool:
        """Start afresh with the labels given, or else the corpus's. Say if there are any."""
        raise NotImplementedError

    def _decisions(self, examples: Sequence[Example], batch: WordBatch) -> list[Decision]:
        """Say what is right for each word of the batch of the examples' predicted documents."""
        raise NotImplementedError

    def _new_engine(self, **settings: Any) -> Engine:
        raise NotImplementedError

    def _settings(self) -> dict[str, Any]:
        """Give the attributes that a user may change, and that an engine is made for."""
        return {"fast": self.fast}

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
        return self._run(lambda it: it.annotate(read_docs(batch, it.inputs)))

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
        examples, losses = list(examples), {} if losses is None else losses
        validate_examples(examples, f"{type(self).__name__}.update")
        losses.setdefault(self.name, 0.0)
        batch = self._read_for_training([example.predicted for example in examples])
        if len(batch.positions):
            set_dropout_rate(self.model, drop)
            loss = Loss(self._decisions(examples, batch))
            looks, backprop = score_words(self.model, batch, True, loss.add_and_draw)
            # The only look, or the second.
            loss.add(looks[-1])
            backprop(loss.gradients)
            losses[self.name] += loss.total
            if sgd:
                self.finish_update(sgd)
        return losses

    def _read_for_training(self, docs: list[Doc]) -> WordBatch:
        """Keep the forms' features from step to step, if the encoder has any."""
        docs = docs or [Doc(self.vocab)]
        if not has_fast_path(self.model):
            return read_batch(docs)
        features = self.model.get_ref("tok2vec").get_ref("embed").attrs["features"]
        # An error or an interrupt may leave them half filled, and then they are dropped.
        forms, self._training_forms = self._training_forms, None
        if forms is None or forms.features is not features or forms.is_full():
            forms = Forms(features)
        batch = forms.read(TokenColumns.of_docs(docs))
        self._training_forms = forms
        return batch

    def get_loss(
        self, examples: Iterable[Example], scores: list[Floats]
    ) -> tuple[float, list[Floats]]:
        examples = list(examples)
        batch = read_batch([example.predicted for example in examples])
        loss = Loss(self._decisions(examples, batch))
        for look in scores:
            loss.add(look)
        return loss.total, loss.gradients

    def finish_update(self, sgd: Optimizer) -> None:
        with self._lock:
            self.model.finish_update(sgd)
            self._engine = None

    def loss_per_token(self, examples: Sequence[Example]) -> float:
        """Measure the training loss without dropout, and without learning."""
        looks: list[Floats] = self.model.predict([example.predicted for example in examples])
        return float(self.get_loss(examples, looks)[0]) / max(len(looks[0]), 1)
