"""Integer programs on CP-SAT, within the limits.

CP-SAT reasons in 64-bit integers, so what it proves is exact. It also reports an objective and a bound as floats, and
can stop when those are close. Neither is used: values are read from the variables, the bound is its integer one, and
the gap at which it may stop is 0.

Models are written straight into CP-SAT's protocol buffer. Its usual Python front end, `cp_model`, imports pandas, which
takes longer than most of these solves.
"""

from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

from ortools.sat.python import cp_model_helper as native

from flipkit.backends.shared.limits import POLL_SECONDS, GaveUp, Limits
from flipkit.backends.shared.progress import Stats
from flipkit.model.check import WrongAnswer

Values = list[int]  # for each variable of a model, by its index
Terms = dict[int, int]  # a sum: the coefficient of each variable, by its index
Literal = int  # a variable that is 0 or 1 stands for "it is 1", and ~variable for "it is 0"

UNBOUNDED = 2**62


def value_of(terms: Terms, values: Values) -> int:
    return sum(values[variable] * coefficient for variable, coefficient in terms.items())


class Model:
    """Integer variables, each known by its index, and linear constraints on them."""

    def __init__(self) -> None:
        self.proto: Any = native.CpModelProto()
        self.presolves = True  # whether CP-SAT simplifies the model before each search

    def copy(self) -> "Model":
        copy = Model()
        copy.proto.copy_from(self.proto)
        copy.presolves = self.presolves
        return copy

    def variable(self, low: int, high: int) -> int:
        """Add a variable that ranges from `low` to `high` inclusive, and return its index."""
        self.proto.variables.add().domain.extend([low, high])
        return len(self.proto.variables) - 1

    def require(
        self, terms: Terms, low: int = -UNBOUNDED, high: int = UNBOUNDED, only_if: Iterable[Literal] = ()
    ) -> None:
        """The sum lies from `low` to `high`, whenever all the literals hold."""
        constraint = self.proto.constraints.add()
        constraint.enforcement_literal.extend(list(only_if))
        constraint.linear.vars.extend(list(terms))
        constraint.linear.coeffs.extend(list(terms.values()))
        constraint.linear.domain.extend([low, high])

    def require_any(self, literals: Iterable[Literal]) -> None:
        self.proto.constraints.add().bool_or.literals.extend(list(literals))

    def bisect_first(self, variables: list[int]) -> None:
        """Have the search halve the range of each of these variables in turn, before it decides any other."""
        self.presolves = False  # presolving would substitute these variables away
        strategy = self.proto.search_strategy.add()
        strategy.variables.extend(variables)
        strategy.domain_reduction_strategy = native.DecisionStrategyProto.SELECT_LOWER_HALF

    def minimise(
        self,
        objective: Terms,
        limits: Limits,
        stats: Stats,
        start: Values | None = None,
        found: Callable[[Values], None] = lambda _: None,
        proved: Callable[[int], None] = lambda _: None,
    ) -> Values | None:
        """Values of least objective, or None if the model allows none. However it ends, CP-SAT has stopped by then.

        `start` is values that the model is known to allow. On the way, `found` is given better and better values, and
        `proved` lower bounds on the objective.
        """

        def report(response: Any) -> None:
            if response.status in (native.FEASIBLE, native.OPTIMAL):
                found(list(response.solution))
                proved(response.inner_objective_lower_bound)

        limits.check()
        self._set_objective(objective, start)
        response = self._solve(limits, stats, report)
        if response.status == native.OPTIMAL:
            return list(response.solution)
        if response.status == native.INFEASIBLE:
            if start is not None:
                raise WrongAnswer("CP-SAT called a program infeasible, though a solution of it is known")
            return None
        limits.check()
        raise GaveUp(f"CP-SAT stopped with the status {response.status.name}")

    def _set_objective(self, objective: Terms, start: Values | None) -> None:
        self.proto.clear_objective()
        self.proto.objective.vars.extend(list(objective))
        self.proto.objective.coeffs.extend(list(objective.values()))
        self.proto.clear_solution_hint()
        if start is not None:
            self.proto.solution_hint.vars.extend(range(len(start)))
            self.proto.solution_hint.values.extend(start)

    def _solve(self, limits: Limits, stats: Stats, report: Callable[[Any], None]) -> Any:
        """CP-SAT runs on a thread of its own, so that this one can heed the limits and Ctrl-C."""
        solver = native.SolveWrapper()
        newest = _NewestSolution()
        solver.set_parameters(_parameters(self.presolves, limits))
        solver.add_solution_callback(newest)
        with ThreadPoolExecutor(1) as thread:
            solving = thread.submit(solver.solve, self.proto)
            try:
                while not wait([solving], POLL_SECONDS).done:
                    if newest.responses:
                        report(newest.responses.pop())
                    limits.check()
            finally:
                while not solving.done():  # a request to stop is lost if it comes before the search has begun
                    solver.stop_search()
                    wait([solving], POLL_SECONDS)
                response = solving.result()
                stats.count(response.num_branches)
                report(response)
        return response


def _parameters(presolves: bool, limits: Limits) -> Any:
    parameters = native.SatParameters()
    parameters.num_workers = 1  # on two cores, one worker is faster than several
    parameters.absolute_gap_limit = 0
    parameters.catch_sigint_signal = False
    parameters.cp_model_presolve = presolves
    # This step of the presolve adds coefficients in 32 bits, and can then call a feasible model infeasible:
    # https://github.com/google/or-tools/issues/5293
    parameters.presolve_inclusion_work_limit = 0
    # On a large model CP-SAT heeds a request to stop seconds late, but keeps to a limit of its own. That comes just
    # after flipkit's, so that the stop is reported as time running out.
    parameters.max_time_in_seconds = max(0, limits.deadline - limits.clock()) + 2 * POLL_SECONDS
    return parameters


class _NewestSolution(native.SolutionCallback):
    """Hands solutions from CP-SAT's thread to the caller's."""

    def __init__(self) -> None:
        super().__init__()
        self.responses = deque[Any](maxlen=1)

    def OnSolutionCallback(self) -> None:
        self.responses.append(self.Response())  # type: ignore[no-untyped-call]
