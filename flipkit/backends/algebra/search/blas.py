"""BLAS's limit on threads, which the whole process shares.

Two searches that each saved and restored it could restore each other's value. So one at a time lowers it, and puts it
back on the same thread. The others run under its limit and never wait, since the holder may be paused.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock

from threadpoolctl import ThreadpoolController

_libraries = cache(lambda: ThreadpoolController().select(user_api="blas"))
_lowering = Lock()


@contextmanager
def blas_within(threads: int) -> Iterator[None]:
    """Lower the limit to this many threads. One that the caller set lower stays."""
    above = [each.filepath for each in _libraries().lib_controllers if (each.num_threads or 0) > threads]
    with ExitStack() as stack:
        if above and _lowering.acquire(blocking=False):
            stack.callback(_lowering.release)
            stack.enter_context(_libraries().select(filepath=above).limit(limits=threads))
        yield
