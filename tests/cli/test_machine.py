"""Full disks, closed pipes and signals: a clear error or the right answer."""

import errno
import json
import os
import signal
from types import SimpleNamespace
from urllib.request import ProxyHandler, build_opener

import pytest

from flipkit.cli import app

resource = pytest.importorskip("resource", reason="needs POSIX signals and limits")

EXPORT = "export", "lights-out", "--size", "40", "--board", "1", "--to", "cnf"  # more than a pipe holds
UNBUFFERED = os.environ | {"PYTHONUNBUFFERED": "1"}


def files_up_to(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.mark.parametrize("args", [EXPORT, ("list",), ("--version",), ("solve", "--help")])
def test_a_short_write_is_an_error(start, folder, args):
    with (folder / "out").open("wb") as out:
        process = start(*args, stdout=out, env=UNBUFFERED, preexec_fn=files_up_to(8))
    (said,) = process.stderr.read().splitlines()
    assert said.startswith("error: ") and process.wait() == 2


def test_a_full_disk_keeps_the_old_file(start, folder):
    (folder / "out").write_text("old")
    assert start(*EXPORT, "-o", "out", preexec_fn=files_up_to(8)).wait() == 2
    assert [path.read_text() for path in folder.iterdir()] == ["old"]


@pytest.mark.parametrize("output", ["-", "/dev/stdout"])
def test_a_pipe_closed_midway_is_141(start, output):
    process = start(*EXPORT, "-o", output, env=UNBUFFERED)
    process.stdout.readline()
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == ("", 141)


@pytest.mark.parametrize("flag", ["--help", "--version"])
def test_a_pipe_closed_before_help_is_141(start, flag):
    reader, writer = os.pipe()
    os.close(reader)
    process = start(flag, stdout=writer)
    os.close(writer)
    assert (process.stderr.read(), process.wait()) == ("", 141)


@pytest.mark.parametrize(("output", "code"), [("-", 2), ("out", 0)])
def test_no_standard_output_matters_only_when_it_is_needed(start, output, code):
    assert start(*EXPORT, "-o", output, preexec_fn=lambda: os.close(1)).wait() == code


@pytest.mark.parametrize(
    ("name", "stream"), [("/dev/stdout", "stdout"), ("/dev/stderr", "stderr"), ("/dev/fd/1", "stdout")]
)
def test_a_log_that_is_appended_to_is_kept(start, run, folder, name, stream):
    args, log = ("export", "pilots", "--to", "graphml"), folder / "log"
    log.write_text("earlier\n")
    with log.open("a") as file:
        assert start(*args, "-o", name, **{stream: file}).wait() == 0
    assert log.read_text() == "earlier\n" + run(*args).stdout


def test_a_loop_of_links_is_refused(run, folder):
    (folder / "loop").symlink_to("loop")
    done = run(*EXPORT, "-o", "loop")
    assert done.exit_code == 2 and "cannot write" in done.stderr


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "cp1251"])
def test_verify_reads_back_names_that_the_encoding_lacks(start, run, folder, encoding):
    (folder / "p.yaml").write_text("switches: {東: [x], é: [y], ж: [z]}\nstart: 1 1 1", "utf-8")
    answer, _ = start("solve", "p.yaml", env=os.environ | {"PYTHONIOENCODING": encoding}, text=False).communicate()
    assert answer.decode() == "3\n東\né\nж\n"
    assert run("verify", "p.yaml", "--presses", "a", files={"a": answer}).exit_code == 0


def test_a_terminal_gets_escapes_for_what_it_lacks(start, folder):
    (folder / "p.yaml").write_text("switches: {東é: [x]}\nstart: 1", "utf-8")
    reader, terminal = os.openpty()
    env = os.environ | {"PYTHONIOENCODING": "latin-1"}
    assert start("solve", "p.yaml", "--format", "plain", stdout=terminal, env=env).wait() == 0
    assert os.read(reader, 100).split() == [b"1", b"\\u6771\xe9"]
    os.close(reader)
    os.close(terminal)


@pytest.mark.parametrize("backend", ["sat", "auto"])
def test_sigterm_acts_as_ctrl_c(start, backend):
    reader, terminal = os.openpty()
    process = start("solve", "lights-out", "--size", "79", "--board", "1", "--backend", backend, stderr=terminal)
    os.close(terminal)
    shown = b""
    while b" s: " not in shown:
        shown += os.read(reader, 1000)
    process.terminate()
    assert process.communicate()[0].split()[0] in ("unproved", "unknown")
    assert process.returncode == 143
    os.close(reader)


@pytest.mark.parametrize(("stop", "code"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGHUP, 129)])
def test_a_signal_ends_play_quietly(start, stop, code):
    process = start("play", "lights-out", "--no-browser")
    build_opener(ProxyHandler({})).open(process.stdout.readline().strip()).close()
    process.send_signal(stop)
    assert (process.communicate(timeout=60)[1].splitlines()[1:], process.returncode) == ([], code)


@pytest.mark.parametrize("command", [(), ("solve",), ("generate",), ("play",)])
def test_help_shows_no_value_for_a_flag(run, command):
    shown = run(*command, "--help").stdout
    assert "--help" in shown and "bool" not in shown


def test_a_missing_argument_is_named_and_explained(run):
    assert "Missing argument" in run("solve").stderr
    assert "A YAML file" in run("solve", "--help").stdout


def test_without_numbas_compiler_other_methods_solve(start):
    args = "solve", "lights-out", "--size", "30", "--board", "1"
    process = start(*args, env=os.environ | {"NUMBA_DISABLE_JIT": "1"})
    assert (process.communicate()[0].split()[0], process.returncode) == ("376", 0)


@pytest.mark.parametrize(("platform", "code"), [("win32", 141), ("linux", 2)])
def test_on_windows_a_closed_pipe_is_an_invalid_argument(folder, monkeypatch, platform, code):
    def write():
        raise OSError(errno.EINVAL, "Invalid argument")

    with (folder / "out").open("w") as out, monkeypatch.context() as patch:
        patch.setattr(app, "sys", SimpleNamespace(platform=platform, stdout=out))
        assert app._guarded(write) == code


def test_pythons_reader_takes_every_number_that_analyze_writes(start, folder):
    (folder / "p.yaml").write_text("graph: {generator: empty_graph, args: 2000}\ntoggles: adjacent\nstates: 256")
    facts = json.loads(start("analyze", "p.yaml", "--format", "json").stdout.read())
    assert [facts[key] for key in ("quiet", "solutions", "one_in", "solvable")] == [None, None, None, 1]
