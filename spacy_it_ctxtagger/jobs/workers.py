"""Share batches of texts among processes, and take their results back in order."""

import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import fields
from itertools import cycle, starmap
from multiprocessing import RawArray
from operator import attrgetter
from typing import Any

from ..formats.inputs import InputText

Work = Callable[[list[InputText]], Any]

_BATCHES_AHEAD = 3
# Output is ten times the size of the input, so what fits comes back in shared memory.
_SLOT_BYTES = 2_000_000
# Tuples pickle several times faster than objects.
_as_tuple = attrgetter(*(field.name for field in fields(InputText)))

_work: Work
_slots: list[Any]


def share(work: Work, batches: Iterable[list[InputText]], processes: int) -> Iterator[Any]:
    """Map `work` over batches, reading only a few ahead."""
    slots = [RawArray("B", _SLOT_BYTES) for _ in range(_BATCHES_AHEAD * processes)]
    pending: deque[tuple[Future[Any], int]] = deque()

    def oldest() -> Any:
        future, slot = pending.popleft()
        result = future.result()
        return bytes(_view(slots[slot])[:result]) if isinstance(result, int) else result

    with ProcessPoolExecutor(processes, initializer=_start, initargs=(work, slots)) as pool:
        try:
            for batch, slot in zip(batches, cycle(range(len(slots))), strict=False):
                pending.append((pool.submit(_run, list(map(_as_tuple, batch)), slot), slot))
                if len(pending) == len(slots):
                    yield oldest()
            while pending:
                yield oldest()
        except BrokenProcessPool:
            raise ChildProcessError("a worker process died, perhaps out of memory") from None


def _view(slot: Any) -> memoryview:
    return memoryview(slot).cast("B")


def _start(work: Work, slots: list[Any]) -> None:
    global _work, _slots
    _work, _slots = work, slots
    # The main process decides what an interrupt means.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _run(rows: list[tuple[Any, ...]], slot: int) -> Any:
    """Give a batch's result, or else its length in `slot`."""
    result = _work(list(starmap(InputText, rows)))
    if isinstance(result, bytes) and len(result) <= len(_slots[slot]):
        _view(_slots[slot])[: len(result)] = result
        return len(result)
    return result
