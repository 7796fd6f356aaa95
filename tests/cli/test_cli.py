import json
import os
import signal
import subprocess
import sys

import pytest
from support.strategies import stop_once_found

import flipkit
from flipkit.backends.shared.limits import GaveUp

SAMPLE = "-+--\n----\n----\n-+--\n"
ANSWER = "6\n1 1\n1 3\n1 4\n4 1\n4 3\n4 4\n"
PACK = "Corner\n10000/00000/00000/00000/00000\n\nPlus\n00000/00100/01110/00100/00000\n"
HOPELESS = "lights-out", "--size", "79", "--board", "1"  # 2^64 solutions: no machine finishes first

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and a pseudo-terminal")


def objects(text):
    return [json.loads(line) for line in text.splitlines()]


def test_plain_from_standard_input(run):
    done = run("solve", "pilots", stdin=SAMPLE * 2)
    assert (done.exit_code, done.stdout, done.stderr) == (0, f"{ANSWER}\n{ANSWER}", "read 2 boards\n")


def test_a_pack_in_each_format_exits_with_its_highest_code(run):
    assert run("solve", "lights-out", stdin=PACK).stdout == "impossible\n\n1\n3 3\n"
    assert run("solve", "lights-out", "--format", "grid", stdin=PACK).stdout.split("\n")[4] == "0 0 1 0 0"
    done = run("solve", "lights-out", "--format", "json", stdin=PACK)
    corner, plus = objects(done.stdout)
    assert (done.exit_code, corner["title"], corner["presses"], corner["certificate"]["1,1"]) == (3, "Corner", None, 1)
    found = {"status": "optimal", "cost": 1, "bound": 1, "presses": ["3,3"], "backend": "algebra"}
    assert plus == {"board": 2, "title": "Plus", **found}


def test_pretty_marks_presses_and_certificates_and_sums_up(run):
    shown = run("solve", "lights-out", "--format", "pretty", stdin=PACK).stdout
    assert "[●]" in shown and "●*" in shown and "Impossible: every press changes an even number" in shown
    assert "2 boards: 1 solved, 1 unsolvable.\nUnsolvable: 1 (Corner)" in shown


def test_pretty_draws_holes_hexagons_and_the_net(run):
    def indents(*args):
        rows = run("solve", *args, "--board", "0", "--symbols", "ab", "--format", "pretty").stdout.split("\n")
        return [len(row) - len(row.lstrip()) for row in rows if set(row) == {" ", "a"}]

    assert indents("arrow-hex", "--size", "2", "--states", "2") == [5, 3, 5]
    assert indents("lights-out-cube", "--size", "1") == [8, 3, 8]
    assert run("solve", "s.yaml", files={"s.yaml": "shape: ..o/ooo\nstart: 0"}).exit_code == 0
    assert indents("s.yaml") == [9, 3]


def test_users_text_cannot_steer_the_terminal(run):
    files = {"p.yaml": 'name: "[red]\\e[2J"\nswitches: {"\\e]0;x\\a": ["[/b]"]}'}
    for format in "pretty", "plain", "json":
        shown = run("solve", "p.yaml", "--format", format, stdin="Title \x1b[31m\n1", files=files).stdout
        assert "]0;x" in shown and "\x1b" not in shown and "\a" not in shown


def test_explain_takes_a_pack_and_exits_as_solve_does(run):
    pack = "Left\n10\n\nBoth\n11\n"
    shown = run("explain", "lights-out", "--size", "1x2", stdin=pack)
    assert shown.exit_code == 3 and shown.stdout.startswith("Board 1 (Left)\n") and "\nBoard 2 (Both)\n" in shown.stdout
    solved, explained = (
        map(json.loads, run(command, "lights-out", "--size", "1x2", "--format", "json", stdin=pack).stdout.splitlines())
        for command in ("solve", "explain")
    )
    assert [answer.items() <= working.items() for answer, working in zip(solved, explained, strict=True)] == [True] * 2


def test_tables_take_no_board_but_allow_a_start(run):
    files = {"p.yaml": "grid: 2\nstart: 10/00\n"}
    assert json.loads(run("export", "p.yaml", "--to", "json", files=files).stdout)["modulus"] == 2
    assert run("export", "p.yaml", "--to", "json", "--board", "1").exit_code == 2


def test_all_and_limit(run):
    done = run("solve", "lights-out", "--board", "1", "--all", "--format", "json")
    assert [(answer["board"], answer["cost"]) for answer in objects(done.stdout)] == [(1, 15)] * 4
    done = run("solve", "lights-out", "--size", "40", "--toggles", "row", "--board", "1", "--all", "--limit", "3")
    assert [answer.split("\n")[40] for answer in done.stdout.split("\n\n")] == ["40 1", "40 2", "40 3"]


@pytest.mark.parametrize(
    ("text", "sizes"),
    [
        ("110\n100", [(2, 3)]),
        ("2 3\n110\n100", [(2, 3)]),
        ("2\n110\n100\n110\n100", [(2, 3)] * 2),
        ("First\n110\n100\n\n110\n100", [(2, 3)] * 2),
        ("110\n\n100\n\n000", [(3, 3)]),
        ("110/100\n110/100", [(2, 3)] * 2),
        ("1 1\n1", [(1, 1)]),
        ("[[1,1],[1,0],[0,0]]", [(3, 2)]),
        ("[[1. 1.]\n [1. 0.]]", [(2, 2)]),
        ("[[1. 1.]\n [1. 1.]]", [(2, 2)]),
        ("1.\n.1", [(2, 2)]),
        ("TRUE,TRUE\nTRUE,FALSE", [(2, 2)]),
        ('[{"start": "110/100"}, {"start": "000/000"}]', [(2, 3)] * 2),
    ],
)
def test_size_auto(run, text, sizes):
    grids = run("solve", "lights-out", "--size", "auto", "--format", "grid", stdin=text).stdout.split("\n\n")
    assert [(len(grid.splitlines()), len(grid.splitlines()[0].split())) for grid in grids] == sizes


@pytest.mark.parametrize("text", ["", "Title", "2", "2\n11\n11\n\n[11", "5\n" * 2000], ids=len)
def test_size_auto_refuses_what_has_no_size(run, text):
    assert run("solve", "lights-out", "--size", "auto", stdin=text).exit_code == 2


MIXED = "Small\n11\n10\n\n110\n100\n\n01\n11\n"


@pytest.mark.parametrize(
    ("text", "sizes"),
    [
        (MIXED, [(2, 2), (2, 3), (2, 2)]),
        ("2\n11\n10\n\n2 3\n110\n100\nend", [(2, 2), (2, 3)]),
        ("11/10\n110|100\n\n111", [(2, 2), (2, 3), (1, 3)]),
        ("One\n\n11\n\n10\n\nTwo\n\n111", [(2, 2), (1, 3)]),
        ("00\n00\n\n1. 1. 0.\n1. 0. 0.", [(2, 2), (2, 3)]),
        ("[[[1,1],[1,0]], [[1,1,1]]]", [(2, 2), (1, 3)]),
        ('{"start": "11/10"}\n{"cells": [[1, 1, 1]]}', [(2, 2), (1, 3)]),
    ],
)
def test_size_each(run, text, sizes):
    grids = run("solve", "lights-out", "--size", "each", "--format", "grid", stdin=text).stdout.split("\n\n")
    assert [(len(grid.splitlines()), len(grid.splitlines()[0].split())) for grid in grids] == sizes


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("11\n\n10", "line 3: every row stands alone"),
        ("11/10\n11", "line 1: '11/10' breaks into rows"),
        ("11\n10\n\n110\n10", "line 5: '10' has 2 cells"),
        ("11\n10\n\nNaN,1,0\n1,1,1", "line 4: 'NaN,1,0' looks like a row"),
        ("OO1\n011", "'O' is a letter"),
        ("3\n11\n10", "promises 3 boards"),
        ("11\n10\nNext", "no board follows"),
        ("", "no board"),
    ],
)
def test_size_each_refuses_doubt(run, text, cause):
    done = run("solve", "lights-out", "--size", "each", stdin=text)
    assert done.exit_code == 2 and cause in done.stderr


@pytest.mark.parametrize("format", ["plain", "grid", "json"])
def test_size_each_in_every_command(run, format):
    each = "lights-out", "b.txt", "--size", "each"
    answers = run("solve", *each, "--format", format, files={"b.txt": MIXED}).stdout
    assert run("verify", *each, "--presses", "-", stdin=answers).stdout.count(": cheapest") == 3
    assert run("crosscheck", *each).stdout.count(": agree") == 3
    assert run("solve", *each, "--all", "--limit", "1", "--format", format).stdout == answers
    assert run("draw", *each).stdout.count("proved cheapest.</text>") == 3


@pytest.mark.parametrize("command", [["analyze"], ["generate"], ["crosscheck", "--random", "1"]])
def test_size_each_needs_a_pack(run, command):
    done = run(*command, "lights-out", "--size", "each")
    assert done.exit_code == 2 and "pack of boards" in done.stderr


def test_overrides(run):
    assert run("solve", "lights-out-mini", "--graph", "cycle_graph:9", "--board", "1").stdout == "3\n0\n3\n6\n"
    assert run("solve", "orbix", "--graph", "gnp_random_graph:5,0.5,seed=1", "--board", "1").stdout == "0\n"
    assert (
        run("solve", "pilots", "--size", "1", "--states", "3", "--goal", "2", "--board", "0").stdout == "2\n1 1\n1 1\n"
    )
    assert run("solve", "pilots", "--size", "1x2", "--symbols", "no,yes", "--board", "yes yes").stdout == "1\n1 1\n"
    files = {"p.yaml": "grid: 1\nstart: 11/10"}
    assert run("solve", "p.yaml", "--size", "auto", files=files).stdout == "1\n1 1\n"
    assert run("solve", "p.yaml", "--size", "3", "--board", "0").stdout == "0\n"
    assert "lights: 9" in run("analyze", "p.yaml", "--size", "3").stdout
    assert "lights: 8" in run("analyze", "p.yaml", "--graph", "circulant_graph:8,[1,2]").stdout


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("solve pilot --board 1", "did you mean 'pilots'"),
        ("solve pilots nope.txt", "nope.txt: cannot read"),
        ("solve pilots 0000/0000/0000/0000", "give it with --board"),
        ("solve pilots .", "cannot read"),
        ("solve pilots", "standard input, line 1: there is no board"),
        ("solve pilots --board 1 --states 1", "--states: "),
        ("solve orbix --board 1 --size 3", "--size: "),
        ("solve pilots --board 1 --limit 2", "add --all"),
        ("solve pilots --board 1 --time-limit 0", "above 0"),
        ("solve pilots b.txt --board 1", "not both"),
        ("generate pilots --par 3-5", "--par: "),
        ("generate pilots --par 5..3", "par range"),
        ("draw pilots --board 1 -o missing/p.svg", "cannot write"),
        ("draw pilots --board 1 -o p.png", "name the file .svg"),
    ],
)
def test_bad_input_exits_2_with_its_cause(run, args, cause):
    done = run(*args.split())
    assert (done.exit_code, done.stdout) == (2, "")
    assert cause in done.stderr


def test_a_late_fault_in_a_pack_prints_no_answers(run):
    done = run("solve", "pilots", "b.txt", files={"b.txt": SAMPLE * 5000 + "-+-q\n"})
    assert (done.exit_code, done.stdout) == (2, "")
    assert "b.txt, line 20001: 'q'" in done.stderr


@pytest.mark.parametrize("name", flipkit.bundled())
def test_generate_feeds_solve_and_solve_feeds_verify(run, name):
    pack = run("generate", name, "--count", "3", "--seed", "1", *["--par", "4"] * (name == "lights-out-lit")).stdout
    for format in "plain", "grid", "json":
        solved = run("solve", name, "--format", format, stdin=pack)
        if format == "grid" and flipkit.load(name).ordered:
            assert (solved.exit_code, "order" in solved.stderr) == (2, True)
            continue
        done = run("verify", name, "--presses", "a.txt", "--exact", stdin=pack, files={"a.txt": solved.stdout})
        assert (done.exit_code, done.stdout.count("cheapest")) == (0, 3), format


def test_verify_exit_codes(run):
    def verify(answer):
        return run("verify", "pilots", "--presses", "a.txt", stdin=SAMPLE, files={"a.txt": answer})

    assert verify("1\n1 1\n").stdout.endswith("they leave\n+-++\n+---\n+---\n++--\n")
    assert "is for board '2'" in verify('{"board": 2, "presses": []}').stderr
    assert "wrong" in verify("0000\n" * 4).stdout
    assert "2 too much" in verify(ANSWER.replace("6", "8") + "2 2\n2 2\n").stdout
    assert [verify(answer).exit_code for answer in (ANSWER, "0", "impossible", "", "2\n1 1", "1\n9 9")] == [
        0,
        5,
        5,
        2,
        2,
        2,
    ]


def test_analyze_prints_integers_of_any_size(start):
    shown, _ = start("analyze", "lights-out", "--size", "45", "--states", "256", "--toggles", "row").communicate()
    assert len(shown.split("quiet: ")[1].split()[0]) > 4300


def test_a_failed_write_leaves_the_old_file(run, folder, monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left on device")

    (folder / "p.svg").write_text("old")
    monkeypatch.setattr(os, "replace", fail)
    assert run("draw", "pilots", "--board", "1", "-o", "p.svg").exit_code == 2
    assert [(path.name, path.read_text()) for path in folder.iterdir()] == [("p.svg", "old")]


def test_an_input_is_never_overwritten(run, folder):
    assert run("export", "pilots", "b", "--to", "cnf", "-o", "b", files={"b": SAMPLE}).exit_code == 2
    assert (folder / "b").read_text() == SAMPLE


@pytest.mark.parametrize(("backend", "size"), [("enumerate", 5), ("sat", 5), ("algebra", 19)])
@pytest.mark.parametrize(("stop", "code"), [(GaveUp, 4), (KeyboardInterrupt, 130)])
def test_a_stop_gives_the_best_so_far_and_a_true_bound(run, monkeypatch, backend, size, stop, code):
    stop_once_found(monkeypatch, stop)
    args = "solve", "lights-out", "--size", str(size), "--board", "1", "--backend", backend
    done = run(*args, "--format", "json")
    (answer,) = objects(done.stdout)
    assert (done.exit_code, answer["status"]) == (code, "feasible")
    assert 0 < answer["bound"] <= {5: 15, 19: 141}[size] <= answer["cost"] == len(answer["presses"])
    monkeypatch.undo()
    stop_once_found(monkeypatch, stop)
    assert run(*args).stdout.startswith("unproved\n")


@pytest.mark.parametrize("backend", ["sat", "auto"])
def test_a_time_limit_ends_a_hopeless_search(run, backend):
    done = run("solve", *HOPELESS, "--backend", backend, "--time-limit", "0.5")
    assert (done.exit_code, done.stdout.split()[0] in ("unknown", "unproved")) == (4, True)


@posix
@pytest.mark.parametrize("backend", ["sat", "auto"])
def test_ctrl_c_after_progress_on_a_terminal(start, backend):
    reader, terminal = os.openpty()
    process = start("solve", *HOPELESS, "--backend", backend, stderr=terminal)
    os.close(terminal)
    shown = b""
    while b" s: " not in shown:
        shown += os.read(reader, 1000)
    process.send_signal(signal.SIGINT)
    assert process.communicate()[0].split()[0] in ("unproved", "unknown")
    assert process.returncode == 130
    os.close(reader)


@posix
def test_a_closed_pipe_is_silent(start):
    process = start("solve", "lights-out", "--size", "20", "--toggles", "row", "--board", "1", "--all")
    assert process.stdout.readline() == "20\n"
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == ("", 141)


@posix
def test_the_start_wins_over_a_pipe_with_a_warning(start, folder):
    (folder / "p.yaml").write_text("grid: 1\nstart: 1")
    shown, warning = start("solve", "p.yaml", stdin=subprocess.PIPE).communicate("0\n")
    assert (shown, "warning" in warning) == ("1\n1 1\n", True)
    assert start("solve", "p.yaml").communicate() == ("1\n1 1\n", "")


@posix
def test_a_puzzle_may_come_from_a_pipe(start):
    assert start("solve", "/dev/stdin", stdin=subprocess.PIPE).communicate("grid: 1\nstart: 1") == ("1\n1 1\n", "")


def test_a_small_solve_imports_no_other_command_or_reader():
    command = [sys.executable, "-X", "importtime", "-m", "flipkit", "solve", "pilots", "--board", "1"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    others = "cli.judging", "cli.designing", "formats.levels", "formats.flip", "views", "pydantic"
    assert "flipkit.formats.pack" in imports and [name for name in others if name in imports] == []


def test_everyday_puzzles_need_no_heavy_import():
    script = """if True:
        import sys, time
        time.monotonic = lambda: 0.0  # on a busy machine, a turn could run out and a second method be loaded
        import flipkit
        flipkit.solve(flipkit.load("pilots"), 1)
        assert not {"networkx", "PIL", "pysat", "rich"} & set(sys.modules)
        for name in set(flipkit.bundled()) - {"lights-out-lit"}:
            puzzle = flipkit.load(name)
            list(flipkit.solve_many(puzzle, flipkit.generate(puzzle, 3, seed=0, par=(4, 6))))
        flipkit.analyze(flipkit.load("lights-out"), distances=True)
        assert "numba" not in sys.modules
    """
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_a_first_compile_says_so_and_needs_no_writable_cache(start):
    # With only this locator, and no folder named for it, Numba has nowhere to keep a cache.
    nowhere = os.environ | {"NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator", "NUMBA_CACHE_DIR": ""}
    shown, said = start("solve", "lights-out", "--size", "100", "--board", "1", env=nowhere).communicate()
    assert shown.split()[0].isdigit() and said.count("compiling") == 1


def test_version_list_and_help(run):
    assert run("--version").stdout == f"flipkit {flipkit.__version__}\n"
    assert [line.split()[0] for line in run("list").stdout.splitlines()] == list(flipkit.bundled())
    assert "flipkit solve pilots" in run("solve", "--help").stdout


def test_stats_name_the_methods_for_each_board(run):
    done = run("solve", "pilots", "--stats", "--format", "json", stdin=SAMPLE * 2)
    assert [list(answer["stats"]["methods"]) for answer in objects(done.stdout)] == [["elimination"]] * 2
    (answer,) = objects(run("solve", "lights-out", "--board", "1", "--stats", "--format", "json").stdout)
    assert (answer["stats"]["finished"], answer["stats"]["methods"]["listing"]["work"]) == ("listing", 4)
    done = run("solve", "pilots", "--stats", "--backend", "sat", stdin=SAMPLE)
    assert done.stdout == ANSWER and "finished by tightening" in done.stderr


def test_python_reads_the_analysis_of_a_large_puzzle(run):
    facts = json.loads(run("analyze", "lights-out", "--size", "123", "--format", "json").stdout)
    assert facts["solutions"] == 2**80 and facts["solvable"] is None  # OEIS A159257


def test_a_size_taken_from_the_start_keeps_that_start(run):
    done = run("export", "p.yaml", "--size", "auto", "--to", "yaml", files={"p.yaml": "grid: 5\nstart: 101/010\n"})
    assert "grid: 2x3" in done.stdout and "start:" in done.stdout


def test_each_board_flag_is_a_board(run):
    solve = "solve", "lights-out", "--format", "grid", "--board", "11/10", "--board"
    assert run(*solve, "0", "--size", "auto").stdout == "1 0\n0 0\n\n0 0\n0 0\n"
    assert "--board number 2: 'q'" in run(*solve, "11/1q", "--size", "2").stderr


@pytest.mark.parametrize(("par", "code"), [(1, 0), (None, 0), (9, 5)])
def test_verify_minds_a_stated_par(run, par, code):
    files = {"l.jsonl": json.dumps({"start": "11/10", "par": par, "cost": 1, "presses": ["1,1"]})}
    done = run("verify", "lights-out", "--size", "2", "l.jsonl", "--presses", "l.jsonl", files=files)
    assert (done.exit_code, "its par is '9'" in done.stdout) == (code, bool(code))


@pytest.mark.parametrize(
    ("size", "boards", "answers"),
    [("2", ["11/10"], "10\n00"), ("2x1", ["0"], "0\n0"), ("2x1", ["0", "0"], "0\n0"), ("2x1", ["1"], "1\n2 1")],
)
def test_counts_that_run_together_are_told_from_a_number_of_presses(run, size, boards, answers):
    flags = [f"--board={board}" for board in boards]
    assert run("verify", "lights-out", "--size", size, *flags, "--presses", "-", stdin=answers).exit_code == 0


def test_an_unsolvable_board_has_no_solutions_to_list(run):
    assert list(flipkit.solve_all(flipkit.Puzzle.from_grid("1x2"), "10")) == []
    assert run("solve", "lights-out", "--size", "1x2", "--board", "10", "--all").stdout == "impossible\n"


@pytest.mark.parametrize("output", ["net.csv", "./p.yaml", "link.svg", "b.txt"])
def test_no_file_that_is_read_is_written(start, folder, output):
    files = {"net.csv": "a,b\n", "p.yaml": "graph: {file: net.csv}", "b.txt": "1 1"}
    for name, text in files.items():
        (folder / name).write_text(text)
    (folder / "link.svg").hardlink_to("net.csv")
    for command in ("export", "--to", "yaml"), ("draw",):
        with (folder / "b.txt").open() as boards:
            process = start(*command, "p.yaml", "-", "-o", output, stdin=boards)
        assert "is an input too" in process.stderr.read() and process.wait() == 2
    assert {name: (folder / name).read_text() for name in files} == files
