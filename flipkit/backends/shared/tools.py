"""What a method may need that some places lack. A browser has none of these."""

import os
import sys
from enum import Enum
from functools import cache
from importlib.util import find_spec

IN_BROWSER = sys.platform == "emscripten"


class Tool(Enum):
    THREADS = "threads"
    NUMBA = "Numba"
    CP_SAT = "CP-SAT"


COMPILER = frozenset({Tool.NUMBA, Tool.THREADS})  # a loop is compiled on a thread, so that a limit holds meanwhile


@cache
def tools_here() -> frozenset[Tool]:
    """The tools that this Python has. None of them is imported to find out."""
    may_compile = os.environ.get("NUMBA_DISABLE_JIT", "").strip() in ("", "0")
    present = {
        Tool.THREADS: not IN_BROWSER,
        Tool.NUMBA: may_compile and find_spec("numba") is not None,
        Tool.CP_SAT: find_spec("ortools") is not None,
    }
    return frozenset(tool for tool in Tool if present[tool])
