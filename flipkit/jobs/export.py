"""A puzzle for other tools: DIMACS CNF and WCNF for SAT and MaxSAT solvers, and GraphML."""

from flipkit.backends.sat.cnf import Cnf, require_encodable
from flipkit.backends.system import Reduction
from flipkit.backends.watch import Watch
from flipkit.jobs.solve import as_array, board_of, require_puzzle
from flipkit.model.board import Board, BoardLike
from flipkit.model.errors import printable
from flipkit.model.puzzle import Puzzle
from flipkit.model.values import one_of

FORMATS = "cnf", "wcnf", "graphml"


def export(puzzle: Puzzle, board: BoardLike | None = None, *, to: str) -> str:
    """The text of the file. The models of the CNF are the board's solutions; the WCNF adds their cost."""
    kind = one_of(to, "format", FORMATS)
    if kind != "graphml":
        return _dimacs(puzzle, board_of(puzzle, board), weighted=kind == "wcnf")
    from flipkit.formats import graphml

    return graphml.write(require_puzzle(puzzle) if board is None else puzzle.replace(start=board_of(puzzle, board)))


def _dimacs(puzzle: Puzzle, board: Board, weighted: bool) -> str:
    reduction = Reduction(puzzle)
    require_encodable(reduction.system)
    hard: list[str] = []
    cnf = Cnf(reduction.system, lambda clause: hard.append(" ".join(map(str, clause))), Watch())
    hard += map(str, cnf.literals(reduction.targets(as_array([board]))[0]))
    lines = ["c Each switch's press count is a binary number. Its variables are listed lowest bit first."]
    for switch, bits in zip(reduction.switches, cnf.bits, strict=True):
        lines.append(f"c switch {printable(puzzle._layout.switch_names[switch])} = {' '.join(map(str, bits))}")
    if weighted:
        top = sum(cnf.weights) + 1
        lines.append(f"p wcnf {cnf.variables} {len(hard) + len(cnf.weights)} {top}")
        lines += (f"{top} {clause} 0" for clause in hard)
        lines += (f"{weight} {-bit} 0" for bit, weight in enumerate(cnf.weights, 1))
    else:
        lines.append(f"p cnf {cnf.variables} {len(hard)}")
        lines += (f"{clause} 0" for clause in hard)
    return "\n".join(lines) + "\n"
