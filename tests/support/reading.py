"""Boards as the commands read them."""

import json

from flipkit.cli.board_arguments import BoardArguments
from flipkit.cli.puzzle_arguments import PuzzleArguments


def pack_of(given, size="each", states=None, graph=None, **options):
    """The pack in a text, or in JSON values, for Lights Out under these flags."""
    boards = BoardArguments(board=[given if isinstance(given, str) else json.dumps(given)], **options)
    return boards.load(PuzzleArguments("lights-out", size, graph, states=states))


def read(*arguments, **options):
    return [str(board).replace("\n", "/") for board in pack_of(*arguments, **options)]
