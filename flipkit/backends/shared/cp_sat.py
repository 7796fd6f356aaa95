"""Integer programs on CP-SAT, as work that can pause.

CP-SAT reasons in 64-bit integers, so what it proves is exact. It also reports an objective and a bound as floats, and
can stop when those are close. Neither is used: values are read from the variables, the bound is its integer one, and
the gap at which it may stop is 0.

It searches on a thread of its own, and cannot itself be paused. So it goes on while other methods have their turns, but
only for a while, and hardly at all if just one thread is allowed. Once it has been stopped, it begins again from its
best solution, and asks for a longer turn.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from threading import Event, Timer
from typing import Any

from ortools.sat.python import cp_model

from flipkit.backends.shared import tuning
from flipkit.backends.shared.limits import POLL_SECONDS, GaveUp, Limits
from flipkit.backends.shared.work import Forecast, Work, Worked
from flipkit.model.check import WrongAnswer

Values = list[int]  # for each variable of a model, by its index
Terms = dict[int, int]  # a sum: the coefficient of each variable, by its index
Literal = int  # a variable that is 0 or 1 stands for "it is 1", and ~variable for "it is 0"

UNBOUNDED = 2**62


def value_of(terms: Terms, values: Values) -> int:
    return sum(values[variable] * coefficient for variable, coefficient in terms.items())


class Model:
    """Integer variables, each known by its index so that it is the same in a copy, and linear constraints on them."""

    def __init__(self, model: cp_model.CpModel | None = None, presolves: bool = True) -> None:
        self._model = model or cp_model.CpModel()
        self.presolves = presolves  # whether CP-SAT simplifies the model before each search

    def copy(self) -> "Model":
        return Model(self._model.clone(), self.presolves)

    def variable(self, low: int, high: int) -> int:
        """Add a variable that ranges from `low` to `high` inclusive, and return its index."""
        return self._model.new_int_var(low, high, "").index

    def require(
        self, terms: Terms, low: int = -UNBOUNDED, high: int = UNBOUNDED, only_if: Iterable[Literal] = ()
    ) -> None:
        """The sum lies from `low` to `high`, whenever all the literals hold."""
        self._model.add_linear_constraint(self._sum(terms), low, high).only_enforce_if(self._literals(only_if))

    def require_any(self, literals: Iterable[Literal]) -> None:
        self._model.add_bool_or(self._literals(literals))

    def bisect_first(self, variables: list[int]) -> None:
        """Have the search halve the range of each of these variables in turn, before it decides any other."""
        self.presolves = False  # presolving would substitute these variables away
        self._model.add_decision_strategy(self._variables(variables), cp_model.CHOOSE_FIRST, cp_model.SELECT_LOWER_HALF)

    def _variables(self, indices: Iterable[int]) -> list[cp_model.IntVar]:
        return list(map(self._model.get_int_var_from_proto_index, indices))

    def _literals(self, literals: Iterable[Literal]) -> list[Any]:
        boolean = self._model.get_bool_var_from_proto_index
        return [boolean(literal) if literal >= 0 else ~boolean(~literal) for literal in literals]

    def _sum(self, terms: Terms) -> cp_model.LinearExpr:
        return cp_model.LinearExpr.weighted_sum(self._variables(terms), list(map(int, terms.values())))

    def minimise(
        self,
        objective: Terms,
        limits: Limits,
        start: Values | None = None,
        found: Callable[[Values], None] = lambda _: None,
        proved: Callable[[int], None] = lambda _: None,
    ) -> Work[Values | None]:
        """Values of least objective, or None if the model allows none. However it ends, CP-SAT has stopped by then.

        `start` is values that the model is known to allow. On the way, `found` is given better and better values, and
        `proved` lower bounds on the objective.
        """

        def report(response: Any) -> None:
            nonlocal start
            if response.status in (cp_model.FEASIBLE, cp_model.OPTIMAL):
                found(start := list(response.solution))
                proved(response.inner_objective_lower_bound)

        self._model.minimize(self._sum(objective))
        while True:
            yield None
            self._model.clear_hints()  # type: ignore[no-untyped-call]
            for variable, value in zip(self._variables(range(len(start or ()))), start or (), strict=True):
                self._model.add_hint(variable, value)
            was_left = Event()
            response = yield from self._search(limits, report, was_left)
            yield Worked(response.num_branches)
            if response.status == cp_model.OPTIMAL:
                return list(response.solution)
            if response.status == cp_model.INFEASIBLE:
                if start is not None:
                    raise WrongAnswer("CP-SAT called a program infeasible, though a solution of it is known")
                return None
            if not was_left.is_set():
                raise GaveUp(f"CP-SAT stopped with the status {response.status.name}")
            yield Forecast(round=2 * response.wall_time)

    def _search(self, limits: Limits, report: Callable[[Any], None], was_left: Event) -> Work[Any]:
        """CP-SAT's response. If this work is left paused for long, CP-SAT is stopped, and `was_left` is set."""
        solver, newest, began = configured_solver(self.presolves, limits), _NewestSolution(), limits.clock()

        def leave() -> None:
            was_left.set()
            solver.stop_search()

        with ThreadPoolExecutor(1) as thread:
            solving = thread.submit(solver.solve, self._model, newest)
            try:
                while not wait([solving], POLL_SECONDS).done:
                    if newest.responses:
                        report(newest.responses.pop())
                    patience = max(limits.clock() - began, tuning.LONGEST_TURN / 2)
                    with _alarm(patience if limits.threads > 1 else POLL_SECONDS, leave):
                        yield None
            finally:
                while not solving.done():  # a request to stop is lost if it comes before the search has begun
                    solver.stop_search()
                    wait([solving], POLL_SECONDS)
                solving.result()
                report(solver.response_proto)
        return solver.response_proto


@contextmanager
def _alarm(seconds: float, action: Callable[[], None]) -> Iterator[None]:
    """Do the action if the block takes longer than this."""
    timer = Timer(seconds, action)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()


def configured_solver(presolves: bool, limits: Limits) -> cp_model.CpSolver:
    solver = cp_model.CpSolver()
    parameters = solver.parameters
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
    return solver


class _NewestSolution(cp_model.CpSolverSolutionCallback):
    """Hands solutions from CP-SAT's thread to the caller's."""

    def __init__(self) -> None:
        super().__init__()
        self.responses = deque[Any](maxlen=1)

    def on_solution_callback(self) -> None:
        self.responses.append(self.response_proto)
