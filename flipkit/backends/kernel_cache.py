"""Numba's cache of compiled loops, made so that no fault in it costs more than a compile."""

import pickle
import zlib
from contextlib import suppress
from typing import Any

from numba.core.caching import CompileResultCacheImpl, FunctionCache
from numba.core.serialize import dumps


class _Checksummed(CompileResultCacheImpl):  # type: ignore[misc]
    """Damage inside the machine code would still unpickle, and then crash or miscount."""

    def reduce(self, compiled: object) -> tuple[bytes, int]:
        data = dumps(super().reduce(compiled))
        return data, zlib.crc32(data)

    def rebuild(self, context: object, stored: tuple[bytes, int]) -> Any:
        data, checksum = stored
        return super().rebuild(context, pickle.loads(data)) if zlib.crc32(data) == checksum else None


class KernelCache(FunctionCache):  # type: ignore[misc]
    _impl_class = _Checksummed

    def load_overload(self, signature: object, context: object) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # a damaged pickle can raise anything
            self._forget()
            return None

    def save_overload(self, signature: object, compiled: object) -> None:
        try:
            super().save_overload(signature, compiled)
        except Exception:
            self._forget()  # the index is written first, and may now name a file of older code

    def _forget(self) -> None:
        with suppress(OSError):
            self.flush()
