"""A Dask cluster as an executor. It needs the extra `cluster`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from flipkit.cli.console import note
from flipkit.model.errors import Place, PuzzleError

if TYPE_CHECKING:
    from concurrent.futures import Executor

CONNECT_SECONDS = 5


@contextmanager
def connected(address: str) -> Iterator["Executor"]:
    try:
        from distributed import Client
    except ModuleNotFoundError:
        mend = "in flipkit's folder, run: pip install '.[cluster]'"
        raise PuzzleError(f"a cluster needs the extra 'cluster'; {mend}", Place("--scheduler")) from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        cause = "no scheduler answers at" if isinstance(error, OSError) else "an address is like tcp://host:8786, not"
        raise PuzzleError(
            f"{cause} {address}; use the one that `dask scheduler` printed", Place("--scheduler")
        ) from None
    try:
        if not client.nthreads():
            note(f"the scheduler at {address} has no workers yet; a long search waits for them")
        yield client.get_executor(pure=False)
    finally:
        client.close(timeout=CONNECT_SECONDS)
