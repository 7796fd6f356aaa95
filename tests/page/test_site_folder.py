"""A site is written whole or not at all, and never over the user's own files."""

import errno
import sys
from pathlib import Path

import pytest

from flipkit import PuzzleError
from flipkit.page.site.folder import DRAFT, replacing


def write(folder, *names):
    with replacing(Path(folder)) as site:
        for name in names:
            (site / name).parent.mkdir(exist_ok=True)
            (site / name).write_text(" ".join(names))


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("*") if path.is_file()}


def test_a_site_replaces_an_earlier_one_and_what_a_killed_build_left(folder):
    write(".", "index.html", "old/file.js")
    Path(f"{DRAFT}killed/new").mkdir(parents=True)
    write(".", "index.html")
    assert sorted(path.name for path in folder.iterdir()) == ["flipkit-site.json", "index.html"]
    assert Path("index.html").read_text() == "index.html"


@pytest.mark.parametrize("mine", ["notes.txt", ".hidden", "steps/mine.js"])
def test_a_file_of_the_users_is_never_lost(run, folder, mine):
    write("www", "index.html", "steps/teach.js")
    Path("www", mine).write_text("mine")
    before, done = contents(folder), run("site", "www")
    assert done.exit_code == 2 and f"it holds '{mine}'" in done.stderr and contents(folder) == before


@pytest.mark.parametrize("name", ["index.html", "flipkit-site.json"])
def test_a_folder_that_only_looks_like_a_site_is_refused(run, folder, name):
    done = run("site", ".", files={name: "[1]"})
    assert done.exit_code == 2 and contents(folder) == {name: "[1]"}
    assert "this is a file" in run("site", name).stderr


@pytest.mark.parametrize("target", ["www", "new/deeper"])
def test_a_full_disk_leaves_all_as_it_was(folder, target):
    write("www", "index.html")
    before = sorted(folder.rglob("*")), contents(folder)
    with pytest.raises(PuzzleError, match="No space left"), replacing(Path(target)) as site:
        (site / "index.html").write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert (sorted(folder.rglob("*")), contents(folder)) == before


def test_a_move_that_fails_is_taken_back(folder, monkeypatch):
    write("www", "a", "b")
    before, rename = contents(folder), Path.rename

    def failing(source, target):
        if source.name == "c":
            raise PermissionError(errno.EACCES, "Permission denied")
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", failing)
    with pytest.raises(PuzzleError, match="Permission denied"):
        write("www", "a", "c")
    assert contents(folder) == before


def test_a_missing_npm_is_named(run, folder, monkeypatch):
    monkeypatch.setenv("PATH", str(folder))
    done = run("site", "www/solver")
    assert done.exit_code == 2 and "site needs npm" in done.stderr and not any(folder.iterdir())


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for npm is a shell script")
def test_a_failed_download_is_explained(run, folder, monkeypatch):
    script = "#!/bin/sh\necho npm error code ENOTFOUND >&2\nexit 1\n"
    for program in "npm", "node":
        Path(program).write_text(script)
        Path(program).chmod(0o755)
    monkeypatch.setenv("PATH", str(folder))
    done = run("site", "www/solver")
    assert done.exit_code == 2 and "could not fetch Pyodide (npm error code ENOTFOUND)" in done.stderr
    assert not Path("www").exists()
