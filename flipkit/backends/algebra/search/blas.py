"""BLAS's limit on threads, which the whole process shares.

If two searches each saved and restored the limit, one could restore the value that the other had set. So only one
search at a time lowers it, and puts it back on the same thread. The others run under its limit. They never wait for the
lock.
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
    """Lower the limit to this many threads for the duration. A limit that is already lower stays as it is."""
    too_high = [library.filepath for library in _libraries().lib_controllers if (library.num_threads or 0) > threads]
    with ExitStack() as stack:
        if too_high and _lowering.acquire(blocking=False):
            stack.callback(_lowering.release)
            stack.enter_context(_libraries().select(filepath=too_high).limit(limits=threads))
        yield
