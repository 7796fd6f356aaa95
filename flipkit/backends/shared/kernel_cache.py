"""A seal on Numba's cache of a compiled loop.

Numba reuses its files until the loop's own source file changes. So it would miss a change to a helper that the loop
inlines, and it would run machine code that was damaged on disk. The seal is a digest of the sources and of those files,
written after each compile. Files that do not match it are deleted, and Numba compiles the loop again.
"""

import inspect
from collections.abc import Callable, Iterable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path


class Seal:
    """The seal on the cached files of one function."""

    def __init__(self, function: Callable[..., object], cache: Path) -> None:
        """The function's helpers and constants must lie in its own folder. `cache` is the folder that Numba uses."""
        source = Path(inspect.getfile(function))
        name = f"{source.stem}.{function.__qualname__}"
        self._cache = cache
        self._pattern = f"{name}-*.nb[ic]"  # Numba's index and code files
        self._path = cache / f"{name}.seal"
        self._sources = _digest([*source.parent.glob("*.py"), Path(__file__).with_name("compiler.py")])

    def discard_unless_intact(self) -> None:
        """Delete the cached files unless they match the seal. Raises OSError if they cannot be deleted."""
        with suppress(OSError):
            if self._path.read_bytes() == self._expected():
                return
        for path in self._cache.glob(self._pattern):
            path.unlink(missing_ok=True)

    def renew(self) -> None:
        """Seal the files as they stand. A seal that cannot be written costs only another compile."""
        with suppress(OSError):
            self._path.write_bytes(self._expected())

    def _expected(self) -> bytes:
        return self._sources + _digest(self._cache.glob(self._pattern))


def _digest(paths: Iterable[Path]) -> bytes:
    return sha256(b"".join(sha256(path.read_bytes()).digest() for path in sorted(paths))).digest()
