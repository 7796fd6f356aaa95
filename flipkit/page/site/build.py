"""Writes a site: the files of the page, with a worker in place of the server, and the solver for that to run.

`index.html` names a folder for the page, and that names one for the solver. Each folder is named after its content. So
whatever a browser has kept from another version, it cannot be taken for a part of this one.
"""

import hashlib
import json
import re
import shutil
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from flipkit.model.errors import Place, PuzzleError
from flipkit.model.puzzle import Puzzle
from flipkit.page import actions
from flipkit.page.builder import UNWRITTEN, PuzzleBuilder
from flipkit.page.site import home_screen, programs
from flipkit.page.site.folder import digest_of, names_in, publish, replaceable
from flipkit.page.site.packages import licences_of, write_archive

HERE = Path(__file__).parent


def build_site(folder: Path, puzzle: Puzzle | None, is_changed: bool, tell: Callable[[str], None]) -> None:
    """`puzzle` is the one to open first, and `is_changed` says whether flags have changed it."""
    try:
        earlier = replaceable(folder)
        first = PuzzleBuilder(puzzle, is_changed).first_text if puzzle else _earlier_puzzle(folder, earlier)
        name = _name_of(first)
        programs.require_tools()
        with TemporaryDirectory() as scratch:
            site, downloads = Path(scratch, "site"), Path(scratch)
            tell(f"Fetching Pyodide {programs.PYODIDE} with npm")
            programs.fetch_pyodide(downloads)
            tell("Fetching the libraries with pip")
            wheels = programs.fetch_wheels(downloads)
            tell("Compiling the solver for the browser")
            _write_licences(site / "licenses", wheels)
            write_page(site, _write_solver(site / "solver", downloads, wheels), first)
            home_screen.write(site, name)
            publish(site, folder)
    except OSError as error:
        advice = "make room on the disk, or choose another folder"
        raise PuzzleError(f"cannot write the site ({error.strerror or error}); {advice}", Place(str(folder))) from None


def _earlier_puzzle(folder: Path, files: list[str]) -> str | None:
    """The text of the puzzle with which an earlier site opens, if it has one."""
    path = next((folder / name for name in files if Path(name).name == "first.json"), None)
    try:
        first: str | None = json.loads(path.read_bytes())["puzzle"] if path else None
    except (ValueError, LookupError, TypeError):
        raise PuzzleError("the site's puzzle cannot be read; name it again as PUZZLE", Place(str(path))) from None
    return first


def _name_of(first: str | None) -> str:
    """The puzzle's name. Reading it refuses now what the browser would refuse."""
    if first is None:
        return ""
    if str(first).startswith(UNWRITTEN):
        raise PuzzleError("a site holds its puzzle as YAML, and this one has none that is short enough; use play")
    return PuzzleBuilder(None, is_changed=False).puzzle(first, {}).name


def _write_solver(folder: Path, pyodide: Path, wheels: list[Path]) -> Path:
    """`sizes.json` lists what the worker downloads, so that it can show its progress."""
    _copy(HERE / "solver", folder)
    for name in programs.PYODIDE_FILES:  # some hosts do not know that .mjs is a script
        shutil.copyfile(pyodide / name, folder / name.replace(".mjs", ".js"))
    write_archive(folder / "packages.zip", wheels)
    programs.compile_archives(folder, pyodide)
    sizes = {path.name: path.stat().st_size for path in sorted(folder.iterdir()) if path.suffix != ".js"}
    _write_json(folder / "sizes.json", sizes)
    return _named_after_content(folder)


def write_page(site: Path, solver: Path, first: str | None) -> None:
    """The page, with the answers that it needs before the solver has loaded, and the list of its version's files."""
    page = site / "page"
    _copy(HERE.parent / "static", page)
    _copy(HERE / "page", page)
    _write_json(page / "gallery.json", actions.answer(actions.gallery, PuzzleBuilder(None, is_changed=False), {}))
    _write_json(page / "first.json", {"puzzle": first})
    own = [name for name in names_in(page) if name != "index.html"]
    _write_json(page / "files.json", [*own, *(f"../{solver.name}/{name}" for name in names_in(solver))])
    (page / "link.js").write_bytes((page / "link.js").read_bytes().replace(b'"solver/', f'"{solver.name}/'.encode()))
    page = _named_after_content(page)
    index = (page / "index.html").rename(site / "index.html")
    html = re.sub(r'"(\w+\.(?:css|js))"', rf'"{page.name}/\1"', index.read_text("utf-8"))
    index.write_text(html.replace("</head>", f"{home_screen.LINKS}</head>"), "utf-8")
    shutil.copyfile(HERE / "service-worker.js", site / "service-worker.js")


def _write_licences(folder: Path, wheels: list[Path]) -> None:
    """Pyodide's package holds no licence, so those of its parts come with flipkit."""
    _copy(HERE / "licenses", folder)
    for wheel in wheels:
        name, version, *_ = wheel.name.split("-")
        (folder / f"{name}-{version}.txt").write_text(licences_of(wheel), "utf-8")


def _named_after_content(folder: Path) -> Path:
    contents = json.dumps({name: digest_of(folder / name) for name in names_in(folder)})
    return folder.rename(f"{folder}-{hashlib.sha256(contents.encode()).hexdigest()[:12]}")


def _copy(source: Path, target: Path) -> None:
    """Copy the contents alone, since an installed package may be read-only and a site must not be."""
    for name in names_in(source):
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source / name, target / name)


def _write_json(path: Path, value: object) -> None:
    path.write_text(json.dumps(value, separators=(",", ":")), "utf-8")
