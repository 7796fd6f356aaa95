import os
import signal
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, settings
from typer.testing import CliRunner

import flipkit
from flipkit.cli.app import application

# FLIPKIT_EXAMPLES=20000 makes a long run of the same properties.
settings.register_profile(
    "seeded",
    max_examples=int(os.environ.get("FLIPKIT_EXAMPLES", "60")),
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

app = application()

# Under nohup, the commands that tests start would ignore SIGHUP too. They inherit no handler.
if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
    signal.signal(signal.SIGHUP, lambda *_: None)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def load(folder):
    """Load a puzzle file that has this text."""

    def load(text, **changes):
        (folder / "p.yaml").write_text(text, "utf-8")
        return flipkit.load("p.yaml", **changes)

    return load


@pytest.fixture
def run(folder):
    """Run the command in this process, in a folder that holds the given files."""

    def run(*args, stdin="", files=None):
        for name, content in (files or {}).items():
            (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return CliRunner().invoke(app, list(args), input=stdin, catch_exceptions=False)

    return run


@pytest.fixture
def start(folder):
    """Start the command as a process of its own, which is ended with the test."""
    processes = []

    def start(*args, **options):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        processes.append(subprocess.Popen([sys.executable, "-m", "flipkit", *args], **pipes | options))
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        with process:
            pass
