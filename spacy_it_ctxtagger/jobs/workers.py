"""Share batches of texts among processes, and take their results back in order."""

import os
import signal
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import fields
from itertools import cycle, starmap
from multiprocessing import RawArray, parent_process
from operator import attrgetter
from threading import Thread
from typing import Any

from ..formats.texts import InputText

Work = Callable[[list[InputText]], Any]

_BATCHES_AHEAD = 3
# Output is ten times the size of the input, so what fits comes back in shared memory.
_SLOT_BYTES = 2_000_000
# Tuples pickle several times faster than objects.
_as_tuple = attrgetter(*(field.name for field in fields(InputText)))

_work: Work
_slots: list[Any]


class Workers:
    """Does `work` on each batch, a few at most at a time, and gives `deliver` the results."""

    def __init__(self, work: Work, deliver: Callable[[Any], None], processes: int) -> None:
        self._work, self._deliver = work, deliver
        self._pending: deque[tuple[Future[Any], int]] = deque()
        self._pool = None
        if processes > 1:
            self._slots = [
                RawArray("B", _SLOT_BYTES) for _ in range(_BATCHES_AHEAD * processes)
            ]
            self._turns = cycle(range(len(self._slots)))
            self._pool = ProcessPoolExecutor(processes, None, _start, (work, self._slots))

    def __enter__(self) -> "Workers":
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
        if isinstance(error, BrokenProcessPool):
            raise ChildProcessError("a worker process died, perhaps out of memory") from None

    def submit(self, batch: list[InputText]) -> None:
        if self._pool is None:
            self._deliver(self._work(batch))
            return
        slot = next(self._turns)
        self._pending.append((self._pool.submit(_run, list(map(_as_tuple, batch)), slot), slot))
        self.wait(len(self._slots) - 1)

    def wait(self, most: int = 0) -> None:
        """Deliver results until at most so many are pending."""
        while len(self._pending) > most:
            future, slot = self._pending.popleft()
            result = future.result()
            is_shared = isinstance(result, int)
            self._deliver(bytes(_view(self._slots[slot])[:result]) if is_shared else result)


def _view(slot: Any) -> memoryview:
    return memoryview(slot).cast("B")


def _start(work: Work, slots: list[Any]) -> None:
    global _work, _slots
    _work, _slots = work, slots
    # The main process decides what an interrupt or a hang-up means.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(getattr(signal, "SIGHUP", signal.SIGINT), signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A main process that is killed outright cannot stop its workers."""
    if parent := parent_process():
        parent.join()
        os._exit(1)


def _run(rows: list[tuple[Any, ...]], slot: int) -> Any:
    """Give a batch's result, or else its length in `slot`."""
    result = _work(list(starmap(InputText, rows)))
    if isinstance(result, bytes) and len(result) <= len(_slots[slot]):
        _view(_slots[slot])[: len(result)] = result
        return len(result)
    return result
