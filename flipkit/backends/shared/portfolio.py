"""Methods, and the one way in which they share the time.

A **method** is a generator. It writes what it finds in a `Best`, and yields reports until it has its answers.

The **favourite** is the method that expects to finish its proof soonest. Forecasts are guesses, so each of the others
may spend a small share of the favourite's whole expected time, in proportion to its weight. Within those allowances,
the method that has been charged least goes next. A method's **charge** is its seconds divided by its weight. Two things
follow:

- Where the favourite is right, a proof takes only a few percent longer than the favourite would alone.
- Where it looks hopeless, or cannot say, the allowances are vast and all the methods take turns. The whole then takes
  at most a small multiple of the time of the best of them.
"""

import math
from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

from flipkit.backends.shared import tuning
from flipkit.backends.shared.best import Best
from flipkit.backends.shared.limits import GaveUp, Limits, TooLarge
from flipkit.backends.shared.work import Compiling, Forecast, LiveForecast, Report, Stage, Stream, Work
from flipkit.model.errors import duration
from flipkit.model.layout import Array

OVERDUE = 2  # a forecast is believed until this many times its seconds have passed, and two short turns more
TURN_GROWTH = 1 / 4  # a method's next turn, as a share of the time that it has had

Subject = TypeVar("Subject")  # what a method is prepared for: a Problem, or a Part of one
Record = TypeVar("Record", bound=Best)
Answer = TypeVar("Answer")

# Takes a start: a board of the Problem, or a solution on the Part. It yields every cheapest solution in tie-break
# order, or the verdict that there is none. It raises GaveUp or TooLarge where it cannot go on.
Search = Callable[[Array, Record, Limits], Stream[Answer]]


@dataclass(frozen=True, eq=False)
class Method(Generic[Subject, Record, Answer]):
    """When a method applies, and what it may cost. Those are quick to consult, and only `prepare` may be slow."""

    name: str
    prepare: Callable[[Subject], Search[Record, Answer]]  # called once, at the first turn, for all the starts
    guess: Callable[[Subject, Limits], Forecast]  # before it has done any work
    refusal: Callable[[Subject], str] = lambda _: ""  # why it does not apply; empty if it does


class Portfolio(Generic[Subject, Record, Answer]):
    """The methods that apply to one subject. It is a Search itself, so a method may have a portfolio of its own."""

    def __init__(self, methods: Iterable[Method[Subject, Record, Answer]], subject: Subject, limits: Limits) -> None:
        self._subject = subject
        self.guesses = {method: method.guess(subject, limits) for method in methods if not method.refusal(subject)}
        self.prepared: dict[Method[Subject, Record, Answer], Search[Record, Answer]] = {}
        self._last_win: dict[object, float] = {}  # the seconds that the last winner took

    def __call__(self, start: Array, best: Record, limits: Limits) -> Stream[Answer]:
        """The answers of the first method to have one. If none has, the last limit that one of them met is raised."""
        runs: dict[_Run, Method[Subject, Record, Answer]] = {}
        with ExitStack() as stack:  # so that all are closed, even if Ctrl-C comes while one is stopping
            for method, guess in self.guesses.items():
                stream = stack.enter_context(closing(self.search(method, start, best, limits)))
                # The boards of a pack tend to be alike, so the last winner expects to take as long again.
                forecast = guess._replace(proof=self._last_win.get(method, guess.proof))
                runs[_Run(method.name, stream, forecast, limits.clock)] = method
            if (winner := (yield from _race(list(runs)))) is None:
                return
            self._last_win = {runs.pop(winner): winner.spent}
            for loser in runs:
                loser.stream.close()
            yield winner.last
            yield from winner.stream

    def search(
        self, method: Method[Subject, Record, Answer], start: Array, best: Record, limits: Limits
    ) -> Stream[Answer]:
        """One method alone."""
        if method not in self.prepared:
            self.prepared[method] = method.prepare(self._subject)
        yield from self.prepared[method](start, best, limits)


class _Run:
    """One method at work on one start."""

    def __init__(self, name: str, stream: Stream[Any], guess: Forecast, clock: Callable[[], float]) -> None:
        self.name, self.stream, self._clock = name, stream, clock
        self.last: Any = None  # what it last yielded
        self.stage: Stage | None = None  # under which its work counts, once it has had a turn
        self.spent = self.charge = 0.0
        self._forecast: Callable[[], Forecast] = lambda: guess
        self._forecast_at = 0.0  # the seconds that it had spent by then
        self._weight = 1 if guess.weight is None else guess.weight

    @property
    def is_waiting(self) -> bool:
        return isinstance(self.last, Compiling)

    def forecast(self) -> Forecast:
        """Its latest forecast, less the time since. `round` is the length of its next turn."""
        forecast, since = self._forecast(), self.spent - self._forecast_at
        weight = self._weight = self._weight if forecast.weight is None else forecast.weight
        # A method of weight 0 runs only as the favourite, so it must stay one however late it is.
        is_overdue = weight and since > OVERDUE * forecast.proof + 2 * tuning.SHORTEST_TURN
        turn = min(max(TURN_GROWTH * self.spent, tuning.SHORTEST_TURN), tuning.LONGEST_TURN)
        return forecast._replace(
            proof=math.inf if is_overdue else max(forecast.proof - since, 0),
            round=forecast.round - since if forecast.round > since else turn,
            weight=weight,
        )

    def turn(self, seconds: float, weight: float, has_rivals: bool) -> Work[bool]:
        """Go on for so many seconds, or until it has an answer or a forecast, or begins or ends a wait.

        Returns false if the method has come to its end.
        """
        began = self._clock()
        for item in self.stream:
            took = self._clock() - began
            was_waiting, self.last = self.is_waiting, item
            if not self.is_waiting:
                self.spent, self.charge = self.spent + took, self.charge + took / weight
            if isinstance(item, Forecast | LiveForecast):
                self._forecast = item.now if isinstance(item, LiveForecast) else partial(Forecast, *item)
                self._forecast_at = self.spent
                return True
            if not isinstance(item, Report):
                return True
            self.stage = item if isinstance(item, Stage) else self.stage
            yield None if self.is_waiting and has_rivals else item  # a portfolio waits only if all its methods do
            if (seconds := seconds - took) <= 0 or was_waiting != self.is_waiting:
                return True
            began = self._clock()
        return False


def _race(runs: list[_Run]) -> Work[_Run | None]:
    """Give out turns until some run has an answer, and return that run; or None if all have come to their end."""
    running, latest, limit = list(runs), None, None
    while running:
        forecasts = {run: run.forecast() for run in running if not run.is_waiting}
        forecasts = {run: forecast for run, forecast in forecasts.items() if forecast.round < math.inf}
        turns = []
        if forecasts:
            favourite = min(forecasts, key=lambda run: forecasts[run].proof)
            run, weight = _choose(forecasts, favourite)
            run.stage = run.stage or Stage(run.name, _why(forecasts, run, favourite, len(running), len(runs)))
            turns.append((run, forecasts[run].round, weight))
            yield forecasts[favourite]._replace(round=0, weight=None)
        turns += [(run, 0, 1) for run in running if run.is_waiting]  # only to see whether its wait is over
        if not turns:
            raise GaveUp("no method was left that could go on")
        for run, seconds, weight in turns:
            if run is not latest:
                latest = run
                yield run.stage
            try:
                if not (yield from run.turn(seconds, weight, has_rivals=bool(forecasts))):
                    running.remove(run)
            except (GaveUp, TooLarge) as error:
                running.remove(run)
                limit = error.with_traceback(None)  # which would keep the method's memory
            if not isinstance(run.last, Report):
                return run
            if forecasts:
                yield None  # the caller may have all that it needs, before another method begins
    if limit:
        raise limit
    return None


def _choose(forecasts: dict[_Run, Forecast], favourite: _Run) -> tuple[_Run, float]:
    """The least charged run if its next turn fits in the allowance, and otherwise the favourite; and its weight."""
    weights = {run: forecast.weight or 0 for run, forecast in forecasts.items()}
    weights[favourite] = max(weights[favourite], 1)
    charges = {run: run.charge + forecasts[run].round / weight for run, weight in weights.items() if weight}
    least_charged = min(charges, key=charges.__getitem__)
    allowance = tuning.SHARE * (favourite.charge + forecasts[favourite].proof)
    chosen = least_charged if charges[least_charged] < allowance else favourite
    return chosen, weights[chosen]


def _why(forecasts: dict[_Run, Forecast], run: _Run, favourite: _Run, left: int, applicable: int) -> str:
    """Why the method was tried, as `--stats` shows it."""
    proof = forecasts[favourite].proof
    if applicable == 1:
        role = "it is the only method that applies"
    elif left == 1:
        role = "it was the only method left"
    elif len(forecasts) < left and run is favourite:
        role = "it was the first choice of the methods that could go on"
    elif proof == math.inf:
        role = "no method could yet say how long it would take"
    elif run is favourite:
        role = "it was expected to finish first"
    else:
        wait = duration(proof) if proof >= 1 else "under a second"
        role = f"it had a share of the time while {favourite.name} expected {wait}"
    return f"{forecasts[run].reason}, and {role}" if forecasts[run].reason else role
