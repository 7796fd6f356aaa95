"""Fold's ledger: stopped and resumed, shared among workers, and seeded by symmetry. Stops are by work, not by time."""

import json
import socket
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count
from multiprocessing import get_context
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from routes import forced, wide_problems
from test_bounds import stopped

import flipkit
from flipkit import Puzzle
from flipkit.backends.algebra.search import descent, symmetric
from flipkit.backends.algebra.search.fold import ledger as fold_ledger
from flipkit.backends.algebra.search.fold import tasks as fold_tasks
from flipkit.backends.shared import watched_executor
from flipkit.backends.shared.limits import GaveUp, Limits
from flipkit.jobs import checkpoint
from flipkit.jobs.solve import board_of
from flipkit.jobs.solver import Solver
from flipkit.model.puzzle import problem_of
from flipkit.model.symmetry import symmetries

CROSS = Puzzle.from_grid(21, toggles="row+column")
(BOARD,) = flipkit.generate(CROSS, seed=5)
ASK = "solve", "pilots", "--size", "21", "--symbols", "01", "b.txt", "--format", "json"


@pytest.fixture(scope="module")
def answer():
    return flipkit.solve(CROSS, BOARD)


@contextmanager
def in_small_tasks():
    with forced("kernel", tops=32), patch.object(fold_tasks, "TASK_WORK", 2**17):
        yield


@contextmanager
def stopped_after_tasks(tasks):
    settled, real = [], fold_ledger.Ledger.settle

    def check(limits, real=Limits.check):
        real(limits)
        if len(settled) >= tasks:
            raise GaveUp

    def settle(*arguments):
        settled.append(real(*arguments))

    with patch.object(fold_ledger.Ledger, "settle", settle), patch.object(Limits, "check", check):
        yield


def test_a_search_that_is_stopped_again_and_again_gains_ground_and_ends_right(run, answer):
    results = []
    while not results or results[-1]["status"] != "optimal":
        with in_small_tasks(), stopped_after_tasks(8):
            results.append(json.loads(run(*ASK, "--checkpoint", "search", files={"b.txt": str(BOARD)}).stdout))
    costs, bounds = ([result[key] for result in results] for key in ("cost", "bound"))
    assert costs == sorted(costs, reverse=True) and bounds == sorted(bounds) and len(set(bounds)) > 2
    assert results[-1]["presses"] == [f"{row},{column}" for row, column in answer.presses]
    with in_small_tasks(), stopped_after_tasks(1):
        assert json.loads(run(*ASK, "--checkpoint", "search").stdout) == results[-1]


@settings(max_examples=settings().max_examples // 5)
@given(problem=wide_problems())
def test_a_checkpoint_from_any_moment_leads_to_the_answer(tmp_path_factory, problem):
    """As after `kill -9`: only what was saved on the way counts."""
    puzzle, board = problem[0], board_of(*problem)
    path, expected = tmp_path_factory.mktemp("search") / "file", flipkit.solve(*problem, backend="enumerate")
    for checks in count(20, 20):
        unclosed = patch.object(checkpoint.Checkpoint, "close", lambda _: None)
        with forced("kernel", ties=2), stopped(checks), patch.object(checkpoint, "EVERY", 0), unclosed:
            (result,) = Solver(puzzle, "algebra", checkpoint=path).results([board])
        if result.status == "optimal":
            break
        assert (result.bound or 0) <= expected.cost
    assert result.presses == expected.presses


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: "my notes", "not a checkpoint"),
        (lambda text: text[:-20], "damaged"),
        (lambda text: text.replace('"bound": 15', '"bound": 16'), "damaged"),
        (lambda text: text.replace('checkpoint": 1', 'checkpoint": 2'), "upgrade"),
        (lambda text: text.replace('"subject": "', '"subject": "0'), "another puzzle"),
    ],
)
def test_a_strange_checkpoint_is_refused_and_left_as_it_is(run, folder, spoil, cause):
    ask = "solve", "lights-out", "--board", "1", "--checkpoint", "search"
    assert run(*ask).exit_code == 0
    assert "another puzzle" in run(*ask, "--tie-break", "counts").stderr
    text = spoil((folder / "search").read_text())
    done = run(*ask, files={"search": text})
    assert (done.exit_code, cause in done.stderr, (folder / "search").read_text()) == (2, True, text)


def test_what_cannot_be_served_says_so_and_goes_on(run, caplog):
    assert run("solve", "sliders", "--board", "6 5 6 0", "--checkpoint", "search").exit_code == 0
    assert "only algebra's fold" in caplog.text
    assert "one board" in run("solve", "pilots", "--checkpoint", "other", stdin="----\n" * 8).stderr


@pytest.mark.parametrize("failing", [range(0), range(2, 9, 3), range(3, 10**9)], ids=["none", "some", "all"])
def test_a_failed_task_loses_no_answer(answer, failing, caplog):
    class Flaky(ThreadPoolExecutor):
        tasks = 0

        def submit(self, *arguments):
            self.tasks += 1
            return super().submit(divmod, 1, 0) if self.tasks in failing else super().submit(*arguments)

    with in_small_tasks(), Flaky(2) as executor:
        assert flipkit.solve(CROSS, BOARD, executor=executor) == answer
    assert executor.tasks > 8
    assert caplog.text.count("a task failed on the cluster") == bool(failing)


def test_a_silent_cluster_is_told_once_and_loses_no_answer(answer, caplog):
    class Silent(Executor):
        def submit(self, *_):
            return Future()

    with in_small_tasks(), patch.object(watched_executor, "PATIENCE", 0):
        assert list(flipkit.solve_many(CROSS, [BOARD] * 2, executor=Silent())) == [answer] * 2
    assert caplog.text.count("the search goes on here") == 1


@pytest.mark.parametrize(
    ("reply", "code", "said"),
    [({"worker": None}, 0, "lack flipkit"), (TypeError("unexpected keyword"), 2, "another version of Dask")],
)
def test_a_cluster_that_cannot_serve(run, reply, code, said):
    with patch("distributed.Client") as client:
        client().run.side_effect = [reply]
        done = run("solve", "pilots", "--board", "+", "--scheduler", "tcp://127.0.0.1:1")
    assert (done.exit_code, said in done.stderr) == (code, True)


def test_tasks_can_go_to_other_processes(answer):
    with in_small_tasks(), ProcessPoolExecutor(1, get_context("spawn")) as executor:
        assert flipkit.solve(CROSS, BOARD, executor=executor) == answer


def test_a_real_cluster_that_loses_a_worker(run, answer):
    from distributed import Client, LocalCluster

    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options) as cluster, Client(cluster) as client:
        settled, real = count(), fold_ledger.Ledger.settle

        def settle(*arguments):
            if next(settled) == 2:
                client.restart_workers(list(client.nthreads())[:1])
            real(*arguments)

        with in_small_tasks(), patch.object(fold_ledger.Ledger, "settle", settle):
            done = run(*ASK, "--scheduler", cluster.scheduler_address, files={"b.txt": str(BOARD)})
    assert json.loads(done.stdout)["presses"] == [f"{row},{column}" for row, column in answer.presses]
    assert next(settled) > 3


def test_a_scheduler_that_does_not_answer(run, monkeypatch):
    monkeypatch.setattr("flipkit.cli.cluster.CONNECT_SECONDS", 0.2)
    with socket.socket() as own:
        own.bind(("127.0.0.1", 0))
        done = run(
            "solve", "pilots", "--board", "+", "--scheduler", address := f"tcp://127.0.0.1:{own.getsockname()[1]}"
        )
    assert done.exit_code == 2 and f"no scheduler answers at {address}" in done.stderr


@pytest.mark.parametrize(
    ("name", "changes", "order"),
    [
        ("lights-out", {}, 8),
        ("lights-out", {"size": "3x4"}, 4),
        ("lights-out", {"size": "1x4"}, 2),
        ("lights-out", {"costs": {(1, 1): 2}}, 2),
        ("lights-out", {"wrap": "horizontal"}, 4),
        ("lights-out", {"stencil": "010/011/000"}, 2),
        ("pilots", {}, 8),
        ("pilots", {"toggles": "row"}, 4),
        ("berlekamp", {}, 8),
        ("clocks", {}, 8),
        ("arrow-hex", {}, 12),
        ("lights-out-cube", {}, 48),
        ("orbix", {}, 1),
    ],
)
def test_symmetries_come_from_the_puzzle(name, changes, order):
    assert len(symmetries(problem_of(flipkit.load(name, **changes)))) == order


def test_symmetric_solutions_come_first_and_prove_nothing():
    """On 61x61 with every light on, a symmetric solution comes within 8 presses of the least cost, 1629."""
    puzzle, floors = Puzzle.from_grid(61), []

    def advance(method, *arguments, real=symmetric.Symmetric.advance):
        real(method, *arguments)
        floors.append(method._best.floor)
        if not method._searches:
            raise GaveUp

    favoured = patch.object(symmetric.Symmetric, "estimate", lambda _: symmetric.Estimate(0, 0))
    with patch.object(symmetric.Symmetric, "advance", advance), favoured:
        result = flipkit.solve(puzzle, 1)
    assert (result.status, result.cost, set(floors)) == ("feasible", 1637, {0})


@pytest.mark.parametrize(("seed", "most"), [(None, 91), (1, 3800)])
def test_a_descent_answers_first_on_a_large_row_and_column_board(monkeypatch, seed, most):
    """Half of the 8,281 switches, 4,140, is what a solution costs that is not chosen with care."""
    puzzle = Puzzle.from_grid(91, toggles="row+column")

    def advance(*arguments, real=descent.Descent.advance):
        real(*arguments)
        raise GaveUp

    monkeypatch.setattr(descent.Descent, "advance", advance)
    result = flipkit.solve(puzzle, 1 if seed is None else next(flipkit.generate(puzzle, seed=seed)))
    assert result.status == "feasible" and result.cost <= most
