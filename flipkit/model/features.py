"""What a Problem has beyond the plainest puzzle, so that nothing can pass over a rule.

Whatever works on a Problem, be it a method, a table or a sampler, lists the features that it handles. It is given no
Problem with any other. So a new feature is refused everywhere until each of them has been taught it.
"""

from enum import Enum

from flipkit.model.errors import PuzzleError


class Feature(Enum):
    """Each value completes a refusal's message. If several features are not handled, the first is named."""

    ORDER = "the order of presses matters"
    CONDITIONS = "some presses can be made only on some boards"
    AVOIDED = "some boards must never come up"
    BOARD_FUNCTIONS = "a function judges its boards"
    QUOTAS = "it has quotas"
    COUNT_FUNCTIONS = "one of its requirements is a function"
    REQUIREMENTS = "it has requirements"
    STOPS = "its lights stop at their ends"
    CLOSEST = "with 'closest', any presses are a solution"
    UNIFORM_GOAL = "its goal is any uniform board"
    BACKWARD = "some switches can be pressed backward"
    LOCKS = "some switches are locked"


Features = frozenset[Feature]

# With no more than these, every press can always be made, and a board is a sum of presses mod the states.
LINEAR: Features = frozenset({Feature.CLOSEST, Feature.UNIFORM_GOAL, Feature.BACKWARD, Feature.LOCKS})
# These are Python code, which no file can hold.
FUNCTIONS: Features = frozenset({Feature.BOARD_FUNCTIONS, Feature.COUNT_FUNCTIONS})
# These only rule out some vectors of counts.
ON_COUNTS: Features = frozenset({Feature.QUOTAS, Feature.REQUIREMENTS, Feature.COUNT_FUNCTIONS})
# With no more than these, each switch's count says all that matters about a solution.
UNORDERED: Features = LINEAR | ON_COUNTS | {Feature.STOPS}
# With no more than these, the board and the quotas' tallies say which moves can be made, and whether the game is won.
MOVE_BY_MOVE: Features = LINEAR | {
    Feature.STOPS,
    Feature.QUOTAS,
    Feature.ORDER,
    Feature.CONDITIONS,
    Feature.AVOIDED,
    Feature.BOARD_FUNCTIONS,
}
# With no more than these, the moves can be played one by one, and their counts judged at the end.
PLAYABLE: Features = UNORDERED | MOVE_BY_MOVE


def unhandled(features: Features, handled: Features) -> str:
    """The reason to refuse a puzzle with these features; empty if all of them are handled."""
    return next((feature.value for feature in Feature if feature in features - handled), "")


def require_handled(features: Features, handled: Features, job: str) -> None:
    """Raises PuzzleError unless every feature is handled. `job` completes "flipkit cannot ..."."""
    if reason := unhandled(features, handled):
        raise PuzzleError(f"flipkit cannot {job}: {reason}")
