"""What a method may need that some places lack. A browser has no threads, Numba or CP-SAT."""

import os
import sys
import threading
from importlib.util import find_spec

IN_BROWSER = sys.platform == "emscripten"
COMPILING = "compiling"  # the name prefix of Numba's threads, the only ones that may outlive a time limit

# Neither is imported to find out.
HAS_NUMBA = find_spec("numba") is not None and os.environ.get("NUMBA_DISABLE_JIT", "").strip() in ("", "0")
HAS_CP_SAT = find_spec("ortools") is not None


def compiles() -> list[threading.Thread]:
    """The threads on which Numba is compiling a loop, or loading one from its cache."""
    return [thread for thread in threading.enumerate() if thread.name.startswith(COMPILING)]
