"""A back end at work on one puzzle: a portfolio of methods, which take turns on each board until one has a verdict."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from flipkit.backends.catalogue import ELIMINATION, PuzzleMethod
from flipkit.backends.shared.limits import GaveUp, Limits
from flipkit.backends.shared.method import Method
from flipkit.backends.shared.portfolio import Portfolio, Search
from flipkit.backends.shared.progress import Progress
from flipkit.backends.shared.prover import Bulk, Outcome, TooLarge
from flipkit.backends.shared.turns import Attempt, Turns
from flipkit.model.layout import Array
from flipkit.model.problem import Problem


class Backend:
    def __init__(self, name: str, methods: Sequence[PuzzleMethod], problem: Problem, limits: Limits) -> None:
        """At least one of the methods must apply."""
        self.name, self._methods, self._problem, self._limits = name, methods, problem, limits
        self._prepared: list[Turns] = []
        self._portfolio = Portfolio(map(self._in_turns, methods), problem, limits)

    @property
    def resumes(self) -> bool:
        return any(method.resumes for method in self._portfolio.methods)

    def for_problem(self, problem: Problem) -> "Backend":
        return Backend(self.name, self._methods, problem, self._limits)

    def outcomes(self, board: Array, limits: Limits, progress: Progress) -> Iterator[Outcome]:
        """As `Prover.outcomes`, from whichever method is the first to a verdict."""
        portfolio, attempt = self._portfolio, Attempt(board, progress)
        portfolio.begin(attempt)
        if len(portfolio.methods) == 1:
            progress.stats.begin(portfolio.methods[0].name, "the only method that applies")
            portfolio.search(portfolio.methods[0], limits)
            yield from self._prepared[0].prover.outcomes(board, limits, progress)
            return
        try:
            verdict = self._first_verdict(attempt, limits)
        finally:
            for turns in self._prepared:
                turns.stop(progress.stats)
            attempt.is_over = True
        yield verdict
        yield from attempt.later_outcomes

    def bulk(self) -> Bulk | None:
        return next(filter(None, (turns.prover.bulk() for turns in self._prepared)), None)

    def _first_verdict(self, attempt: Attempt, limits: Limits) -> Outcome:
        portfolio, stats = self._portfolio, attempt.progress.stats
        uncertified: Outcome | None = None
        while True:
            choice = portfolio.choose()
            stats.may_resume &= choice.favourite.resumes
            try:
                portfolio.run(choice, limits, stats)
            except (GaveUp, TooLarge):
                portfolio.running.remove(choice.method)  # at a limit of its own, the others go on without it
                if not portfolio.running and uncertified:
                    return uncertified
                if not portfolio.running:
                    raise
                limits.check()
            if verdict := attempt.verdict:
                # Only elimination gives certificates, so where it can, it has the last word on an unsolvable board.
                certifiers = [method for method in portfolio.running if method.name == ELIMINATION.name]
                if verdict.solution is not None or verdict.certificate is not None or not certifiers:
                    return verdict
                uncertified, attempt.verdict, portfolio.running = verdict, None, certifiers
            for turns in self._prepared:
                turns.stop_if_neglected(stats)

    def _in_turns(self, method: PuzzleMethod) -> Method[Problem, Search[Attempt]]:
        def prepare(problem: Problem, limits: Limits) -> Turns:
            self._prepared.append(Turns(method.prepare(problem, limits), method.guess(problem, limits.tuning), limits))
            return self._prepared[-1]

        return replace(method, prepare=prepare)  # type: ignore[arg-type, return-value]
