"""A disk cache of machine code that is never stale, and whose faults only cost a recompile."""

import hashlib
import pickle
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.serialize import dumps

_PACKAGE = Path(__file__).parent.parent
_NEVER_COMPILED = ("cli", "evaluation", "training")

# Machine code takes in its callees and constants, but Numba watches only a function's own file.
_SOURCE_DIGEST = hashlib.sha256(
    b"".join(
        path.read_bytes()
        for path in sorted(_PACKAGE.rglob("*.py"))
        if path.relative_to(_PACKAGE).parts[0] not in _NEVER_COMPILED
    )
).digest()


class CodeCache(FunctionCache):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stamp = _SOURCE_DIGEST, self._impl.locator.get_source_stamp()
        self._cache_file = _Files(self.cache_path, self._impl.filename_base, stamp)

    def save_overload(self, signature: Any, code: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, code)


class _Files(IndexDataCacheFile):
    """Seals each file: Numba writes the index first, so that may name a file of old code."""

    def save(self, key: Any, data: Any) -> None:
        payload = dumps(data)
        super().save(key, (self._seal(key, payload), payload))

    def load(self, key: Any) -> Any:
        # A damaged pickle can raise any error.
        with suppress(Exception):
            seal, payload = super().load(key)
            if seal == self._seal(key, payload):
                return pickle.loads(payload)
        return None

    def _load_index(self) -> Any:
        with suppress(Exception):
            return super()._load_index()
        return {}

    def _seal(self, key: Any, payload: bytes) -> tuple[Any, ...]:
        return self._version, self._source_stamp, key, hashlib.sha256(payload).digest()
