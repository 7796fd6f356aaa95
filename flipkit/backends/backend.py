"""A back end at work on one puzzle: a portfolio of methods, which take turns on each board until one has a verdict."""

from collections.abc import Generator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace

from flipkit.backends.catalogue import PuzzleMethod
from flipkit.backends.shared.limits import GaveUp, Limits
from flipkit.backends.shared.method import Method
from flipkit.backends.shared.portfolio import Portfolio, Search
from flipkit.backends.shared.progress import Progress, Stats
from flipkit.backends.shared.prover import Bulk, Outcome, TooLarge
from flipkit.backends.shared.turns import Attempt, Turns
from flipkit.model.check import WrongAnswer
from flipkit.model.layout import Array
from flipkit.model.problem import Problem


class Backend:
    """Solves boards of one Problem. What a method prepares for one board is kept for the next."""

    def __init__(self, name: str, methods: Sequence[PuzzleMethod], problem: Problem, limits: Limits) -> None:
        """At least one of the methods must apply."""
        self.name = name
        self._methods, self._limits = methods, limits
        self._prepared: list[Turns] = []  # one for each method that has been chosen so far
        self._portfolio = Portfolio(map(self._in_turns, methods), problem, limits)

    @property
    def resumes(self) -> bool:
        """Whether any of its methods can use a checkpoint or a cluster."""
        return any(method.resumes for method in self._portfolio.methods)

    def for_problem(self, problem: Problem) -> "Backend":
        """A back end with the same methods and limits, for another Problem."""
        return Backend(self.name, self._methods, problem, self._limits)

    def outcomes(self, board: Array, limits: Limits, progress: Progress) -> Generator[Outcome, None, None]:
        """As `Prover.outcomes`, from whichever method is the first to a verdict."""
        portfolio = self._portfolio
        attempt = Attempt(board, progress)
        portfolio.begin(attempt)
        if len(portfolio.methods) == 1:  # it needs no turns, and so no thread
            (method,) = portfolio.methods
            progress.stats.begin(method.name, "it is the only method that applies")
            portfolio.search(method, limits)  # prepares it, on the first board
            yield from self._prepared[0].prover.outcomes(board, limits, progress)
            return
        with closing(attempt):
            try:
                verdict = self._first_verdict(attempt, limits)
            finally:
                self._stop_all(progress.stats)
            yield verdict
            yield from attempt.later_outcomes or ()

    def bulk(self) -> Bulk | None:
        """The quick way to settle further boards, if a method that has run offers one."""
        for turns in self._prepared:
            if bulk := turns.prover.bulk():
                return bulk
        return None

    def _first_verdict(self, attempt: Attempt, limits: Limits) -> Outcome:
        """Give out turns until a method has a verdict. If all of them give up, the last one's error is raised."""
        portfolio, stats = self._portfolio, attempt.progress.stats
        uncertified: Outcome | None = None  # a proof that there is no solution, which still lacks a certificate
        favourite = None
        while True:
            choice = portfolio.choose()
            if choice.favourite is not favourite:  # after this, a method that has searches of its own may say otherwise
                favourite, stats.may_resume = choice.favourite, choice.favourite.resumes
            try:
                portfolio.run(choice, limits, stats)
            except (GaveUp, TooLarge):
                portfolio.running.remove(choice.method)
                if not portfolio.running:
                    if uncertified is not None:
                        return uncertified
                    raise
                limits.check()  # if the limit was only this method's own, the others go on without it
            if (verdict := attempt.verdict) is not None:
                if uncertified is not None and verdict.solution is not None:
                    raise WrongAnswer(f"{uncertified.backend} claimed that there is no solution, but one was found")
                # A method that gives certificates has the last word on an unsolvable board.
                portfolio.running.remove(choice.method)
                certifiers = [method for method in portfolio.running if method.certifies]
                if verdict.solution is not None or verdict.certificate is not None or not certifiers:
                    return verdict
                uncertified = verdict
                attempt.verdict = None
                portfolio.running = certifiers
            for turns in self._prepared:
                turns.stop_if_neglected(stats)

    def _stop_all(self, stats: Stats) -> None:
        """Stop every paused method, even if Ctrl-C comes during the wait for one of them."""
        with ExitStack() as stack:
            for turns in self._prepared:
                stack.callback(turns.stop, stats)

    def _in_turns(self, method: PuzzleMethod) -> Method[Problem, Search[Attempt]]:
        """The same method, prepared as a search in rounds and not as a bare Prover."""

        def prepare(problem: Problem, limits: Limits) -> Turns:
            turns = Turns(method.prepare(problem, limits), method.guess(problem, limits.tuning), limits)
            self._prepared.append(turns)
            return turns

        return replace(method, prepare=prepare)  # type: ignore[arg-type, return-value]
