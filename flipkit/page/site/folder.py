"""Puts a site into its folder, whole or not at all, and never over a file of the host's.

The folder itself stays, since it may be the working directory, a link or a mount.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from flipkit.model.errors import Place, PuzzleError, quote

CONTENTS = "flipkit-site.json"  # each file's digest, by which a later build knows that it may replace the file
DRAFT = ".flipkit-draft-"
# What a host, git or a file manager puts in a folder that is otherwise not in use.
BESIDE_ANY_SITE = ".git", ".nojekyll", ".htaccess", ".well-known", ".DS_Store", "CNAME", "Thumbs.db", "desktop.ini"


def names_in(folder: Path) -> list[str]:
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def digest_of(path: Path) -> str:
    """Line endings do not count, since git may change them."""
    return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()


def replaceable(folder: Path) -> list[str]:
    """The files of the site that is in the folder. It refuses an edited site, and a folder that has another use."""
    if folder.exists() and not folder.is_dir():
        raise PuzzleError("this is a file; name a new or empty folder", Place(str(folder)))
    digests = _digests_in(folder)
    others = (path.name for path in sorted(folder.glob("*")) if not path.name.startswith((*BESIDE_ANY_SITE, DRAFT)))
    if not digests and (other := next(others, None)):
        cause = f"it holds {quote(other)}, and no flipkit site"
        raise PuzzleError(f"{cause}; name a new or empty folder, such as {folder / 'solver'}", Place(str(folder)))
    names = [name for name in digests if (folder / name).is_file()]
    for name in names:
        if not _is_within(folder, name) or digests[name] not in (None, digest_of(folder / name)):
            raise _in_the_way(folder / name, "this file was changed after flipkit wrote it")
    return [*names, CONTENTS] if digests else []


def publish(site: Path, folder: Path) -> None:
    """Put the finished site in the place of the earlier one.

    It is copied into a hidden draft, which may fail for lack of room. Then it is moved up, which takes none. The files
    at the top name the rest, so they come after those, and what is no longer needed goes last.
    """
    (site / CONTENTS).write_text(json.dumps({"files": {n: digest_of(site / n) for n in names_in(site)}}, indent=1))
    new = sorted(names_in(site), key=lambda name: ("/" not in name, name == CONTENTS))
    old = replaceable(folder)
    for name in new:
        if name not in old and (os.path.lexists(folder / name) or not _is_within(folder, name)):
            raise _in_the_way(folder / name, "the site has a file of this name, and flipkit did not write this one")
    for killed in folder.glob(f"{DRAFT}*"):
        shutil.rmtree(killed)
    with ExitStack() as stack:
        stack.callback(_remove_if_empty, [path for path in (folder, *folder.parents) if not path.exists()])
        stack.callback(_remove_if_empty, {folder / up for name in new + old for up in Path(name).parents[:-1]})
        folder.mkdir(parents=True, exist_ok=True)
        draft = Path(stack.enter_context(TemporaryDirectory(prefix=DRAFT, dir=folder)))
        shutil.copytree(site, draft / "new")
        moves = []
        for name in dict.fromkeys(new + old):
            if name in old:
                moves.append((folder / name, draft / "old" / name))
            if name in new:
                moves.append((draft / "new" / name, folder / name))
        _move_all(moves)


def _digests_in(folder: Path) -> dict[str, str | None]:
    """Empty if there is no site. One from 0.3.0 lists only names, so its files count as unchanged."""
    try:
        files = json.loads((folder / CONTENTS).read_bytes())["files"]
        return files if isinstance(files, dict) else dict.fromkeys(map(str, files))
    except (FileNotFoundError, ValueError, LookupError, TypeError):
        return {}


def _is_within(folder: Path, name: str) -> bool:
    """Whether the name stays inside the folder, and follows no link."""
    path = (folder / name).resolve()
    return path == folder.resolve() / name and path.is_relative_to(folder.resolve())


def _in_the_way(path: Path, cause: str) -> PuzzleError:
    return PuzzleError(f"{cause}; move it out of the folder or delete it, and build again", Place(str(path)))


def _remove_if_empty(folders: Iterable[Path]) -> None:
    for folder in sorted(folders, reverse=True):  # the inner ones first
        with suppress(OSError):
            folder.rmdir()


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    """Make all the moves, or take back those that were made."""
    with ExitStack() as undo:
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            undo.callback(_move_back, source, target)  # first, since Ctrl-C may come just after the move
            source.rename(target)
        undo.pop_all()


def _move_back(source: Path, target: Path) -> None:
    if not source.exists():
        target.rename(source)
