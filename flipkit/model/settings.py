"""The keys of a puzzle other than its layout: one table for YAML, flags, Python, exports and the page."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict

import numpy as np

from flipkit.model.avoided import Avoided
from flipkit.model.board import BoardLike, Notation
from flipkit.model.conditions import Conditions
from flipkit.model.errors import PuzzleError, plural, quote
from flipkit.model.functions import UserFunction
from flipkit.model.labels import Label
from flipkit.model.layout import Array, Layout, PressRule
from flipkit.model.network import Listed
from flipkit.model.play import Jam
from flipkit.model.problem import Problem
from flipkit.model.quota_table import Quotas
from flipkit.model.requirements.table import Requirements
from flipkit.model.rules import Lowered, avoid, quotas, require, simple, when
from flipkit.model.values import items, whole_number
from flipkit.model.wiring import Wiring

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from flipkit.model.puzzle import Puzzle

MOST_STATES = 2**16


class Setting(NamedTuple):
    """One key of a puzzle, and how the command line and the page offer it."""

    name: str  # as a keyword in Python
    lower: Callable[[Problem, Any, Notation], Lowered] | None = None  # for a rule of play
    flag: str = ""  # the help of its flag, if it has one
    metavar: str = ""  # for the flag's value. Without one, the flag takes none, and turns the rule on
    on_page: bool = False  # whether the page may change it
    one_item: str = ""  # the name of its flag, if that is given once for each item of a list
    as_text: Callable[[Any, Notation], Any] = lambda plain, _: plain  # from its plain value to what a file has
    constraint: str = ""  # for a rule that may be why a board is unsolvable: what to call it then
    # Its words: sentences for a player, from its plain value; a clause on a press that it forbids; and a clause on
    # presses after which a solution may not end.
    sentences: Callable[["Puzzle", Any], Iterable[str]] = lambda *_: ()
    why_not: Callable[["Puzzle", Jam], str] = lambda *_: ""
    unmet: Callable[["Puzzle", list[tuple[int, int]]], str] = lambda *_: ""

    @property
    def key(self) -> str:
        """As in a puzzle file and a flag."""
        return self.name.replace("_", "-")


# Rules of play are lowered in this order.
SETTINGS = (
    Setting("toggles", flag="What a press changes, such as row+column.", metavar="RULES", on_page=True),
    Setting("stencil"),
    Setting(
        "pieces",
        flag="A piece to put down, such as xx/x.; repeat for more.",
        metavar="PICTURE",
        on_page=True,
        one_item="piece",
    ),
    Setting("tiles"),
    Setting("wrap", on_page=True),
    Setting("states", flag="2 to 65,536 states: for all lights, or each.", metavar="K[,K...]", on_page=True),
    Setting("symbols", flag="A symbol for each state: -+ or off,on.", metavar="TEXT", on_page=True),
    Setting("zero_is_lit"),
    Setting("start"),
    Setting("goal", flag="A board, in which ? is any state; or uniform.", metavar="BOARD", on_page=True),
    Setting(
        "ends",
        simple.ends,
        flag="wrap; or stop, where lights jam at their ends.",
        metavar="RULE",
        sentences=lambda *_: ["Lights stop at their ends: a press that would take one further jams."],
        why_not=simple.why_past_the_end,
        on_page=True,
    ),
    Setting(
        "reversible",
        simple.reversible,
        flag="Switches can be pressed backward too.",
        on_page=True,
        sentences=simple.backward_sentences,
        why_not=lambda *_: "it cannot be pressed backward",
    ),
    Setting("locked", simple.locked, why_not=lambda *_: "it is locked"),
    Setting(
        "lit_only",
        simple.lit_only,
        flag="Only a switch whose own light is on can be pressed.",
        sentences=lambda *_: ["A switch works only while its own light is lit."],
        on_page=True,
    ),
    Setting(
        "when",
        when.when,
        as_text=when.as_text,
        constraint="the conditions",
        sentences=when.sentences,
        why_not=when.why_not,
    ),
    Setting(
        "avoid",
        avoid.avoid,
        flag="A board that must never come up; repeat for more.",
        metavar="BOARD",
        one_item="avoid",
        as_text=avoid.as_text,
        constraint="the avoided boards",
        sentences=avoid.sentences,
        why_not=avoid.why_not,
    ),
    Setting(
        "quotas",
        quotas.quotas,
        flag="Such as 'each: row, at-most: 2'; repeat for more.",
        metavar="QUOTA",
        on_page=True,
        one_item="quota",
        constraint="the quotas",
        sentences=quotas.sentences,
        why_not=quotas.why_not,
        unmet=quotas.unmet,
    ),
    Setting(
        "require",
        require.require,
        flag="Such as 'a + b <= 1', on the counts; repeat for more.",
        metavar="TEXT",
        one_item="require",
        constraint="the requirements",
        sentences=require.sentences,
        unmet=require.unmet,
    ),
    Setting(
        "closest",
        simple.closest,
        flag="Miss the fewest lights, if the goal is out of reach.",
        sentences=lambda *_: ["If the goal is out of reach, miss as few lights as you can."],
        on_page=True,
    ),
    Setting("costs", simple.costs),
    Setting(
        "tie_break", simple.tie_break, flag="presses, counts, or any for the first that is proved.", metavar="RULE"
    ),
    Setting("name", on_page=True),
    Setting("description"),
)
RULES_OF_PLAY = tuple(setting for setting in SETTINGS if setting.lower)


class Settings(TypedDict, total=False):
    """The same names with their types, for editors and type checkers. None stands for the default."""

    toggles: str | None
    stencil: str | Sequence[str] | None
    pieces: Mapping[Any, str] | Iterable[str] | None
    tiles: Mapping[Any, str | Mapping[str, Any]] | None
    wrap: bool | str | None
    states: int | Sequence[int] | Mapping[Any, int] | None
    symbols: Sequence[str] | None
    zero_is_lit: bool | None
    start: BoardLike | None
    goal: BoardLike | None
    costs: "Mapping[Any, int] | ArrayLike | None"
    locked: Iterable[Label] | None
    reversible: bool | Iterable[Label] | None
    ends: str | None
    lit_only: bool | None
    when: Mapping[Any, Mapping[Any, Any] | UserFunction | Sequence[Mapping[Any, Any] | UserFunction]] | None
    avoid: Iterable[BoardLike | UserFunction] | None
    quotas: Iterable[Mapping[str, Any]] | None
    require: Iterable[str | UserFunction] | None
    closest: bool | None
    tie_break: str | None
    name: str | None
    description: str | None


def rule_of(settings: Mapping[str, Any]) -> PressRule:
    return PressRule(*map(settings.get, PressRule._fields))


def toggles_of(settings: Mapping[str, Any]) -> str:
    """The named rule in its plainest spelling."""
    return "".join(str(settings.get("toggles", "self+adjacent")).lower().split())


def wrap_of(settings: Mapping[str, Any]) -> bool | str:
    """Which edges meet, in the plainest spelling: true, false, or the name of one axis."""
    wrap = str(settings.get("wrap", False)).strip().lower()
    return {"true": True, "false": False}.get(wrap, wrap)


def states_of(layout: Layout, given: Any) -> Array:
    """Each light's number of states, from one number, a list in light order, or a mapping."""
    names = layout.light_names
    if isinstance(given, Mapping):
        named = {names.find(light): states for light, states in given.items()}
        if len(named) < len(given):
            raise PuzzleError("'states' names a light twice; keep one", given)
        if missing := [name for position, name in enumerate(names) if position not in named]:
            raise PuzzleError(f"light {quote(missing[0])} has no number of states; give one for every light", given)
        listed = [named[position] for position in range(len(names))]
    elif isinstance(given, str) and "," in given:
        listed = given.strip("[] ").split(",")
    elif isinstance(given, str | set | frozenset) or not isinstance(given, Iterable):
        return np.full(len(names), whole_number(given, "states", 2, MOST_STATES), np.int64)
    else:
        listed = items(given, "states")
    if len(listed) != len(names):
        found = f"{plural(len(listed), 'number')} of states for {plural(len(names), 'light')}"
        raise PuzzleError(f"{found}; give one for each light, or one for all", given)
    try:
        return np.array([whole_number(states, "states", 2, MOST_STATES) for states in listed], np.int64)
    except PuzzleError as error:
        if error.source:
            raise
        raise PuzzleError(error.cause, given) from None


def problem_from(notation: Notation, settings: Mapping[str, Any]) -> tuple[Problem, dict[str, Any]]:
    """The Problem, and the plain value of each rule of play that is given."""
    problem = _without_rules(notation, settings)
    plain = {}
    if isinstance(notation.layout, Listed):
        problem = _with_node_costs(problem, notation, notation.layout.node_costs, settings.get("costs"))
    for setting in SETTINGS:
        if setting.lower and setting.name in settings:
            problem, plain[setting.name] = setting.lower(problem, settings[setting.name], notation)
    return problem, plain


def _without_rules(notation: Notation, settings: Mapping[str, Any]) -> Problem:
    """The Problem with its wiring and goal, and every rule of play at its default."""
    layout = notation.layout
    rule = rule_of(settings)
    goal = settings.get("goal", 0)
    uniform = _is_uniform(goal, notation.states)
    costs, locked, reversible = layout.switch_defaults()
    return Problem(
        states=notation.states,
        wiring=Wiring(layout.edges(rule), layout.lines(rule)),
        points=layout.points(),
        goal=np.array(notation.read(0 if uniform else goal, "goal", goal=True)[0], np.int32),
        uniform=uniform,
        costs=costs,
        locked=locked,
        reversible=reversible,
        stops=False,
        conditions=Conditions.none(int(notation.states.max())),
        avoided=Avoided.none(len(notation.states)),
        quotas=Quotas.none(),
        requirements=Requirements.none(),
        closest=False,
        tie_break="presses",
    )


def _with_node_costs(problem: Problem, notation: Notation, of_nodes: Mapping[Any, Any], given: object) -> Problem:
    """A graph's own costs. Those that the setting `costs` replaces are not even read."""
    if not of_nodes or not isinstance(given, Mapping | None):
        return problem
    find = notation.layout.switch_names.find
    replaced = set(map(find, given or ()))
    kept = {node: cost for node, cost in of_nodes.items() if find(node) not in replaced}
    return simple.costs(problem, kept, notation).problem


def _is_uniform(goal: object, states: Array) -> bool:
    """Whether the goal is the word `uniform`. A near miss is refused here, rather than read as a broken board."""
    if not isinstance(goal, str) or not get_close_matches(goal.strip()[:20].lower(), ["uniform"], cutoff=0.8):
        return False
    if goal.strip().lower() != "uniform":
        raise PuzzleError(f"unknown goal {quote(goal)}; did you mean 'uniform'?", goal)
    if states.min() < states.max():
        raise PuzzleError("a uniform goal needs every light to have the same states; give the goal as a board", goal)
    return True
