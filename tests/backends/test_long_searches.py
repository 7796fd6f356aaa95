"""Fold's ledger: stopped and resumed, shared among workers, and seeded by symmetry. Stops are by work, not by time."""

import socket
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import replace
from itertools import count
from multiprocessing import get_context
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from support.routes import ELIMINATING, searching_by, solve_by, solver_by, wide_problems

import flipkit
from flipkit import Puzzle
from flipkit.backends.algebra.reduction import Reduction
from flipkit.backends.algebra.search import part_search
from flipkit.backends.algebra.search.fold import ledger as fold_ledger
from flipkit.backends.algebra.search.fold import workers
from flipkit.backends.algebra.search.part_search import DESCENT, SYMMETRIC
from flipkit.backends.shared.limits import Limits
from flipkit.cli.cluster import connected
from flipkit.jobs import checkpoint
from flipkit.jobs.solve import board_of
from flipkit.model.symmetry import symmetries

CROSS = Puzzle.from_grid(21, toggles="row+column")
(BOARD,) = flipkit.generate(CROSS, seed=5)


@pytest.fixture(scope="module")
def answer():
    return flipkit.solve(CROSS, BOARD)


SMALL_TASKS = {"SUBTREES_A_TASK": 32, "TASK_WORK": 2**17}


def in_small_tasks(executor=None, **options):
    """A solver of CROSS by fold alone."""
    return solver_by("kernel", CROSS, tuning=SMALL_TASKS, executor=executor, **options)


def stopped_after(tasks, checkpoint):
    """The result of a search of BOARD that is stopped once it has been seen to finish work so many times."""

    def is_due():
        fold = solver.stats.efforts.get("fold")
        if solver.stats.forecast.done and works[-1] != fold.work:
            works.append(fold.work)
        return len(works) > tasks

    works = [0]  # each different total of fold's work that has been seen
    solver = in_small_tasks(checkpoint=checkpoint)
    return next(solver.results([BOARD], Limits(is_abandoned=is_due)))


def test_a_search_that_is_stopped_again_and_again_gains_ground_and_ends_right(folder, answer):
    results = []
    while not results or results[-1].status != "optimal":
        results.append(stopped_after(4, folder / "search"))
    costs, bounds = [result.cost for result in results], [result.bound for result in results]
    assert costs == sorted(costs, reverse=True) and bounds == sorted(bounds) and len(set(bounds)) > 2
    assert results[-1] == answer == stopped_after(1, folder / "search")


@settings(max_examples=settings().max_examples // 5)
@given(problem=wide_problems())
def test_a_checkpoint_from_any_moment_leads_to_the_answer(tmp_path_factory, problem):
    """As after `kill -9`: only what was saved on the way counts."""
    puzzle, board = problem[0], board_of(*problem)
    path, expected = tmp_path_factory.mktemp("search") / "file", flipkit.solve(*problem, backend="enumerate")
    for ticks in count(20, 20):
        with (
            patch.object(checkpoint, "SECONDS_BETWEEN_SAVES", 0),
            patch.object(checkpoint.Checkpoint, "close", lambda _: None),
        ):
            result = solve_by("kernel", puzzle, board, ticks=ticks, checkpoint=path, tuning={"MOST_TIES": 2})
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


def test_a_checkpoint_that_cannot_be_used_is_reported(run, caplog, monkeypatch):
    monkeypatch.setattr("flipkit.jobs.solver.LONG_SECONDS", 0)
    assert run("solve", "sliders", "--board", "6 5 6 0", "--checkpoint", "search").exit_code == 0
    assert caplog.text.count("cannot be resumed") == 1
    assert "one board" in run("solve", "pilots", "--checkpoint", "other", stdin="----\n" * 8).stderr


@pytest.mark.parametrize("failing", [range(0), range(2, 9, 3), range(3, 10**9)], ids=["none", "some", "all"])
def test_a_failed_task_loses_no_answer(answer, failing, caplog):
    class Flaky(ThreadPoolExecutor):
        tasks = 0

        def submit(self, *arguments):
            self.tasks += 1
            return super().submit(divmod, 1, 0) if self.tasks in failing else super().submit(*arguments)

    with Flaky(2) as executor:
        assert list(in_small_tasks(executor).results([BOARD])) == [answer]
    assert executor.tasks > 8
    assert caplog.text.count("a task failed on the cluster") == bool(failing)


def test_a_silent_cluster_is_told_once_and_loses_no_answer(answer, caplog):
    class Silent(Executor):
        def submit(self, *_):
            return Future()

    with patch.object(workers, "PATIENCE", 0):
        assert list(in_small_tasks(Silent()).results([BOARD] * 2)) == [answer] * 2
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
    with ProcessPoolExecutor(1, get_context("spawn")) as executor:
        assert list(in_small_tasks(executor).results([BOARD])) == [answer]


def test_a_real_cluster_that_loses_a_worker(answer):
    from distributed import Client, LocalCluster

    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options) as cluster, Client(cluster) as client:
        settled, real = count(), fold_ledger.Ledger.settle

        def settle(*arguments):
            if next(settled) == 2:
                client.restart_workers(list(client.nthreads())[:1])
            real(*arguments)

        with connected(cluster.scheduler_address) as executor, patch.object(fold_ledger.Ledger, "settle", settle):
            assert list(in_small_tasks(executor).results([BOARD])) == [answer]
    assert next(settled) > 3


def test_a_scheduler_that_does_not_answer(run, monkeypatch):
    monkeypatch.setattr("flipkit.cli.cluster.CONNECT_SECONDS", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        done = run("solve", "pilots", "--board", "+", "--scheduler", address)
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
    assert len(symmetries(flipkit.load(name, **changes).problem)) == order


def by_only(method, puzzle, board):
    """The other searches may serve this one on smaller parts, but not on the whole."""
    whole = max(part.size for _, part in Limits().run(Reduction(puzzle.problem).equations.parts()))
    helpers = [
        replace(other, refusal=lambda part, other=other: "kept out" if part.size == whole else other.refusal(part))
        for other in part_search.METHODS
        if other is not method
    ]
    return solve_by(ELIMINATING, puzzle, board, tuning=searching_by(method, *helpers))


def test_symmetric_solutions_come_first_and_prove_nothing():
    """On 61x61 with every light on, a symmetric solution comes within 8 presses of the least cost, 1629."""
    result = by_only(SYMMETRIC, Puzzle.from_grid(61), 1)
    assert (result.status, result.cost) == ("feasible", 1637) and result.bound < 1000


@pytest.mark.parametrize(("seed", "most"), [(None, 91), (1, 3800)])
def test_a_descent_answers_first_on_a_large_row_and_column_board(seed, most):
    """Half of the 8,281 switches, 4,140, is what a solution costs that is not chosen with care."""
    puzzle = Puzzle.from_grid(91, toggles="row+column")
    result = by_only(DESCENT, puzzle, 1 if seed is None else next(flipkit.generate(puzzle, seed=seed)))
    assert result.status == "feasible" and result.cost <= most
