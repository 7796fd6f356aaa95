"""A Dask cluster as an executor. It needs the extra `cluster`."""

import importlib.util
import logging
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING, Any

from flipkit.cli.console import note
from flipkit.model.errors import Place, PuzzleError

if TYPE_CHECKING:
    from concurrent.futures import Executor

CONNECT_SECONDS = 5
FLAG = Place("--scheduler")


@contextmanager
def connected(address: str) -> Iterator["Executor | None"]:
    """An executor on the scheduler at this address, or None if none of its workers has flipkit installed."""
    try:
        import distributed
    except ModuleNotFoundError:
        advice = "in flipkit's folder, run: pip install '.[cluster]'"
        raise PuzzleError(f"a cluster needs the extra 'cluster'; {advice}", FLAG) from None
    # When a cluster breaks, Dask logs a traceback for each task. The search says so itself, once.
    for name in "distributed", "concurrent.futures", "tornado", "asyncio":
        logger = logging.getLogger(name)
        logger.handlers, logger.propagate = [logging.NullHandler()], False
    warnings.filterwarnings("ignore", module="distributed")
    with ExitStack() as stack:
        try:
            client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
            stack.callback(_close, client)
            flipkit_by_worker = client.run(importlib.util.find_spec, "flipkit", on_error="ignore")
        except Exception as error:  # another version of Dask can raise anything
            raise PuzzleError(_connection_fault(error, address, distributed.__version__), FLAG) from None
        if not flipkit_by_worker:
            note(f"the scheduler at {address} has no workers yet; a long search will use any that join")
        elif not any(flipkit_by_worker.values()):
            note(f"the workers at {address} lack flipkit, so the search goes on here, on this machine")
            yield None
            return
        yield client.get_executor(pure=False)


def _connection_fault(error: Exception, address: str, version: str) -> str:
    advice = "use the one that `dask scheduler` printed"
    if isinstance(error, OSError):
        return f"no scheduler answers at {address}; {advice}"
    if isinstance(error, ValueError):
        return f"an address is like tcp://host:8786, not {address}; {advice}"
    return f"the scheduler at {address} speaks another version of Dask; install distributed {version} on every machine"


def _close(client: Any) -> None:
    with suppress(Exception):  # the answer stands, whatever became of the scheduler
        client.close(timeout=CONNECT_SECONDS)
