"""The working as JSON, for programs."""

from flipkit.formats.answers import Answers, heading, json_line, json_members
from flipkit.model.layout import Array
from flipkit.model.result import Evidence
from flipkit.model.working import Working

MOST_KEYS = 12  # of a chase table that is written in full


def as_json(working: Working, number: int) -> str:
    """One line, with the keys of `solve` and those of the working's parts that apply."""
    result = working.result
    parts: dict[str, object] = {}
    if working.cheapest is not None:
        names, costs = result.puzzle.moves.names, result.puzzle.problem.cost_of(working.cheapest).tolist()
        solutions = zip(working.cheapest, costs, strict=True)
        parts["solutions"] = [{"presses": _presses(counts, names), "cost": cost} for counts, cost in solutions]
    if table := working.chase:
        bottoms, tops = table.in_full() if len(table.keys) <= MOST_KEYS else (table.bottoms, table.tops)
        entries = zip(bottoms, tops, strict=True)
        parts["chase"] = [{"bottom": _digits(bottom), "top": _digits(top)} for bottom, top in entries]
    if result.backend == "sat":
        parts["rounds"] = [{"at_most": each.at_most, "cost": each.found} for each in result.trail.cost_rounds]
    fields = [heading(number, result.board.title), Answers(result.puzzle).fields(result)]
    return json_line(*fields, json_members(parts)) if parts else json_line(*fields)


def _presses(counts: Array, names: list[str]) -> list[str]:
    return [names[move] for move, times in Evidence(tuple(counts.tolist())).runs() for _ in range(times)]


def _digits(row: Array) -> str:
    return "".join(map(str, row.tolist()))
