"""A site is written whole or not at all, and never over the user's own files."""

import errno
import json
import os
import shutil
import signal
import sys
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from flipkit import PuzzleError
from flipkit.page.site import build, programs
from flipkit.page.site.folder import CONTENTS, DRAFT, publish

needs_a_shell = pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for npm is a shell script")


def put(folder, files):
    for name, text in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_text(text)


def write(folder, *names):
    with TemporaryDirectory() as site:
        put(site, dict.fromkeys(names, " ".join(names) + "\n"))
        publish(Path(site), Path(folder))


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture
def without_downloads(monkeypatch):
    for step in "require_tools", "fetch_pyodide", "fetch_wheels", "compile_archives":
        monkeypatch.setattr(programs, step, lambda *_: [])
    monkeypatch.setattr(programs, "PYODIDE_FILES", ())
    monkeypatch.setattr(build, "write_archive", lambda path, _: path.write_text("packages"))


@pytest.fixture
def npm(folder, monkeypatch):
    """Put a script in the place of npm."""

    def npm(script):
        put("bin", {"npm": f"#!/bin/sh\n{script}\n", "node": ""})
        for program in Path("bin").iterdir():
            program.chmod(0o755)
        monkeypatch.setenv("PATH", f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}")

    return npm


def test_a_site_replaces_an_earlier_one_and_what_a_killed_build_left(folder):
    write(".", "index.html", "old/deep/file.js")
    put(".", {f"{DRAFT}killed/new/index.html": ""})
    write(".", "index.html")
    assert contents(folder).keys() == {CONTENTS, "index.html"} and Path("index.html").read_text() == "index.html\n"


def test_the_hosts_files_are_left_alone(folder):
    theirs = {".git/HEAD": "main", "CNAME": "example.org", ".DS_Store": "?"}
    put(".", theirs)
    write(".", "index.html", "old/file.js")
    put(".", later := {"notes.txt": "mine", "old/mine.js": "mine"})
    write(".", "index.html")
    assert all(Path(name).read_text() == text for name, text in (theirs | later).items())
    assert not Path("old/file.js").exists()


@pytest.mark.parametrize("edited", ["index.html", "steps/teach.js"])
def test_an_edited_file_is_named_and_kept(run, folder, edited):
    write("www", "index.html", "steps/teach.js")
    put("www", {edited: "mine"})
    before, done = contents(folder), run("site", "www")
    assert done.exit_code == 2 and f"{Path(edited)}: this file was changed" in done.stderr
    assert contents(folder) == before
    Path("www", edited).unlink()
    write("www", "index.html")


def test_other_line_endings_are_no_edit(folder):
    write(".", "index.html")
    Path("index.html").write_bytes(b"index.html\r\n")
    write(".", "index.html")


def test_a_file_of_the_hosts_is_not_written_over(folder):
    write(".", "index.html")
    put(".", {"service-worker.js": "mine"})
    before = contents(folder)
    with pytest.raises(PuzzleError, match=r"service-worker\.js: .* flipkit did not write"):
        write(".", "index.html", "service-worker.js")
    assert contents(folder) == before


@pytest.mark.parametrize("name", ["../mine.txt", "{folder}/mine.txt"])
def test_a_list_of_files_reaches_nothing_outside_its_folder(run, folder, name):
    put(".", {"mine.txt": "mine", f"www/{CONTENTS}": json.dumps({"files": [name.format(folder=folder)]})})
    assert run("site", "www").exit_code == 2 and Path("mine.txt").exists()


def test_a_rebuild_keeps_the_sites_puzzle_even_from_release_0_3_0(run, folder, without_downloads):
    def first():
        (path,) = folder.rglob("first.json")
        return json.loads(path.read_text())["puzzle"]

    door = "name: The door\ngrid: 3\n"
    old = {"first.json": json.dumps({"puzzle": door}), "index.html": "", "solver/sizes.json": "{}"}
    put(".", old | {CONTENTS: json.dumps({"files": [*old, "solver"]})})
    for _ in range(2):
        assert run("site", ".").exit_code == 0 and first() == door and not Path("solver").exists()
    assert run("site", ".", "merlin").exit_code == 0 and "Merlin" in first()


@pytest.mark.parametrize("name", ["index.html", CONTENTS, "notes.txt", ".env"])
def test_a_folder_in_use_is_refused(run, folder, name):
    done = run("site", ".", files={name: "[1]"})
    assert done.exit_code == 2 and contents(folder) == {name: b"[1]"}
    assert "this is a file" in run("site", name).stderr


@pytest.mark.parametrize("target", ["www", "new/deeper"])
def test_a_full_disk_leaves_all_as_it_was(run, folder, monkeypatch, without_downloads, target):
    def fill(_, draft):
        put(draft, {"index.html": "half"})
        raise OSError(errno.ENOSPC, "No space left on device")

    write("www", "index.html")
    before = contents(folder)
    monkeypatch.setattr(shutil, "copytree", fill)
    done = run("site", target)
    assert done.exit_code == 2 and "No space left" in done.stderr and contents(folder) == before


@pytest.mark.parametrize("is_made", [False, True])
@pytest.mark.parametrize("at", range(7))
def test_moves_that_are_cut_short_are_taken_back(folder, monkeypatch, at, is_made):
    write("www", "a", "b")
    before, rename, numbers = contents(folder), Path.rename, count()

    def interrupted(source, target):
        is_last = next(numbers) == at
        if is_made or not is_last:
            rename(source, target)
        if is_last:
            raise KeyboardInterrupt

    monkeypatch.setattr(Path, "rename", interrupted)
    with pytest.raises(KeyboardInterrupt):
        write("www", "a", "c", "inner/d")
    assert contents(folder) == before


def test_a_missing_npm_is_named(run, folder, monkeypatch):
    monkeypatch.setenv("PATH", str(folder))
    done = run("site", "www/solver")
    assert done.exit_code == 2 and "site needs npm" in done.stderr and not any(folder.iterdir())


@needs_a_shell
@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("echo npm error code ENOTFOUND >&2; exit 1", "could not fetch Pyodide (npm error code ENOTFOUND)"),
        (f'echo other > "${{4#*=}}/pyodide-{programs.PYODIDE}.tgz"', "does not match its pinned hash"),
    ],
)
def test_a_bad_download_is_explained(run, npm, script, cause):
    npm(script)
    done = run("site", "www/solver")
    assert done.exit_code == 2 and cause in done.stderr and not Path("www").exists()


@needs_a_shell
def test_closing_the_terminal_leaves_nothing(start, folder, npm):
    npm("exec sleep 60")
    Path("scratch").mkdir()
    process = start("site", "www", env=os.environ | {"TMPDIR": str(folder / "scratch")})
    assert "Fetching" in process.stderr.readline()
    process.send_signal(signal.SIGHUP)
    assert process.wait() == 129 and not Path("www").exists() and not any(Path("scratch").iterdir())
