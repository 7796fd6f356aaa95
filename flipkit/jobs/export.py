"""A puzzle for other tools: DIMACS CNF and WCNF for SAT and MaxSAT solvers, GraphML, and a puzzle file."""

from flipkit.backends.catalogue import TIGHTENING
from flipkit.backends.sat.cost_bound import cost_bound
from flipkit.backends.sat.encoding import Encoding, size_refusal
from flipkit.backends.shared.limits import Limits
from flipkit.jobs.solve import board_of
from flipkit.model.board import Board, BoardLike, as_array
from flipkit.model.errors import PuzzleError, printable
from flipkit.model.features import Feature, unhandled
from flipkit.model.puzzle import Puzzle, moves_of, problem_of, require_puzzle
from flipkit.model.values import one_of, whole_number

FORMATS = "cnf", "wcnf", "graphml", "yaml"
IN_CLAUSES = TIGHTENING.handles - {Feature.CLOSEST}


def export(puzzle: Puzzle, board: BoardLike | None = None, *, to: str, max_cost: int | None = None) -> str:
    """The text of the file. The CNF holds for the board's solutions, up to `max_cost`; the WCNF adds their cost."""
    puzzle, kind = require_puzzle(puzzle), one_of(to, "format", FORMATS)
    if max_cost is not None:
        if kind != "cnf":
            raise PuzzleError(f"a greatest cost is for cnf, not for {kind}; remove it, or export to cnf")
        max_cost = whole_number(max_cost, "the greatest cost", 0, 10**18)
    if kind in ("cnf", "wcnf"):
        return _dimacs(puzzle, board_of(puzzle, board), kind == "wcnf", max_cost)
    if kind == "yaml":
        from flipkit.formats.puzzle_yaml import write
    else:
        from flipkit.formats.graphml import write
    return write(puzzle if board is None else puzzle.replace(start=board_of(puzzle, board)))


def _dimacs(puzzle: Puzzle, board: Board, weighted: bool, max_cost: int | None) -> str:
    problem = problem_of(puzzle)
    if reason := unhandled(problem.features, IN_CLAUSES) or size_refusal(problem):
        raise PuzzleError(f"this puzzle cannot be written as clauses: {reason}")
    hard: list[str] = []
    encoding = Encoding(problem, as_array([board])[0], lambda clause: hard.append(" ".join(map(str, clause))), Limits())
    cnf = encoding.cnf
    if max_cost is not None:
        cnf.add([cost_bound(cnf, encoding.cost)(max_cost)])
    lines = ["c Each switch's press count is a binary number. Its variables are listed lowest bit first."]
    for move, bits in zip(problem.moves, encoding.bits, strict=True):
        lines.append(f"c switch {printable(moves_of(puzzle).names[move])} = {' '.join(map(str, bits))}")
    if weighted:
        top = sum(amount for _, amount in encoding.cost) + 1
        lines.append(f"p wcnf {cnf.variables} {len(hard) + len(encoding.cost)} {top}")
        lines += (f"{top} {clause} 0" for clause in hard)
        lines += (f"{amount} {-bit} 0" for bit, amount in encoding.cost)
    else:
        lines.append(f"p cnf {cnf.variables} {len(hard)}")
        lines += (f"{clause} 0" for clause in hard)
    return "\n".join(lines) + "\n"
