"""The public surface. What is listed here keeps working in every later release."""

from flipkit.formats.pack import parse_boards, read_boards, read_levels
from flipkit.formats.puzzle_file import bundled, load
from flipkit.jobs.analyze import Analysis, analyze
from flipkit.jobs.crosscheck import Comparison, crosscheck, random_boards
from flipkit.jobs.explain import explain
from flipkit.jobs.export import export
from flipkit.jobs.generate import generate
from flipkit.jobs.levels.base import Unattainable
from flipkit.jobs.solve import solve, solve_all, solve_many
from flipkit.jobs.user_backend import Backend
from flipkit.jobs.verify import Verdict, verify
from flipkit.model.board import Board
from flipkit.model.errors import PuzzleError
from flipkit.model.moves import Backward
from flipkit.model.puzzle import Puzzle
from flipkit.model.result import Result
from flipkit.views.svg import draw

__all__ = [
    "Analysis",
    "Backend",
    "Backward",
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
    "read_levels",
    "solve",
    "solve_all",
    "solve_many",
    "verify",
]
