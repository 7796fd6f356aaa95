"""Puts a site into its folder, whole or not at all, and never over anything else.

A site is written in a hidden draft within the folder, and moved up when it is complete. Moving takes no room on the
disk. The folder itself stays, since it may be the working directory, a link or a mount.
"""

import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from flipkit.model.errors import Place, PuzzleError, quote

CONTENTS = "flipkit-site.json"  # lists a site's files, by which a later build knows that it may replace them
DRAFT = ".flipkit-draft-"


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """An empty folder to write a site in. If that succeeds, the site takes the place of what `folder` held."""
    try:
        _require_nothing_else(folder)
        with _made(folder), TemporaryDirectory(prefix=DRAFT, dir=folder) as draft:
            new, old = Path(draft, "new"), Path(draft, "old")
            new.mkdir()
            old.mkdir()
            yield new
            (new / CONTENTS).write_text(json.dumps({"files": _names_in(new)}, indent=1), "utf-8")
            _require_nothing_else(folder)  # the downloads may have taken minutes
            moves = [(path, old / path.name) for path in folder.iterdir() if path.name != Path(draft).name]
            _move_all(moves + [(path, folder / path.name) for path in new.iterdir()])
    except OSError as error:
        advice = "make room on the disk, or choose another folder"
        raise PuzzleError(f"cannot write the site ({error.strerror or error}); {advice}", Place(str(folder))) from None


def _require_nothing_else(folder: Path) -> None:
    """Refuse a folder that holds more than an earlier site, and the draft of a build that was killed."""
    if folder.exists() and not folder.is_dir():
        raise PuzzleError("this is a file; name a new or empty folder", Place(str(folder)))
    own = {CONTENTS, *listed} if (listed := _listed_in(folder)) else set()
    for path in folder.glob("**/*"):
        name = path.relative_to(folder).as_posix()
        if name not in own and not name.startswith(DRAFT):
            cause = f"it holds {quote(name)}, which is no part of a flipkit site"
            raise PuzzleError(f"{cause}; name a new or empty folder, such as {folder / 'solver'}", Place(str(folder)))


def _listed_in(folder: Path) -> list[str]:
    """The files of the site in the folder; none if there is no site."""
    try:
        return list(map(str, json.loads((folder / CONTENTS).read_bytes())["files"]))
    except (FileNotFoundError, ValueError, LookupError, TypeError):
        return []


def _names_in(folder: Path) -> list[str]:
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*"))


@contextmanager
def _made(folder: Path) -> Iterator[None]:
    """Make the folder and its parents. Those that were missing are removed again if they are left empty."""
    missing = [path for path in (folder, *folder.parents) if not path.exists()]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    finally:
        for path in missing:
            with suppress(OSError):
                path.rmdir()


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    """Make all the moves, or take back those that were made."""
    with ExitStack() as undo:
        for source, target in moves:
            source.rename(target)
            undo.callback(target.rename, source)
        undo.pop_all()
