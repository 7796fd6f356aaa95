"""Loops that Numba compiles. Importing this costs half a second, so only large puzzles import it."""

import logging
import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing, suppress
from functools import cache, partial
from threading import Lock
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import intrinsic, register_jitable

from flipkit._version import __version__
from flipkit.backends.shared.limits import POLL_SECONDS
from flipkit.backends.shared.tools import COMPILING, no_compile
from flipkit.backends.shared.work import Compiling, Work

F = TypeVar("F", bound=Callable[..., Any])

# During a compile, the longest that Python lets a thread wait for the interpreter. Other methods give that up at each
# large array and each file that they import, and at the usual 5 ms they would barely move.
SWITCH_SECONDS = 1e-4

_one_at_a_time = Lock()


def helper(function: F) -> F:
    """A function that only compiled loops call."""
    return cast(F, register_jitable(forceinline=True)(function))


@intrinsic  # type: ignore[untyped-decorator]
def borrowed(_: Any, fields: Any) -> Any:
    """Within a loop: the same named tuple, with no owner for its arrays. The loop's caller keeps them alive.

    Otherwise each call of a helper counts a reference to every array in the tuple, which makes A* five times slower.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        (value,) = arguments
        for index, field in enumerate(fields):
            if isinstance(field, numba.types.Array):
                owner = [index, context.data_model_manager[field].get_field_position("meminfo")]
                value = builder.insert_value(value, builder.extract_value(value, owner).type(None), owner)
        return value

    return fields(fields), emit


def compiled(loop: F, *arguments: object) -> Work[F]:
    """The loop in machine code for arguments of these types. It is loaded or compiled on another thread."""
    loading = _loading(loop, tuple(map(numba.typeof, arguments)))
    while not wait([loading], POLL_SECONDS).done:
        yield None if no_compile.is_set() else Compiling()
    return cast(F, loading.result())


@cache
def _loading(loop: Callable[..., Any], signature: tuple[object, ...]) -> Future[Any]:
    thread = ThreadPoolExecutor(1, COMPILING)
    loading = thread.submit(_load, loop, signature)
    thread.shutdown(wait=False)
    return loading


def _load(loop: Callable[..., Any], signature: tuple[object, ...]) -> Any:
    """The loop from Numba's cache. A damaged cache is emptied, and one that cannot be written is done without."""
    # Numba files a loop under this name, and would miss an upgrade that changes only what the loop imports.
    loop.__qualname__ = f"{loop.__name__}_{__version__}"
    jit = partial(numba.njit, loop, nogil=True)
    with _one_at_a_time, closing(_Listener()) as listener, event.install_listener("numba:compile", listener):
        for _ in range(2):
            with suppress(OSError, RuntimeError):  # no folder can be written
                cached = jit(cache=True)
                try:
                    cached.compile(signature)
                except Exception:  # a damaged file may raise anything. A fault in the loop is raised again below
                    jit(cache=True).recompile()  # with nothing compiled yet, this only empties the cache
                if cached.signatures:  # even if saving it has failed
                    return cached
        uncached = jit()
        uncached.compile(signature)
        return uncached


class _Listener(event.Listener):  # type: ignore[misc]
    """Numba calls it only for a function that has no copy in the cache."""

    def __init__(self) -> None:
        self._usual_switch = sys.getswitchinterval()

    def on_start(self, _: object) -> None:
        _announce()
        no_compile.clear()
        sys.setswitchinterval(SWITCH_SECONDS)

    def on_end(self, _: object) -> None:
        pass

    def close(self) -> None:
        if not no_compile.is_set():
            no_compile.set()
            sys.setswitchinterval(self._usual_switch)


@cache  # so that it is said once in a process
def _announce() -> None:
    logging.getLogger("flipkit").warning("compiling the loops for large puzzles: a few seconds, the first time only")
