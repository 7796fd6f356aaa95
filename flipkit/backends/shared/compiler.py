"""Compiling with Numba, within the limits. Importing this costs half a second, so only large puzzles import it."""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from flipkit.backends.shared.kernel_cache import Seal
from flipkit.backends.shared.limits import COMPILING, POLL_SECONDS, Limits

F = TypeVar("F", bound=Callable[..., Any])

_seals: dict[object, Seal] = {}  # for each kernel that is cached


def kernel(function: F) -> F:
    """A function that `prepare` compiles. It releases the GIL, and is cached wherever a folder is writable."""
    try:
        compiled = numba.njit(function, nogil=True, cache=True)
        seal = Seal(function, Path(compiled.stats.cache_path))
        seal.discard_unless_intact()
    except (RuntimeError, OSError):
        return cast(F, numba.njit(function, nogil=True))
    _seals[compiled] = seal
    return cast(F, compiled)


def helper(function: F) -> F:
    """A function that only kernels call."""
    return cast(F, numba.njit(function, no_cpython_wrapper=True, _nrt=False, forceinline=True))


def prepare(function: Any, arguments: tuple[object, ...], limits: Limits) -> None:
    """Load or compile a kernel for these arguments, on another thread so that the time limit and Ctrl-C hold."""
    signature = tuple(map(numba.typeof, arguments))
    if signature not in function.signatures:
        pool = ThreadPoolExecutor(1, COMPILING)
        compiling = pool.submit(_compile, function, signature)
        pool.shutdown(wait=False)
        while not wait([compiling], POLL_SECONDS).done:
            limits.check()
        compiling.result()


def _compile(function: Any, signature: tuple[object, ...]) -> None:
    try:
        with event.install_listener("numba:compile", _Announcer()):
            function.compile(signature)
    except OSError:
        if signature not in function.signatures:  # otherwise, only saving it has failed
            raise
    if function in _seals and function.stats.cache_misses:
        _seals[function].renew()


class _Announcer(event.Listener):  # type: ignore[misc]
    """Tells the user of a compile. Numba raises the event only when its cache has no copy."""

    def on_start(self, _: object) -> None:
        _announce()

    def on_end(self, _: object) -> None:
        pass


@cache  # so that it is said once in a process
def _announce() -> None:
    logging.getLogger("flipkit").warning("compiling the loops for large puzzles: a few seconds, the first time only")
