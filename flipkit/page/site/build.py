"""Writes a site: the files of the page, with a worker in place of the server, and the solver for that to run."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from flipkit.model.errors import PuzzleError
from flipkit.model.puzzle import Puzzle
from flipkit.page import actions
from flipkit.page.builder import UNWRITTEN, PuzzleBuilder
from flipkit.page.site import programs
from flipkit.page.site.folder import replacing
from flipkit.page.site.packages import licences_of, write_archive

HERE = Path(__file__).parent


def build_site(folder: Path, puzzle: Puzzle | None, is_changed: bool, tell: Callable[[str], None]) -> None:
    """`puzzle` is the one to open first, and `is_changed` says whether flags have changed it."""
    answers = _prepared_answers(PuzzleBuilder(puzzle, is_changed))
    with replacing(folder) as site, TemporaryDirectory() as scratch:
        programs.require_tools()
        downloads = Path(scratch)
        tell(f"Fetching Pyodide {programs.PYODIDE} with npm")
        programs.fetch_pyodide(downloads)
        tell("Fetching the libraries with pip")
        wheels = programs.fetch_wheels(downloads)
        tell("Compiling the solver for the browser")
        _write_solver(site / "solver", downloads, wheels)
        _write_licences(site / "licenses", wheels)
        _copy(HERE.parent / "static", site)
        _copy(HERE / "static", site)
        for name, answer in answers.items():
            (site / f"{name}.json").write_text(json.dumps(answer, separators=(",", ":")), "utf-8")


def _prepared_answers(builder: PuzzleBuilder) -> dict[str, object]:
    """The answers that the page needs before the solver has loaded."""
    if (text := builder.first_text) is not None:
        if text.startswith(UNWRITTEN):
            raise PuzzleError("a site holds its puzzle as YAML, and this one has none that is short enough; use play")
        PuzzleBuilder(None, is_changed=False).puzzle(text, {})  # refuses now what the browser would refuse
    return {name: actions.answer(actions.ACTIONS[name], builder, {}) for name in ("gallery", "first")}


def _copy(source: Path, target: Path) -> None:
    """Copy the contents alone, since an installed package may be read-only and a site must not be."""
    for path in filter(Path.is_file, source.rglob("*")):
        copy = target / path.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)


def _write_solver(folder: Path, pyodide: Path, wheels: list[Path]) -> None:
    """`sizes.json` lists what the worker downloads, so that it can show its progress."""
    folder.mkdir()
    for name in programs.PYODIDE_FILES:  # some hosts do not know that .mjs is a script
        shutil.copyfile(pyodide / name, folder / name.replace(".mjs", ".js"))
    write_archive(folder / "packages.zip", wheels)
    programs.compile_archives(folder, pyodide)
    sizes = {path.name: path.stat().st_size for path in sorted(folder.iterdir()) if path.suffix != ".js"}
    (folder / "sizes.json").write_text(json.dumps(sizes), "utf-8")


def _write_licences(folder: Path, wheels: list[Path]) -> None:
    """Pyodide's package holds no licence, so those of its parts come with flipkit."""
    _copy(HERE / "licenses", folder)
    for wheel in wheels:
        name, version, *_ = wheel.name.split("-")
        (folder / f"{name}-{version}.txt").write_text(licences_of(wheel), "utf-8")
