"""Recurrent layers, from PyTorch. Importing this module needs the `torch` extra.

Thinc has no GRU, and its CPU LSTM gives the first time step no gradient.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from thinc.api import ArgsKwargs, Model, PyTorchWrapper_v2

from ...engine.forms import WordBatch
from ...errors import import_extra
from .word_ids import sentence_numbers

if TYPE_CHECKING:
    import torch
else:
    torch = import_extra("torch", "torch")


def _network(cell: str, inputs: int, width: int, *, both_ways: bool = False) -> Any:
    cells = {"lstm": torch.nn.LSTM, "gru": torch.nn.GRU}
    if cell not in cells:
        raise ValueError(f"`cell` must be 'lstm' or 'gru', not {cell!r}.")
    return cells[cell](inputs, width, batch_first=True, bidirectional=both_ways)


def _pad(rows: Any, lengths: list[int]) -> Any:
    return torch.nn.utils.rnn.pad_sequence(rows.split(lengths), batch_first=True)


def _unpad(padded: Any, lengths: list[int]) -> Any:
    return padded[torch.arange(padded.shape[1]) < torch.tensor(lengths)[:, None]]


class _WindowLSTM(torch.nn.Module):
    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.network = _network("lstm", inputs, width, both_ways=True)

    def forward(self, windows: Any) -> Any:
        _, (last, _) = self.network(windows.view(len(windows), -1, self.network.input_size))
        return torch.cat(tuple(last), dim=1)


class _SentenceRNN(torch.nn.Module):
    def __init__(self, cell: str, inputs: int, width: int) -> None:
        super().__init__()
        self.network = _network(cell, inputs, width, both_ways=True)

    def forward(self, rows: Any, lengths: list[int]) -> Any:
        rnn = torch.nn.utils.rnn
        states, _ = self.network(rnn.pack_sequence(rows.split(lengths), enforce_sorted=False))
        return _unpad(rnn.pad_packed_sequence(states, batch_first=True)[0], lengths)


class _EncoderDecoder(torch.nn.Module):
    def __init__(self, cell: str, inputs: int, width: int) -> None:
        super().__init__()
        self.encoder = _network(cell, inputs, width)
        self.decoder = _network(cell, width, width)

    def forward(self, rows: Any, lengths: list[int]) -> Any:
        # Both read left to right, so padding never reaches a word.
        states, _ = self.encoder(_pad(rows, lengths))
        last = states[range(len(lengths)), [length - 1 for length in lengths]]
        outputs, _ = self.decoder(last[:, None].expand_as(states))
        return _unpad(outputs, lengths)


def _convert_inputs(
    model: Model[Any, Any], inputs: Any, is_train: bool
) -> tuple[ArgsKwargs, Callable[[ArgsKwargs], Any]]:
    rows, batch = inputs if isinstance(inputs, tuple) else (inputs, None)
    args = [torch.from_numpy(rows).requires_grad_(is_train)]
    if batch is not None:
        args.append(np.bincount(sentence_numbers(batch)).tolist())
    return ArgsKwargs(tuple(args), {}), lambda d_inputs: d_inputs.args[0].numpy()


def _wrap(module: Any) -> Model[Any, Any]:
    return PyTorchWrapper_v2(module, _convert_inputs, device=torch.device("cpu"))


def window_lstm(inputs: int, width: int) -> Model[Any, Any]:
    """Map flattened windows to the last states of a BiLSTM, (words, 2 * width)."""
    return _wrap(_WindowLSTM(inputs, width))


def sentence_rnn(cell: str, inputs: int, width: int) -> Model[tuple[Any, WordBatch], Any]:
    """Map word vectors to the states of a two-way network, (words, 2 * width)."""
    return _wrap(_SentenceRNN(cell, inputs, width))


def encoder_decoder(cell: str, inputs: int, width: int) -> Model[tuple[Any, WordBatch], Any]:
    """Map word vectors to a decoder's states, (words, width)."""
    return _wrap(_EncoderDecoder(cell, inputs, width))
