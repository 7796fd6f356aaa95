"""The archive of Python that the browser unpacks, and the licences of what is in it."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

import flipkit
from flipkit.formats.puzzle_file import BUNDLE

# Tests, tools, and files that only a compiler or a type checker reads make up about half of the wheels.
UNNEEDED = re.compile(
    r"/(tests|testing|examples|f2py|include|pkgconfig)/|\.(data|dist-info)/|\.(pyi|pxd|a|c|h)$|_tests\.|linux-gnu\.so$"
)
LICENCE = re.compile(r"\.dist-info/(licenses/.*[^/]|LICENSE[^/]*)$")


def write_archive(path: Path, wheels: list[Path]) -> None:
    """One zip file of the wheels' modules and of flipkit, with its puzzles. Compiling it will also compress it."""
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (*_own_files(), *(file for wheel in wheels for file in _files_of(wheel))):
            if not UNNEEDED.search(name):
                archive.writestr(name, content)


def licences_of(wheel: Path) -> str:
    """All the licences that a wheel carries, each under its file's name."""
    licences = ((name, content) for name, content in _files_of(wheel) if LICENCE.search(name))
    return "\n\n".join(f"=== {name} ===\n\n{content.decode(errors='replace')}" for name, content in licences)


def _files_of(wheel: Path) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(wheel) as archive:
        for member in archive.infolist():
            if not member.is_dir():
                yield member.filename, archive.read(member)


def _own_files() -> Iterator[tuple[str, bytes]]:
    package = Path(flipkit.__file__).parent
    for path in sorted(package.rglob("*.py")):
        yield f"flipkit/{path.relative_to(package).as_posix()}", path.read_bytes()
    for path in sorted(BUNDLE.glob("*.yaml")):
        yield f"flipkit/puzzles/{path.name}", path.read_bytes()
