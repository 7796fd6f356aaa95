"""CP-SAT, within the limits. Importing this takes over half a second, so only a search that needs it does.

CP-SAT reasons in 64-bit integers, so what it proves is exact. It also reports an objective and a bound as floats, and
can stop when those are close. Neither is used: values are read from the variables, the bound is its integer one, and
the gap at which it may stop is 0.
"""

from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

from ortools.sat.python import cp_model

from flipkit.backends.limits import POLL_SECONDS, GaveUp, Limits
from flipkit.backends.progress import Stats

Values = list[int]  # for each variable of a model, by its index
Terms = dict[int, int]  # a sum: the coefficient of each variable, by its index


def value_of(terms: Terms, values: Values) -> int:
    return sum(values[index] * coefficient for index, coefficient in terms.items())


def expression(model: cp_model.CpModel, terms: Terms) -> cp_model.LinearExpr:
    variables = list(map(model.get_int_var_from_proto_index, terms))
    return cp_model.LinearExpr.weighted_sum(variables, list(terms.values()))


def minimise(
    model: cp_model.CpModel,
    objective: Terms,
    limits: Limits,
    stats: Stats,
    start: Values | None = None,
    found: Callable[[Values], None] = lambda _: None,
    proved: Callable[[int], None] = lambda _: None,
) -> Values | None:
    """Values of least objective, or None if the model has none at all. However it ends, CP-SAT has stopped by then.

    `start` is values that the model is known to allow. On the way, `found` is given better and better values, and
    `proved` lower bounds on the objective.
    """
    limits.check()
    model.minimize(expression(model, objective))
    model.proto.clear_solution_hint()
    if start is not None:
        model.proto.solution_hint.vars.extend(range(len(start)))
        model.proto.solution_hint.values.extend(start)
    solver, newest = _solver_for(model), _NewestSolution()

    def report(response: Any) -> None:
        if response.status in (cp_model.FEASIBLE, cp_model.OPTIMAL):
            found(list(response.solution))
            proved(response.inner_objective_lower_bound)

    # It runs on a thread of its own, so that this one can heed the limits and Ctrl-C.
    with ThreadPoolExecutor(1) as thread:
        solving = thread.submit(solver.solve, model, newest)
        try:
            while not wait([solving], POLL_SECONDS).done:
                if newest.responses:
                    report(newest.responses.pop())
                limits.check()
        finally:
            while not solving.done():  # a request to stop is lost if it comes before the search has begun
                solver.stop_search()
                wait([solving], POLL_SECONDS)
            status = solving.result()
            stats.count(solver.num_branches)
            report(solver.response_proto)
    if status == cp_model.OPTIMAL:
        return list(solver.response_proto.solution)
    if status == cp_model.INFEASIBLE and start is None:
        return None
    raise GaveUp(f"CP-SAT stopped with the status {solver.status_name(status)}")


def _solver_for(model: cp_model.CpModel) -> cp_model.CpSolver:
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1  # on two cores, one worker is faster than several
    solver.parameters.absolute_gap_limit = 0
    solver.parameters.catch_sigint_signal = False
    # Presolve would substitute away the variables that a model asks to have decided first.
    solver.parameters.cp_model_presolve = not len(model.proto.search_strategy)
    return solver


class _NewestSolution(cp_model.CpSolverSolutionCallback):
    """Hands solutions from CP-SAT's thread to the caller's."""

    def __init__(self) -> None:
        super().__init__()
        self.responses = deque[Any](maxlen=1)

    def on_solution_callback(self) -> None:
        self.responses.append(self.response_proto)
