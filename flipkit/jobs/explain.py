"""A result in words: one sentence, or the whole working."""

from flipkit.model.result import Result, require_result
from flipkit.views.words import sentence


def explain(result: Result, *, working: bool = False) -> str:
    """Say in words what was found, or why the board is impossible.

    Args:
        result: A `Result` from `solve`, `solve_many` or `solve_all`.
        working: Whether to show how the answer follows from the puzzle, step by step. For a result of `sat` or
            `enumerate`, that is what the back end did.

    Returns:
        A sentence or two. With `working`, the text that `flipkit explain` shows, which includes them.

    Raises:
        PuzzleError: If `result` is not a `Result`.

    Example:
        >>> result = flipkit.solve(flipkit.Puzzle.from_grid("1x2"), "11")
        >>> flipkit.explain(result)
        'Solvable in 1 press, proved cheapest.'
        >>> "An equation for each light" in flipkit.explain(result, working=True)
        True
    """
    result = require_result(result)
    if not working:
        return sentence(result)
    from flipkit.jobs.working_facts import working_of
    from flipkit.views.working import text_of

    return text_of(working_of(result))
