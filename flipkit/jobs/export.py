"""Writes a puzzle for other tools: clauses for SAT solvers, GraphML, a puzzle file, a game's tables, or a proof."""

from flipkit.backends.sat.encoding import Encoding, size_refusal
from flipkit.backends.shared.limits import Limits
from flipkit.jobs.solve import board_of
from flipkit.model.board import Board, BoardLike, as_array
from flipkit.model.errors import PuzzleError, printable
from flipkit.model.features import FUNCTIONS, UNORDERED, Feature, unhandled
from flipkit.model.puzzle import Puzzle, require_puzzle
from flipkit.model.values import one_of, whole_number

FORMATS = "cnf", "wcnf", "graphml", "yaml", "json", "proof"
TAKES_NO_BOARD = "the json tables serve every board, and hold none; remove the board"
FEATURES_IN_CLAUSES = UNORDERED - {Feature.CLOSEST}


def export(
    puzzle: Puzzle,
    board: BoardLike | None = None,
    *,
    to: str,
    max_cost: int | None = None,
    time_limit: float | None = None,
) -> str:
    """Write a puzzle, or a board of it, in a format that other tools read.

    Args:
        puzzle: The puzzle to write.
        board: A board in any form that `solve` takes. By default, the puzzle's `start`. Clauses and a proof need one,
            GraphML and YAML keep it as the start, and the tables take none.
        to: `"cnf"` for DIMACS clauses whose models are the board's solutions, `"wcnf"` for those with the cost as soft
            clauses, `"graphml"` for the graph, `"yaml"` for a puzzle file, `"json"` for tables with which a game can
            solve any board itself, or `"proof"` for a proof of the board's least cost, or that it has no solution.
        max_cost: With `"cnf"`, admit only the solutions that cost at most this.
        time_limit: With `"proof"`, the seconds allowed. By default there is no limit.

    Returns:
        The text of the file.

    Raises:
        PuzzleError: If an argument is invalid, or the format cannot hold this puzzle.
        TimeoutError: If the time ran out before the proof was made.

    Example:
        >>> text = flipkit.export(flipkit.Puzzle.from_grid("1x2"), "11", to="cnf")
        >>> any(line.startswith("p cnf") for line in text.splitlines())
        True
    """
    puzzle = require_puzzle(puzzle)
    kind = one_of(to, "format", FORMATS)
    if puzzle.problem.features & FUNCTIONS:
        raise PuzzleError("this puzzle has a Python function in its rules, which no file can hold; write it as a rule")
    refuse_options_of_other_formats(kind, max_cost, time_limit)
    if max_cost is not None:
        max_cost = whole_number(max_cost, "the greatest cost", 0, 10**18)
    if kind == "proof":
        from flipkit.jobs.proof import proof, solver_for_proof

        return proof(solver_for_proof(puzzle, time_limit), board_of(puzzle, board))
    if kind in ("cnf", "wcnf"):
        return _dimacs(puzzle, board_of(puzzle, board), kind == "wcnf", max_cost)
    if kind == "json":
        from flipkit.jobs.game_tables import tables

        if board is not None:
            raise PuzzleError(TAKES_NO_BOARD)
        return tables(puzzle)
    if kind == "yaml":
        from flipkit.formats.puzzle_yaml import write
    else:
        from flipkit.formats.graphml import write
    return write(puzzle if board is None else puzzle.replace(start=board_of(puzzle, board)))


def refuse_options_of_other_formats(kind: str, max_cost: int | None, time_limit: float | None) -> None:
    for value, option, its_kind in (max_cost, "a greatest cost", "cnf"), (time_limit, "a time limit", "proof"):
        if value is not None and kind != its_kind:
            raise PuzzleError(f"{option} is for {its_kind}, not for {kind}; remove it, or export to {its_kind}")


def _dimacs(puzzle: Puzzle, board: Board, weighted: bool, max_cost: int | None) -> str:
    problem = puzzle.problem
    if reason := unhandled(problem.features, FEATURES_IN_CLAUSES) or size_refusal(problem):
        raise PuzzleError(f"this puzzle cannot be written as clauses: {reason}")
    hard: list[str] = []
    encoding = Encoding(problem, lambda clause: hard.append(" ".join(map(str, clause))))
    Limits().run(encoding.write(as_array([board])[0]))
    cnf = encoding.cnf
    if max_cost is not None:
        cnf.add([Limits().run(cnf.bound(encoding.cost))(max_cost)])
    lines = ["c Each switch's press count is a binary number. Its variables are listed lowest bit first."]
    for move, bits in zip(problem.moves, encoding.bits, strict=True):
        lines.append(f"c switch {printable(puzzle.moves.names[move])} = {' '.join(map(str, bits))}")
    if weighted:
        top = sum(amount for _, amount in encoding.cost) + 1  # the weight that marks a clause as hard
        lines.append(f"p wcnf {cnf.variables} {len(hard) + len(encoding.cost)} {top}")
        lines += (f"{top} {clause} 0" for clause in hard)
        lines += (f"{amount} {-bit} 0" for bit, amount in encoding.cost)
    else:
        lines.append(f"p cnf {cnf.variables} {len(hard)}")
        lines += (f"{clause} 0" for clause in hard)
    return "\n".join(lines) + "\n"
