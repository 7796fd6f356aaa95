"""The rule `quotas`. Each entry of its list is one quota, or with `each`, one for every group of that kind."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from flipkit.model.board import Notation
from flipkit.model.errors import PuzzleError, joined, plural, quote, suggest, written
from flipkit.model.layout import Array, Layout
from flipkit.model.play import Jam
from flipkit.model.problem import Problem
from flipkit.model.quota_table import NO_MOST, Quotas
from flipkit.model.rules import Lowered
from flipkit.model.values import items, one_of, whole_number

if TYPE_CHECKING:
    from flipkit.model.puzzle import Puzzle

MOST_PRESSES = 65_535  # that a quota may name
MOST_ENTRIES = 100_000
MOST_MEMBERS = 20_000_000  # switches in all the groups together
KEYS = "switches", "each", "at-least", "at-most", "exactly"
EACH = "switch", "row", "column", "piece"
EXAMPLE = "{each: row, at-most: 2}"

Entry = dict[str, Any]  # by the keys above


def quotas(problem: Problem, given: Any, notation: Notation) -> Lowered:
    """It must come after `locked` and `reversible`."""
    if isinstance(given, Mapping | str):
        raise PuzzleError(f"quotas must be a list, as in [{EXAMPLE}], not {quote(given)}", given)
    listed = items(given, "quotas")
    if len(listed) > MOST_ENTRIES:
        raise PuzzleError(f"there are too many quotas: the limit is {MOST_ENTRIES:,}", given)
    parts, entries = [problem.quotas], []
    members = 0
    for quota in listed:
        entry = _entry(quota, notation.layout)
        least, most = limits_of(entry)
        count, groups, switches = _groups(entry, problem, notation.layout, quota)
        members += len(switches)
        if members > MOST_MEMBERS:
            raise PuzzleError(f"the quotas count too many switches in all: the limit is {MOST_MEMBERS:,}", quota)
        if least:
            _refuse_reversible(switches, problem, notation.layout, quota)
        parts.append(Quotas(np.full(count, least), np.full(count, most), groups, switches))
        entries.append(entry)
    return Lowered(replace(problem, quotas=Quotas.joined(parts)), entries)


def _entry(given: object, layout: Layout) -> Entry:
    """One quota in its plainest form."""
    if not isinstance(given, Mapping):
        raise PuzzleError(f"a quota must be a mapping, as in {EXAMPLE}, not {quote(given)}", given)
    entry: Entry = {}
    for label, value in given.items():
        key = written(label).replace("_", "-")
        if key not in KEYS:
            raise PuzzleError(f"unknown key {quote(label)} in a quota; {suggest(key, KEYS)}", label)
        if key in entry:
            raise PuzzleError(f"a quota has {quote(key)} twice; keep one", label)
        if key == "each":
            entry[key] = one_of(value, "value for 'each'", EACH)
        elif key == "switches":
            entry[key] = list(layout.named(items(value, "a quota's switches")))
        else:
            entry[key] = whole_number(value, key, 0, MOST_PRESSES)
    if "switches" in entry and "each" in entry:
        raise PuzzleError("a quota has both 'switches' and 'each'; keep one, or write two quotas", given)
    if entry.get("switches") == []:
        raise PuzzleError("a quota's 'switches' is empty; list some, or remove the key to count them all", given)
    _require_one_range(entry, given)
    return {key: entry[key] for key in KEYS if key in entry}


def _require_one_range(entry: Entry, given: object) -> None:
    has_bound = "at-least" in entry or "at-most" in entry
    if has_bound and "exactly" in entry:
        raise PuzzleError("a quota has 'exactly' beside 'at-least' or 'at-most'; keep one kind", given)
    if not has_bound and "exactly" not in entry:
        raise PuzzleError("a quota needs a number; add 'at-least', 'at-most' or 'exactly'", given)
    least, most = limits_of(entry)
    if least > most:
        raise PuzzleError(f"a quota's at-least, {least}, is above its at-most, {most}; swap them, or mend one", given)


def limits_of(entry: Mapping[str, Any]) -> tuple[int, int]:
    """The least and the most presses of a quota in its plainest form."""
    return entry.get("exactly", entry.get("at-least", 0)), entry.get("exactly", entry.get("at-most", NO_MOST))


def _groups(entry: Entry, problem: Problem, layout: Layout, given: object) -> tuple[int, Array, Array]:
    """How many groups the entry counts apart; and for each of their members, its group and its switch."""
    if "each" in entry:
        switches = np.flatnonzero(~problem.locked) if entry["each"] == "switch" else np.arange(problem.switches)
        distinct, groups = np.unique(_keys(entry["each"], layout, given)[switches], return_inverse=True)
        order = np.argsort(groups, kind="stable")
        return len(distinct), groups[order], switches[order]
    if "switches" in entry:
        switches = np.array(sorted(set().union(*layout.named(entry["switches"]).values())))
    else:
        switches = np.arange(problem.switches)
    return 1, np.zeros_like(switches), switches


def _keys(each: str, layout: Layout, given: object) -> Array:
    """For each switch, a number that is the same for just the switches of one group."""
    if each == "switch":
        return np.arange(len(layout.switches))
    if each == "piece":
        if not layout.pieces:
            raise PuzzleError("'each: piece' needs 'pieces'; draw some, or write 'each: switch'", given)
        return np.repeat(np.arange(len(layout.pieces)), list(map(len, layout.pieces.values())))
    centres = layout.centres() if layout.kind in ("grid", "shape", "switches") else None
    if centres is None or not layout.cells_are_switches:
        cause = f"'each: {each}' is for a grid or shape whose cells are its switches"
        raise PuzzleError(f"{cause}; list each group under 'switches' instead", given)
    return centres[:, 1 if each == "row" else 0]


def _refuse_reversible(switches: Array, problem: Problem, layout: Layout, given: object) -> None:
    """A least could be met by pressing such a switch to and fro, which an answer's counts cannot show."""
    if len(both_ways := switches[problem.reversible[switches] & ~problem.locked[switches]]):
        name = quote(layout.switch_names[both_ways[0]])
        cause = f"a quota asks for at least some presses of {name}, which is reversible"
        raise PuzzleError(f"{cause}; give only 'at-most', or make its backward press a switch of its own", given)


def sentences(puzzle: "Puzzle", entries: list[Entry]) -> Iterator[str]:
    for entry in entries:
        if "each" in entry:
            group = f"{'of' if entry['each'] in ('switch', 'piece') else 'in'} each {entry['each']}"
        else:
            group = f"of {_together(entry['switches'])}" if "switches" in entry else "in all"
        yield f"Make {_presses(*limits_of(entry))} {group}."


def why_not(puzzle: "Puzzle", jam: Jam) -> str:
    return f"it would break the quota of {_in_words(puzzle, jam.culprit)}"


def unmet(puzzle: "Puzzle", runs: list[tuple[int, int]]) -> str:
    wanting = puzzle.problem.quotas.after(runs).least
    if not wanting.any():
        return ""
    quota = int(np.flatnonzero(wanting)[0])
    return f"the quota of {_in_words(puzzle, quota)} is {plural(int(wanting[quota]), 'press')} short"


def _in_words(puzzle: "Puzzle", quota: int) -> str:
    """One quota of the Problem, such as "at most 2 presses of a and b together"."""
    table, layout = puzzle.problem.quotas, puzzle.layout
    group = table.group(quota).tolist()
    presses = _presses(int(table.least[quota]), int(table.most[quota]))
    if len(group) == len(layout.switches) != 1:
        return f"{presses} in all"
    whole_piece = [name for name, places in layout.pieces.items() if len(places) == len(group) and [*places] == group]
    return f"{presses} of {_together(whole_piece or [layout.switch_names[switch] for switch in group])}"


def _presses(least: int, most: int) -> str:
    if least == most:
        return f"exactly {plural(most, 'press')}"
    if most == NO_MOST:
        return f"at least {plural(least, 'press')}"
    return f"from {least:,} to {plural(most, 'press')}" if least else f"at most {plural(most, 'press')}"


def _together(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"{joined(names, ' and ')} together"
