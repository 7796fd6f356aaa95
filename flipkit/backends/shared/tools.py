"""What a method may need that some places lack. A browser has no threads, Numba or CP-SAT."""

import os
import sys
import threading
import time
from collections.abc import Iterator
from importlib.util import find_spec

IN_BROWSER = sys.platform == "emscripten"
COMPILING = "compiling"  # the name prefix of Numba's threads, the only ones that may outlive a time limit
REST = 3  # seconds for a compile, for each second of other work
LONGEST_REST = 0.2  # seconds, so that no deadline is missed by much

# Neither is imported to find out.
HAS_NUMBA = find_spec("numba") is not None and os.environ.get("NUMBA_DISABLE_JIT", "").strip() in ("", "0")
HAS_CP_SAT = find_spec("ortools") is not None

no_compile = threading.Event()  # clear while Numba compiles, as opposed to loading from its cache, which is quick
no_compile.set()


def compiles() -> list[threading.Thread]:
    """The threads on which Numba is compiling a loop, or loading one from its cache."""
    return [thread for thread in threading.enumerate() if thread.name.startswith(COMPILING)]


def rests_for_a_compile() -> Iterator[None]:
    """A compile is Python too, and crawls while other work runs. So during one, each step of this makes the thread rest
    in proportion to the work that it has done since the step before.
    """
    while True:
        if no_compile.is_set():
            yield
        else:
            began = time.thread_time()
            yield
            no_compile.wait(min(REST * (time.thread_time() - began), LONGEST_REST))
