"""Runs the programs that a build needs: npm and pip to download, and Node.js to compile."""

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
PYTHON = "3.14.2"
LIBRARIES = {
    "pyemscripten_2026_0_wasm32": [
        "charset-normalizer==3.5.3",
        "networkx==3.6.1",
        "numpy==2.6.0rc1",
        "python-sat==1.9.dev27",
        "rich==15.0.0",
        "six==1.17.0",
        "threadpoolctl==3.8.0",
    ],
    "manylinux2014_x86_64": ["pyyaml==6.0.5"],  # it has no wheel for the browser, but runs without its compiled part
}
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
    with tarfile.open(folder / f"pyodide-{PYODIDE}.tgz") as package:
        for name in PYODIDE_FILES:
            file = package.extractfile(f"package/{name}")
            assert file
            (folder / name).write_bytes(file.read())


def fetch_wheels(folder: Path) -> list[Path]:
    download = sys.executable, "-m", "pip", "download", "--quiet", "--no-input", "--no-deps", f"--dest={folder}"
    for platform, requirements in LIBRARIES.items():
        target = "--only-binary=:all:", f"--python-version={PYTHON}", f"--platform={platform}"
        _run([*download, *target, *requirements], "pip could not fetch the libraries", DOWNLOAD_ADVICE)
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
