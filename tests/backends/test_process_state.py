"""What a solve shares with the rest of the machine: Numba's cache on disk, and BLAS's limit on threads."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from support.routes import solve_by
from threadpoolctl import threadpool_limits

import flipkit
from flipkit.backends.algebra.search import sum_costs
from flipkit.backends.algebra.search.blas import _libraries, blas_within

resource = pytest.importorskip("resource", reason="needs POSIX signals and limits")

KERNEL = """
from flipkit.backends.shared.compiler import compiled
from flipkit.backends.shared.limits import Limits
from inlined import more

def answer():
    return {} + more()

loop = Limits().run(compiled(answer))
print(loop(), "cached" if loop.stats.cache_hits else "compiled")
"""
HELPER = """
from flipkit.backends.shared.compiler import helper

@helper
def more():
    return {}
"""


def files_up_to(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.fixture
def kernel(folder):
    """Run a small kernel in a process of its own, with its cache in the folder."""
    (folder / "loop.py").write_text(KERNEL.format(42))
    (folder / "inlined.py").write_text(HELPER.format(0))
    env = os.environ | {"NUMBA_CACHE_DIR": str(folder / "cache")}
    return lambda **options: subprocess.check_output([sys.executable, "loop.py"], env=env, text=True, **options).strip()


@pytest.mark.parametrize("files", ["*.nbi", "*.nbc"], ids=["index", "code"])
def test_a_damaged_cache_is_replaced(kernel, folder, files):
    kernel()
    (path,) = folder.rglob(files)
    path.write_bytes(path.read_bytes()[:40])
    assert [kernel(), kernel()] == ["42 compiled", "42 cached"]


def test_a_cached_loop_does_not_outlive_its_release(kernel, folder):
    kernel()
    (folder / "inlined.py").write_text(
        HELPER.format(100) + "import sys\nsys.modules[helper.__module__].__version__ = '99'\n"
    )
    assert [kernel(), kernel()] == ["142 compiled", "142 cached"]


def test_a_cache_may_be_both_damaged_and_full(kernel, folder):
    kernel()
    (index,) = folder.rglob("*.nbi")
    index.write_bytes(b"damaged")
    assert kernel(preexec_fn=files_up_to(0)) == "42 compiled"


def test_a_half_saved_cache_does_not_bring_back_older_code(kernel, folder):
    kernel()
    (folder / "loop.py").write_text(KERNEL.format(420))
    assert [kernel(preexec_fn=files_up_to(4096)), kernel()] == ["420 compiled", "420 compiled"]


def blas_limit():
    limits = [each["num_threads"] for each in _libraries().info()]  # Numba may load a second BLAS later, for SciPy
    return max(limits) if limits else pytest.skip("this BLAS has no limit to set")


@pytest.mark.parametrize(("callers", "threads"), [(1, 2), (2, 1)])
def test_a_search_lowers_the_blas_limit_and_never_raises_it(monkeypatch, callers, threads):
    seen = set()
    monkeypatch.setattr(
        sum_costs, "indicators", lambda *args, real=sum_costs.indicators: seen.add(blas_limit()) or real(*args)
    )
    with threadpool_limits(callers):
        solve_by("sets", flipkit.load("lights-out", size=9), 1, threads=threads, tuning={"SYMMETRIC_FROM": 2**99})
        assert (seen, blas_limit()) == ({1}, callers)


def test_searches_that_overlap_leave_the_blas_limit_as_it_was():
    before, entered, left = blas_limit(), Event(), Event()

    def second():
        with blas_within(1):
            entered.set()
            left.wait()

    with ThreadPoolExecutor(1) as pool:
        with blas_within(1):
            later = pool.submit(second)
            entered.wait()
        left.set()
        later.result()
    assert blas_limit() == before
