"""Provably cheapest solutions to Lights Out and every other toggle puzzle.

>>> import flipkit
>>> flipkit.solve(flipkit.load("pilots"), "-+--/----/----/-+--").cost
6

Only the names in `__all__` are public, and of their attributes only those without a leading underscore.
"""

from flipkit.formats.pack import parse_boards, read_boards
from flipkit.formats.puzzle_file import bundled, load
from flipkit.jobs.analyze import Analysis, analyze
from flipkit.jobs.crosscheck import Comparison, crosscheck, random_boards
from flipkit.jobs.export import export
from flipkit.jobs.generate import Unattainable, generate
from flipkit.jobs.solve import solve, solve_all, solve_many
from flipkit.jobs.verify import Verdict, verify
from flipkit.model.board import Board
from flipkit.model.errors import PuzzleError
from flipkit.model.puzzle import Puzzle
from flipkit.model.result import Result
from flipkit.views.svg import draw
from flipkit.views.words import explain

__version__ = "0.1.0"

__all__ = [
    "Analysis",
    "Board",
    "Comparison",
    "Puzzle",
    "PuzzleError",
    "Result",
    "Unattainable",
    "Verdict",
    "analyze",
    "bundled",
    "crosscheck",
    "draw",
    "explain",
    "export",
    "generate",
    "load",
    "parse_boards",
    "random_boards",
    "read_boards",
    "solve",
    "solve_all",
    "solve_many",
    "verify",
]
