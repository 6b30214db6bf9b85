"""How a component gets its weights and labels from a file, and puts them in one."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from spacy.pipeline import TrainablePipe
from spacy.vocab import Vocab

from ..compiled.locks import fork_safe_lock
from ..engine.network import has_fast_path
from ..errors import WeightsError
from ..models.saving import fits, load_weights
from ..models.tagger import TaggerModel
from ..pretrained import weights_path
from . import weights

_WEIGHTS_FILE = "weights.bin"
_FIELDS = {"cfg": "labels", "model": "model"}
_RESTORE = "Restore the pipeline from a copy, or train it again."


class SavedPipe(TrainablePipe):
    def __init__(self, vocab: Vocab, model: TaggerModel, name: str) -> None:
        super().__init__(vocab, model, name)
        self.has_weights = False
        self._why_no_weights = (
            "The shipped ones fit only the default model: leave the `model` setting out, "
            "load a trained pipeline, or train this one with `spacy train`."
        )
        # What is derived from the weights. It is dropped with them, and never saved.
        self._engine: Any = None
        self._lock = fork_safe_lock()

    @property
    def _width(self) -> int:
        """The number of output columns that the labels need."""
        raise NotImplementedError

    def _add_strings(self) -> None:
        """Put the labels in the vocabulary for good, before a memory zone can own them."""
        raise NotImplementedError

    def _saved_labels(self) -> dict[str, Any]:
        raise NotImplementedError

    def _restore_labels(self, saved: dict[str, Any]) -> None:
        raise NotImplementedError

    def _require_weights(self) -> None:
        if not self.has_weights:
            raise WeightsError(f"'{self.name}' has no weights. {self._why_no_weights}")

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
        kept = {
            k: v
            for k, v in vars(self).items()
            if k not in ("_engine", "_training_forms", "_lock")
        }
        return type(self), (self.vocab, self.model, self.name), (kept, self.scorer)

    def __setstate__(self, state: tuple[dict[str, Any], Any]) -> None:
        kept, self.scorer = state
        self.__dict__.update(kept)


def _parts(exclude: Iterable[str]) -> list[str]:
    """List the parts of a state that are left. spaCy calls the one with the labels `cfg`."""
    excluded = set(exclude)
    return [part for field, part in _FIELDS.items() if field not in excluded]
