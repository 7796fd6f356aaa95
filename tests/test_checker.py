"""The checker accepts each true proof and no false one. Truth comes from a brute force that reads only the JSON."""

import json
import math
import os
import random
import shutil
import subprocess
import sys
from copy import deepcopy
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from support.released import STORED

import flipkit
from flipkit import Puzzle, PuzzleError, checker

PROVED, MALFORMED, NOT_SHOWN = 0, 2, 5
STATEMENT = "format", "states", "start", "goal", "switches"


def proof_of(puzzle, board):
    return json.loads(flipkit.export(puzzle, board, to="proof"))


def verdict(proof):
    try:
        checker.check(json.dumps(proof).encode())
    except SystemExit as end:
        return end.code
    return PROVED


def solutions(proof):
    """Every solution whose counts are within a whole turn, with its cost."""
    states, switches = np.array(proof["states"]), proof["switches"]
    k, steps = math.lcm(*proof["states"]), np.zeros((len(switches), len(states)), int)
    for row, switch in zip(steps, switches, strict=True):
        for light, step in switch["steps"]:
            row[light] += step
    counts = list(product(*(range(1 - k if switch["reversible"] else 0, k) for switch in switches)))
    ends = (proof["start"] + np.array(counts, int).reshape(len(counts), -1) @ steps) % states
    if proof["goal"] == "uniform":
        at_goal = ends == ends[:, :1]
    else:
        at_goal = (ends == np.array(proof["goal"])) | [state is None for state in proof["goal"]]
    found = (each for each, works in zip(counts, at_goal.all(axis=1), strict=True) if works)
    return {each: sum(abs(n) * switch["cost"] for n, switch in zip(each, switches, strict=True)) for each in found}


def is_true(proof):
    costs = solutions(proof)
    return not costs if "certificate" in proof else min(costs.values(), default=None) == proof["cost"]


def span(patterns, k, length):
    sums = {(0,) * length}
    for pattern in patterns:
        sums = {tuple((a + t * b) % k for a, b in zip(each, pattern, strict=True)) for each in sums for t in range(k)}
    return sums


def random_proof(seed):
    """Mostly with more switches than equations, so that there are several patterns to search."""
    rng = random.Random(seed)
    k = rng.choice([2, 2, 2, 3, 3, 4, 4, 5, 6, 6, 8, 9, 12, 16, 30])
    reversible = rng.random() < 0.4
    switches = rng.randint(1, int(math.log(4000, k + reversible * (k - 1))))
    lights, goal = rng.randint(1, 1 + switches // 2), rng.choice(["board", "board", "free", "uniform"])
    sizes = [size for size in range(2, k + 1) if k % size == 0] if goal != "uniform" and rng.random() < 0.4 else [k]
    states, density = [rng.choice(sizes) for _ in range(lights)], rng.choice([0.3, 0.6, 1])
    effects = {s: {i: rng.randint(-k, k) for i in range(lights) if rng.random() < density} for s in range(switches)}
    puzzle = Puzzle.from_switches(
        effects,
        lights=range(lights),
        states=states,
        goal=goal if goal == "uniform" else [rng.choice([None] * (goal == "free") + [*range(n)]) for n in states],
        costs=[rng.randint(1, most) for most in [rng.choice([1, 3, 100, 20_000, 10**6])] * switches],
        reversible=[s for s in effects if reversible and rng.random() < 0.7],
        locked=[s for s in effects if rng.random() < 0.1],
    )
    return proof_of(puzzle, [rng.randrange(n) for n in states])


proofs = st.integers(0, 2**32).map(random_proof)
solved = proofs.filter(lambda proof: "cost" in proof)


@given(proofs)
def test_what_flipkit_writes_is_true_and_accepted(proof):
    assert is_true(proof) and verdict(proof) == PROVED


@given(solved, st.randoms(use_true_random=False), st.sampled_from([0, 200, checker.HELD_PRICES]))
def test_just_the_cheapest_solutions_are_accepted_with_any_generators_in_any_order(proof, rng, held):
    k, costs = math.lcm(*proof["states"]), solutions(proof)
    kernel = sorted(span(proof["quiet"], k, len(proof["counts"])))
    quiet = proof["quiet"] + rng.choices(kernel, k=rng.choice([0, 3]))
    rng.shuffle(quiet)
    by_cost = sorted(costs, key=costs.get)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(checker, "HELD_PRICES", held)
        for counts in by_cost[:12] + rng.choices(by_cost, k=8):
            expected = PROVED if costs[counts] == proof["cost"] else NOT_SHOWN
            assert verdict(proof | {"counts": counts, "cost": costs[counts], "quiet": quiet}) == expected


@given(solved)
def test_a_pattern_may_be_dropped_just_if_the_others_span_it(proof):
    k, quiet = math.lcm(*proof["states"]), proof["quiet"]
    assume(quiet)
    for at, dropped in enumerate(quiet):
        others = quiet[:at] + quiet[at + 1 :]
        matters = tuple(dropped) not in span(others, k, len(dropped))
        assert verdict(proof | {"quiet": others * 2}) == (NOT_SHOWN if matters else PROVED)


def places(value):
    """Each list or object within the value, with the key of each number in it."""
    for key in value if isinstance(value, dict) else range(len(value)):
        if isinstance(value[key], dict | list):
            yield from places(value[key])
        elif not isinstance(value[key], str):
            yield value, key


@given(proofs, st.randoms(use_true_random=False))
def test_no_changed_number_gets_a_false_claim_accepted(proof, rng):
    for holder, key in list(places(proof)):
        old = holder[key]
        holder[key] = not old if isinstance(old, bool) else rng.choice([(old or 0) + 1, (old or 0) - 1, 0, None])
        assert verdict(proof) != PROVED or is_true(proof)
        holder[key] = old


@given(proofs, st.data())
def test_no_certificate_refutes_a_solvable_board(proof, data):
    k, lights = math.lcm(*proof["states"]), len(proof["states"])
    statement = {key: proof[key] for key in STATEMENT}
    for weights in data.draw(st.lists(st.lists(st.integers(0, k), min_size=lights, max_size=lights), min_size=20)):
        assert verdict(statement | {"certificate": weights}) != PROVED or "certificate" in proof


def test_a_weight_that_wrapping_round_changes_proves_nothing():
    proof = proof_of(Puzzle.from_switches({"a": ["x", "y"]}, states=[2, 3]), [1, 0])
    statement = {key: proof[key] for key in STATEMENT}
    assert proof["cost"] == 3 and verdict(statement | {"certificate": [1, 5]}) == NOT_SHOWN


def test_only_a_reversible_switch_goes_backward(capsys):
    proof = proof_of(Puzzle.from_switches({"a": ["x"]}, states=2), 1)
    assert verdict(proof | {"counts": [-1]}) == NOT_SHOWN and "backward" in capsys.readouterr().err


@pytest.mark.parametrize("held", [0, 64, checker.HELD_PRICES])
@pytest.mark.parametrize("cheap", range(6))
def test_a_single_cheaper_solution_is_found_in_any_branch(monkeypatch, cheap, held):
    monkeypatch.setattr(checker, "HELD_PRICES", held)
    puzzle = Puzzle.from_switches({s: ["x"] for s in range(6)}, costs=[3 - (s == cheap) for s in range(6)])
    for pressed in set(range(6)) - {cheap}:
        assert verdict(proof_of(puzzle, 1) | {"counts": [int(s == pressed) for s in range(6)], "cost": 3}) == NOT_SHOWN


@given(st.sampled_from([2, 4, 6, 8, 9, 12]), st.lists(st.lists(st.integers(0, 11), min_size=3, max_size=3), min_size=1))
def test_growth_counts_each_span(k, vectors):
    sizes = [len(span(vectors[:n], k, 3)) for n in range(len(vectors[:5]) + 1)]
    assert np.cumprod([1, *checker.growth(np.array(vectors[:5]) % k, k)]).tolist() == sizes


@pytest.mark.parametrize(("k", "cost"), [(2, 7), (2, 8), (2, 1900), (2, 2000), (256, 450_000), (256, 10**6)])
def test_totals_near_the_edge_of_an_integer_type_do_not_wrap_round(k, cost):
    """One switch for each of 33 lights, and one for them all."""
    switches = {"all": list(range(33))} | {light: [light] for light in range(33)}
    puzzle = Puzzle.from_switches(switches, states=k, costs=[cost] * 34)
    cheap, dear = [k - 1] + [0] * 33, [0] + [k - 1] * 33
    proof = proof_of(puzzle, 1)
    assert proof["counts"] == cheap and verdict(proof) == PROVED
    assert verdict(proof | {"counts": dear, "cost": 33 * (k - 1) * cost}) == NOT_SHOWN


@pytest.mark.parametrize(("side", "cost"), [(5, 15), (9, 25), (19, 141), (30, 376)])
def test_oeis_a075464_all_on(side, cost):
    proof = proof_of(flipkit.load("lights-out", size=side), 1)
    assert (proof["cost"], verdict(proof)) == (cost, PROVED)


@pytest.mark.parametrize(
    ("effects", "states", "cost"),
    [
        ({s: [s // 3] for s in range(300)}, 2, 100),  # a hundred independent parts
        ({s: [0] for s in range(1200)}, 2, 1),  # more levels than Python's recursion allows by default
        ({s: [s // 2] for s in range(100)} | {"odd": [50]}, [2] * 50 + [3], 52),  # short periods
    ],
)
def test_far_too_many_solutions_to_list(effects, states, cost):
    proof = proof_of(Puzzle.from_switches(effects, states=states), 1)
    assert (proof["cost"], verdict(proof)) == (cost, PROVED)


JUNK = [None, True, 1.0, -1, 2**70, "1", "uniform", [], {}, [[]], [None], [[0, 1, 1]], [2] * 2501, {"a": 1}]


@pytest.mark.parametrize("board", ["11/00", "100/000"])
def test_junk_anywhere_is_refused_or_harmless(board):
    proof = proof_of(Puzzle.from_grid((2, board.index("/")), locked=["2,2"]), board)
    paths = [[key] for key in proof] + [[key, 0] for key, value in proof.items() if isinstance(value, list) and value]
    paths += [["switches", 0, key] for key in proof["switches"][0]] + [["switches", 0, "steps", 0]]
    for (*way, key), junk in product(paths, JUNK):
        holder = changed = deepcopy(proof)
        for step in way:
            holder = holder[step]
        holder[key] = junk
        assert verdict(changed) != PROVED or is_true(changed)
    for key in proof:
        assert verdict({other: proof[other] for other in proof if other != key}) == MALFORMED
    assert verdict(proof | {"closest": True}) == MALFORMED


def checked_alone(text, **options):
    """Run a copy of the checker, for which flipkit cannot be imported."""
    shutil.copy(checker.__file__, "checker.py")
    Path("flipkit.py").write_text("raise ImportError")
    Path("proof.json").write_bytes(text)
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.run([sys.executable, "checker.py", "proof.json"], text=True, **options)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_copy_says_what_it_checked(folder, encoding):
    done = checked_alone(flipkit.export(flipkit.load("flip-game"), "bwwb/bbwb/bwwb/bwww", to="proof").encode(encoding))
    assert (done.returncode, done.stderr) == (PROVED, "")
    assert "16 lights, 16 switches" in done.stdout and "goal: uniform" in done.stdout
    assert done.stdout.endswith("Proved: the least cost is 4\n")


@pytest.mark.parametrize(
    "text", [b"", b"\xff\xfe\xfd", b"[" * 10**6, b"1" * 10**5, b"[]", b'{"format": 1, "format": 1}'], ids=len
)
def test_a_malformed_file_gets_one_line(folder, text):
    done = checked_alone(text)
    assert done.returncode == MALFORMED and done.stderr.startswith("Malformed: ") and done.stderr.count("\n") == 1


def test_an_oversized_proof_is_refused(monkeypatch):
    proof = proof_of(Puzzle.from_grid(2), 1)
    assert verdict(proof | {"states": [2, 3, 7, 11]}) == verdict(proof | {"quiet": [[0] * 4] * 25_001}) == MALFORMED
    monkeypatch.setattr(checker, "MOST_BYTES", 100)
    assert verdict(proof) == MALFORMED


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a terminal")
def test_progress_is_shown_on_a_terminal(folder):
    screen, terminal = os.openpty()
    checked_alone(flipkit.export(flipkit.load("lights-out"), 1, to="proof").encode(), stderr=terminal)
    assert b"searching: 0.0%" in os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)


def test_it_stays_short():
    assert Path(checker.__file__).read_bytes().count(b"\n") <= 200


@pytest.mark.parametrize("name", ["lock-proof.json", "uniform-proof.json"])
def test_stored_proofs_still_hold(name):
    proof = json.loads((STORED / name).read_text("utf-8"))
    assert verdict(proof) == PROVED


def test_the_command_writes_a_proof_of_either_verdict(run, folder):
    for board, key in ("1", "cost"), ("10000/00000/00000/00000/00000", "certificate"):
        assert run("export", "lights-out", "--board", board, "--to", "proof", "-o", "proof.json").exit_code == 0
        assert key in json.loads((folder / "proof.json").read_text())


def test_nothing_is_written_unless_it_is_proved(run, folder):
    (board,) = flipkit.generate(flipkit.load("pilots", size=49), seed=1)
    flags = "--size=49", f"--board={board}", "--to=proof", "--time-limit=0.5", "--output=proof.json"
    done = run("export", "pilots", *flags)
    assert done.exit_code == 4 and "no proof" in done.stderr and not list(folder.iterdir())


@pytest.mark.parametrize(
    ("changes", "options", "cause"),
    [
        ({"closest": True}, {}, "no written proof"),
        ({"lit_only": True}, {}, "no written proof"),
        ({"require": ["'1,1' == 0"]}, {}, "no written proof"),
        ({"states": 257}, {}, "256"),
        ({"size": 51}, {}, "at most 2,500"),
        ({}, {"max_cost": 3}, "is for cnf"),
        ({}, {"time_limit": 0}, "above 0"),
        ({}, {"to": "cnf", "time_limit": 1}, "is for proof"),
    ],
)
def test_refusals(changes, options, cause):
    with pytest.raises(PuzzleError, match=cause):
        flipkit.export(flipkit.load("lights-out", **changes), 1, **{"to": "proof"} | options)
