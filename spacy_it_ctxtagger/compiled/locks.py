"""Locks that a fork waits for, so that a child never starts with one held for ever."""

import os
import threading
from contextlib import ExitStack
from weakref import WeakSet

from numba.core.compiler_lock import global_compiler_lock

_locks: "WeakSet[threading.RLock]" = WeakSet()
_listing = threading.Lock()
_held = ExitStack()


def fork_safe_lock() -> "threading.RLock":
    """Make a reentrant lock. Its holder must not wait for another of these."""
    lock = threading.RLock()
    with _listing:
        _locks.add(lock)
    return lock


def _hold_all() -> None:
    _listing.acquire()
    # The compiler's comes last, since a holder of one of ours may be about to compile.
    for lock in (*_locks, global_compiler_lock):
        _held.enter_context(lock)


def _release_all() -> None:
    _held.close()
    _listing.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_hold_all, after_in_parent=_release_all, after_in_child=_release_all
    )
