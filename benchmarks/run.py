"""Time flipkit beside other solvers, check that the costs agree, and rewrite the figures in docs/performance.md.

    pip install '.[bench]' && python benchmarks/run.py [TABLE...]

With no table named it makes them all, which takes over a quarter of an hour. It needs Linux for the memory figures,
and npm and Chromium for the site.
"""

import json
import math
import os
import platform
import re
import statistics
import subprocess
import sys
import time
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import pieces
import required
from hosted import site_table
from locks import LOCKS, Lock
from matplotlib.figure import Figure
from problems import FAMILIES, PROOFS, WORKLOADS, Problem

HERE = Path(__file__).resolve().parent
DOCS = HERE.parent / "docs"
TIMEOUT = 10
CHECK_TIMEOUT = 60
# Where a solver has more than one model, the faster counts.
PEERS = {
    "CP-SAT": ["cp-sat-xor", "cp-sat-linear", "cp-sat-alone"],
    "CryptoMiniSat": ["cryptominisat"],
    "HiGHS": ["highs"],
    "RC2": ["rc2"],
    "every subset": ["subsets"],
}
COUNT_PRESSES = {"cryptominisat", "subsets"}  # these models know no costs


class Run(NamedTuple):
    seconds: float
    megabytes: float
    costs: list[int]
    missed: list[int]


def run_once(command: list[str], folder: Path, timeout: float) -> Run | None:
    """None if the time ran out."""
    with (folder / "out").open("w+") as output:
        began, peak = time.perf_counter(), 0.0
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            if time.perf_counter() - began > timeout:
                process.kill()
                process.wait()
                return None
            with suppress(OSError, IndexError):
                peak = int(Path(f"/proc/{process.pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
            time.sleep(0.005)
        seconds = time.perf_counter() - began
        output.seek(0)
        answers = (line for line in output if line.startswith("{"))
        proved = [answer for answer in map(json.loads, answers) if answer["status"] == "optimal"]
    if process.returncode:
        sys.exit(f"{' '.join(command)} failed")
    return Run(seconds, peak, [each["cost"] for each in proved], [each.get("missed_bound", 0) for each in proved])


def best_of_three(command: list[str], folder: Path, timeout: float) -> Run | None:
    """A run that is too long to repeat counts as it is."""
    first = run_once(command, folder, timeout)
    if first is None or first.seconds > 3:
        return first
    return min(filter(None, [first, run_once(command, folder, timeout), run_once(command, folder, timeout)]))


def write_files(problem: Problem | Lock | required.Required, folder: Path) -> None:
    (folder / "puzzle.yaml").write_text(problem.declaration)
    rows = (board[at : at + problem.width] for board in problem.boards for at in range(0, len(board), problem.width))
    gap = " " if problem.states > 10 else ""
    (folder / "boards.txt").write_text("".join(gap.join(map(str, row)) + "\n" for row in rows))


def time_flipkit(problem: Problem | Lock | required.Required, folder: Path, timeout: float) -> Run | None:
    write_files(problem, folder)
    command = [sys.executable, "-m", "flipkit", "solve", "puzzle.yaml", "boards.txt", "--format", "json"]
    run = best_of_three(command, folder, timeout)
    if run and len(run.costs) != len(problem.boards):
        sys.exit("flipkit did not prove every board")
    return run


def compare(folder: Path) -> dict[str, dict[int, dict[str, Run | None]]]:
    """A model that runs out of time at one size is not tried at the larger ones."""
    table: dict[str, dict[int, dict[str, Run | None]]] = {}
    for family, (_, make, sizes) in FAMILIES.items():
        stalled: set[str] = set()
        for size in sizes:
            problem = make(size)
            (folder / "problem.json").write_text(json.dumps([problem.effects, problem.boards[0], problem.costs]))
            stalled |= COUNT_PRESSES if problem.costs else set()
            runs = {"flipkit": time_flipkit(problem, folder, TIMEOUT)}
            costs = {run.costs[0] for run in runs.values() if run}
            for peer, models in PEERS.items():
                commands = {m: [sys.executable, str(HERE / "peers.py"), m, "problem.json"] for m in models}
                tried = {m: best_of_three(commands[m], folder, TIMEOUT) for m in models if m not in stalled}
                stalled |= {model for model, run in tried.items() if run is None}
                costs |= {run.costs[0] for run in tried.values() if run}
                if tried:
                    runs[peer] = min(filter(None, tried.values()), default=None)
            if len(costs) > 1:
                sys.exit(f"the solvers disagree on {family}, {size}: {costs}")
            table.setdefault(family, {})[size] = runs
            print(family, size, {name: run and round(run.seconds, 2) for name, run in runs.items()}, flush=True)
    return table


def timings(runs: dict[str, Run | None]) -> dict[str, str]:
    """Each solver's cell, with the fastest in bold."""
    best = min(filter(None, runs.values()), default=None)
    cells = {name: f"> {TIMEOUT}" if run is None else f"{run.seconds:.2f}" for name, run in runs.items()}
    return cells | {name: f"**{cells[name]}**" for name, run in runs.items() if run and run is best}


def comparison_table(folder: Path) -> str:
    plot(table := compare(folder))
    names = ["flipkit", *PEERS]
    lines = [f"| problem | size | least cost | {' | '.join(names)} |", "|---" + "|--:" * (len(names) + 2) + "|"]
    for family, sizes in table.items():
        for size, runs in sizes.items():
            cells, cost = timings(runs), next((run.costs[0] for run in runs.values() if run), "")
            lines.append(f"| {family} | {size} | {cost} | {' | '.join(cells.get(name, '') for name in names)} |")
    return "\n".join(lines)


def plot(table: dict[str, dict[int, dict[str, Run | None]]]) -> None:
    figure = Figure(figsize=(9, 9), layout="constrained")
    for axes, (family, sizes) in zip(figure.subplots(3, 2, sharey=True).flat, table.items(), strict=True):
        for at, (name, marker) in enumerate(zip(["flipkit", *PEERS], "osDP^v", strict=True)):
            seconds = {
                size: run.seconds if (run := runs[name]) else TIMEOUT for size, runs in sizes.items() if name in runs
            }
            axes.plot(list(seconds), list(seconds.values()), marker=marker, label=name, linewidth=1 if at else 2.5)
        axes.axhline(TIMEOUT, color="grey", linestyle=":", label="time-out")
        axes.set(title=family, xlabel=FAMILIES[family][0], ylabel="seconds to a proof", yscale="log")
        axes.set_xticks(list(sizes))
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=7)
    figure.savefig(DOCS / "images" / "performance.png", dpi=100)


def time_lock_peer(model: str, lock: Lock, folder: Path) -> Run | None:
    facts = [lock.effects, lock.boards, lock.states, lock.goal, list(map(list, lock.pieces))]
    (folder / "lock.json").write_text(json.dumps(facts))
    return best_of_three([sys.executable, str(HERE / "lock_peers.py"), model, "lock.json"], folder, TIMEOUT)


def lock_table(folder: Path) -> str:
    lines = ["| lock | size | boards | presses in all | flipkit | peer | which peer |", "|---" + "|--:" * 5 + "|---|"]
    for name, kind in LOCKS.items():
        for size in kind.sizes:
            lock = kind.make(size)
            runs = {"flipkit": time_flipkit(lock, folder, TIMEOUT), "peer": time_lock_peer(kind.model, lock, folder)}
            answers = [(run.costs, run.missed) for run in runs.values() if run]
            if answers[:1] != answers[-1:]:
                sys.exit(f"the solvers disagree on {name}, {size}: {answers}")
            cells = name, size, len(lock.boards), sum(answers[0][0]) if answers else "", *timings(runs).values()
            lines.append(f"| {' | '.join(map(str, cells))} | {kind.peer} |")
            print(lines[-1], flush=True)
    return "\n".join(lines)


def piece_table(folder: Path) -> str:
    """Once CP-SAT has solved no level of a row, it is not tried with more pieces on that board."""
    sizes = [f"{side}x{side}, {states} states" for side, states in pieces.BOARDS]
    rows: dict[int, dict[str, list[str]]] = {}
    for size, ((side, states), counts) in zip(sizes, pieces.BOARDS.items(), strict=True):
        theirs: list[Run | None] | None = None
        for count in counts:
            levels = [pieces.level(side, states, count, seed) for seed in range(pieces.LEVELS)]
            ours = [time_flipkit(level, folder, TIMEOUT) for level in levels]
            theirs = [time_lock_peer("pieces", level, folder) for level in levels if theirs is None or any(theirs)]
            rows.setdefault(count, {})[size] = [median_of(ours), median_of(theirs)]
            print(size, count, rows[count][size], flush=True)
    lines = [
        f"| pieces | {' | '.join(f'{size}: flipkit | CP-SAT' for size in sizes)} |",
        "|--:" * (2 * len(sizes) + 1) + "|",
    ]
    for count, cells in sorted(rows.items()):
        lines.append(f"| {count} | {' | '.join(cell for size in sizes for cell in cells.get(size, ['', '']))} |")
    return "\n".join(lines)


def median_of(runs: list[Run | None]) -> str:
    """The median time, and how many runs finished unless all did."""
    if not runs:
        return ""
    seconds = statistics.median(run.seconds if run else math.inf for run in runs)
    finished = "" if all(runs) else f" ({sum(map(bool, runs))})"
    return (f"{seconds:.2f}" if seconds < math.inf else f"> {TIMEOUT}") + finished


def requirement_table(folder: Path) -> str:
    lines = ["| puzzle | size | requirements | least cost | flipkit | CP-SAT |", "|---" + "|--:" * 5 + "|"]
    for name, (make, sizes) in required.FAMILIES.items():
        for size in sizes:
            puzzle, by_hand = make(size), [sys.executable, str(HERE / "required.py"), name, str(size)]
            runs = {"flipkit": time_flipkit(puzzle, folder, TIMEOUT), "peer": best_of_three(by_hand, folder, TIMEOUT)}
            if len(costs := {run.costs[0] for run in runs.values() if run}) > 1:
                sys.exit(f"the solvers disagree on {name}, {size}: {costs}")
            cells = name, size, f"{len(puzzle.texts):,}", next(iter(costs), ""), *timings(runs).values()
            lines.append(f"| {' | '.join(map(str, cells))} |")
            print(lines[-1], flush=True)
    return "\n".join(lines)


def workload_table(folder: Path) -> str:
    lines = ["| workload | seconds | peak MB |", "|---|--:|--:|"]
    for name, make in WORKLOADS.items():
        run = time_flipkit(make(), folder, 900)
        lines.append(f"| {name} | {run.seconds:.2f} | {run.megabytes:.0f} |" if run else f"| {name} | > 900 | |")
        print(lines[-1], flush=True)
    return "\n".join(lines)


def proof_table(folder: Path) -> str:
    lines = [
        "| board | patterns | least cost | to write | to check | peak MB of the check |",
        "|---" + "|--:" * 5 + "|",
    ]
    export = [sys.executable, "-m", "flipkit", "export", "puzzle.yaml", "boards.txt", "--to=proof", "-oproof.json"]
    for name, make in PROOFS.items():
        write_files(make(), folder)
        if not (written := best_of_three(export, folder, 900)):
            sys.exit(f"flipkit wrote no proof for {name}")
        proof = json.loads((folder / "proof.json").read_text())
        checked = best_of_three([sys.executable, "-m", "flipkit.checker", "proof.json"], folder, CHECK_TIMEOUT)
        cells = f"{checked.seconds:.2f} | {checked.megabytes:.0f}" if checked else f"> {CHECK_TIMEOUT} |"
        lines.append(f"| {name} | {len(proof['quiet'])} | {proof['cost']} | {written.seconds:.2f} | {cells} |")
        print(lines[-1], flush=True)
    return "\n".join(lines)


def machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    packages = ", ".join(
        f"{name} {version(name)}" for name in ("numpy", "numba", "highspy", "ortools", "pycryptosat", "python-sat")
    )
    cores = f"{os.cpu_count()} cores of {model[1] if model else platform.machine()}"
    return f"Measured on {cores}, with Python {platform.python_version()}, {packages}."


TABLES = {
    "comparison": comparison_table,
    "locks": lock_table,
    "pieces": piece_table,
    "requirements": requirement_table,
    "workloads": workload_table,
    "proofs": proof_table,
    "site": site_table,
}


def rewrite(name: str, text: str) -> None:
    page = DOCS / "performance.md"
    before, _, after = re.split(f"<!-- /?{name} -->", page.read_text())
    page.write_text(f"{before}<!-- {name} -->\n{text}\n<!-- /{name} -->{after}")


def main(names: list[str]) -> None:
    """Each table names its own machine, since they may be made apart."""
    if not set(names) <= set(TABLES):
        sys.exit(f"name any of the tables {', '.join(TABLES)}, or none for all")
    measured = machine()
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        largest = [make(max(sizes)) for _, make, sizes in FAMILIES.values()]
        for problem in *largest, LOCKS["Lit-only Lights Out"].make(4):
            time_flipkit(problem, folder, 900)  # fills the compile cache
        for name in names or TABLES:
            rewrite(name, f"{TABLES[name](folder)}\n\n{measured}")


if __name__ == "__main__":
    main(sys.argv[1:])
