"""Everything that an answer depends on, in a form that is equal for equal Problems.

Checkpoints and page addresses hold a digest of it, so the order and form of the fields named here must never change.
Any further field of the Problem follows those, unless it is empty.
"""

from dataclasses import fields, is_dataclass

import numpy as np

from flipkit.model.layout import Array
from flipkit.model.problem import Problem
from flipkit.model.requirements.formula import Formula


def identity(problem: Problem) -> list[object]:
    """Names, symbols and where the lights are drawn do not count."""
    rest = {field.name: getattr(problem, field.name) for field in fields(problem) if field.name != "points"}
    wiring, conditions, tie_break = rest.pop("wiring"), rest.pop("conditions"), rest.pop("tie_break")
    tie_flag = {"presses": True, "counts": False}.get(tie_break, tie_break)
    flags = [rest.pop("uniform"), rest.pop("stops"), not conditions, rest.pop("closest"), tie_flag]
    arrays = [rest.pop(name) for name in ("states", "goal", "costs", "locked", "reversible")]
    arrays += [*wiring.listed, *wiring.lines]
    if conditions:
        own_lights = _lights_that_must_be_lit(problem)
        arrays.append(conditions if own_lights is None else own_lights)
    further = [(name, value) for name, value in rest.items() if (value if is_dataclass(value) else np.any(value))]
    return _flattened([*flags, *arrays, *further])


def _lights_that_must_be_lit(problem: Problem) -> Array | None:
    """The fixed form of lit-only conditions: a light for each switch, or -1. None for any other conditions."""
    conditions = problem.conditions
    is_lit = np.arange(conditions.state_sets.shape[1]) > 0
    one_test_per_switch = np.diff(conditions.switch).all()
    if conditions.functions or not np.array_equal(conditions.state_sets, [is_lit]) or not one_test_per_switch:
        return None
    lights = np.full(problem.switches, -1)
    lights[conditions.switch] = conditions.light
    return lights


def _flattened(value: object) -> list[object]:
    """The plain values in a nest of them, with each array as bytes."""
    if isinstance(value, np.ndarray):
        return [value.astype("<i4").tobytes()]
    if isinstance(value, Formula):
        # Brackets show where it ends. Its numbers are in base 16, as Python will not write very long ones in base 10.
        parts = _flattened([getattr(value, field.name) for field in fields(value)])
        return ["(", *(hex(part) if isinstance(part, int) else part for part in parts), ")"]
    if isinstance(value, range):
        return ["switches", value.start, value.stop]
    if is_dataclass(value):
        value = [getattr(value, field.name) for field in fields(value)]
    if isinstance(value, list | tuple):
        return [plain for item in value for plain in _flattened(item)]
    return [value]
