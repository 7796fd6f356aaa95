"""Runs the programs that a build needs: npm and pip to download, and Node.js to compile."""

import hashlib
import re
import shutil
import subprocess
import sys
import tarfile
from importlib.util import find_spec
from pathlib import Path

from flipkit.model.errors import PuzzleError

# These go together: a compiled wheel runs only on the Pyodide whose Python and platform it was built for.
PYODIDE = "314.0.8"
PYODIDE_SHA256 = "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb"
PYTHON = "3.14.2"
# Each wheel's SHA-256.
LIBRARIES = {
    "charset-normalizer==3.5.3": "2e7fbd98443f28a5ed8004f0b058edcc4720a3d344adf007c0b7f1adbff2f59f",
    "networkx==3.6.1": "d47fbf302e7d9cbbb9e2555a0d267983d2aa476bac30e90dfbe5669bd57f3762",
    "numpy==2.6.0": "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
    "python-sat==1.9.dev27": "839eb452b1793d37fa70292297cfec7b8783d04e1bc5ccf06428e4a83b98a0cb",
    "pyyaml==6.0.5": "33a42822785818bfb7622680a044ac602ff6552c4fd42b126d6ffeee0829e041",
    "rich==15.0.0": "33bd4ef74232fb73fe9279a257718407f169c09b78a87ad3d296f548e27de0bb",
    "six==1.17.0": "4721f391ed90541fddacab5acf947aa0d3dc7d27b2e1e8eda2be8970586c3274",
    "threadpoolctl==3.8.0": "f1b49c82704d50f13ffae019c727b0fa4f6791a58f48f06a09c45face1be66da",
}
# PyYAML has no wheel for the browser, but that for Linux runs without its compiled part.
PLATFORMS = "pyemscripten_2026_0_wasm32", "manylinux2014_x86_64"
PYODIDE_FILES = "pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json", "python_stdlib.zip"

DOWNLOAD_ADVICE = "check the connection, and that there is room on the disk"
MOST_QUOTED = 3  # lines of a program's own complaint


def require_tools() -> None:
    for program in "npm", "node":
        if not shutil.which(program):
            raise PuzzleError(f"site needs {program}, which is not on the PATH; install Node.js, with its npm")
    if not find_spec("pip"):
        raise PuzzleError(f"site needs pip, which this Python lacks; add it with: {sys.executable} -m ensurepip")


def fetch_pyodide(folder: Path) -> None:
    """Put the files that run Pyodide in the folder."""
    pack = [_path_of("npm"), "pack", f"pyodide@{PYODIDE}", "--loglevel=error", f"--pack-destination={folder}"]
    _run(pack, "npm could not fetch Pyodide", DOWNLOAD_ADVICE)
    archive = folder / f"pyodide-{PYODIDE}.tgz"
    if hashlib.sha256(archive.read_bytes()).hexdigest() != PYODIDE_SHA256:
        raise PuzzleError("npm fetched a Pyodide that does not match its pinned hash; check which registry npm uses")
    with tarfile.open(archive) as package:
        for name in PYODIDE_FILES:
            file = package.extractfile(f"package/{name}")
            assert file
            (folder / name).write_bytes(file.read())


def fetch_wheels(folder: Path) -> list[Path]:
    """pip refuses a wheel that does not match its hash."""
    pins = folder / "requirements.txt"
    pins.write_text("".join(f"{library} --hash=sha256:{digest}\n" for library, digest in LIBRARIES.items()))
    download = sys.executable, "-m", "pip", "download", "--quiet", "--no-input", "--no-deps", f"--dest={folder}"
    target = "--only-binary=:all:", f"--python-version={PYTHON}", *(f"--platform={each}" for each in PLATFORMS)
    _run([*download, *target, f"--requirement={pins}"], "pip could not fetch the libraries", DOWNLOAD_ADVICE)
    return sorted(folder.glob("*.whl"))


def compile_archives(folder: Path, pyodide: Path) -> None:
    """Turn the modules in the folder's zip files into bytecode. `pyodide` is where that was fetched to."""
    script = Path(__file__).with_name("bytecode.mjs")
    advice = "check that there is room on the disk, and that Node.js is version 18 or later"
    _run([_path_of("node"), str(script), str(pyodide), str(folder)], "Node.js could not compile the solver", advice)


def _path_of(program: str) -> str:
    """On Windows npm is a script, which is found only by its whole name."""
    return shutil.which(program) or program


def _run(command: list[str], failure: str, advice: str) -> None:
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, errors="replace")
    if done.returncode:
        lines = done.stderr.splitlines()
        complaints = [line for line in lines if re.match(r"(npm )?\S*err", line, re.IGNORECASE)] or lines
        said = " / ".join(line.strip()[:200] for line in complaints[:MOST_QUOTED]) or f"exit code {done.returncode}"
        raise PuzzleError(f"{failure} ({said}); {advice}")
