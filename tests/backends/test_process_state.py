"""What a solve shares with the rest of the machine: Numba's cache on disk, and BLAS's limit on threads."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path
from threading import Event

import pytest
from support.routes import solve_by
from threadpoolctl import threadpool_limits

import flipkit
from flipkit.backends.algebra.search import sums
from flipkit.backends.algebra.search.blas import _libraries, blas_within

resource = pytest.importorskip("resource", reason="needs POSIX signals and limits")

KERNEL = """
from flipkit.backends.shared.compiler import kernel, prepare
from flipkit.backends.shared.limits import Limits
from inlined import more

@kernel
def answer():
    return {} + more()

prepare(answer, (), Limits())
print(answer(), "cached" if answer.stats.cache_hits else "compiled")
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


@pytest.mark.parametrize(
    ("files", "damage"),
    [
        ("*.nbi", lambda data: data[:40]),
        ("*.nbc", lambda data: data[:40]),
        ("*.nbc", lambda data: data[:200] + bytes(400) + data[600:]),
    ],
    ids=["index", "short code", "zeros in the code"],
)
def test_a_damaged_cache_is_replaced(kernel, folder, files, damage):
    kernel()
    (path,) = folder.rglob(files)
    path.write_bytes(damage(path.read_bytes()))
    assert [kernel(), kernel()] == ["42 compiled", "42 cached"]


def test_a_cached_loop_does_not_outlive_a_helper_that_it_inlines(kernel, folder):
    kernel()
    (folder / "inlined.py").write_text(HELPER.format(100))
    assert [kernel(), kernel()] == ["142 compiled", "142 cached"]


def test_every_helper_lies_in_the_folder_that_seals_its_loops():
    package, helpers = Path(flipkit.__file__).parent, []
    for path in (path for path in package.rglob("*.py") if "\n@kernel\n" in path.read_text("utf-8")):
        module = import_module(".".join(path.relative_to(package.parent).with_suffix("").parts))
        compiled = [each for each in vars(module).values() if "numba" in type(each).__module__ and callable(each)]
        helpers += [
            (path, import_module(each.__module__).__file__) for each in compiled if "flipkit" in each.__module__
        ]
    assert any(str(path) != own for path, own in helpers)
    assert all(Path(own).parent == path.parent for path, own in helpers)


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
    monkeypatch.setattr(sums, "gains", lambda *args, real=sums.gains: seen.add(blas_limit()) or real(*args))
    with threadpool_limits(callers):
        solve_by("sets", flipkit.load("lights-out", size=9), 1, threads=threads, tuning={"symmetric_from": 2**99})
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
