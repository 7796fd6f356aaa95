"""The one way in which methods are chosen.

The **favourite** is the method that expects to finish its proof soonest. Estimates are guesses, so each of the others
may spend a small share of the favourite's whole expected time, in proportion to its weight. Within those allowances,
the method that has been charged least goes next. A method's **charge** is its seconds divided by its weight. Two things
follow:

- Where the favourite is right, a proof takes only a few percent longer than the favourite would alone.
- Where it looks hopeless, or cannot say, the allowances are vast and all the methods take turns. The whole then takes
  at most a small multiple of the time of the best of them.
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import Generic, NamedTuple, Protocol, TypeVar

from flipkit.backends.shared.limits import GaveUp, Limits
from flipkit.backends.shared.method import Estimate, Method, Prepared, Subject
from flipkit.backends.shared.progress import Stats
from flipkit.model.errors import duration

Job = TypeVar("Job", contravariant=True)  # one board's work, which the methods share and write their results in


class Search(Protocol[Job]):
    """A method that is prepared for its subject, and works on one job at a time, in rounds."""

    def begin(self, job: Job) -> None:
        """Forget the last job, but keep whatever depends on the subject alone."""

    def estimate(self, guess: Estimate) -> Estimate:
        """What the rest of the job will take. A search that knows no better yet returns the method's `guess`."""

    def advance(self, limits: Limits, stats: Stats) -> None:
        """Do the next round."""


class Choice(NamedTuple):
    """The method that gets the next round, and the favourite at that moment."""

    method: Method  # type: ignore[type-arg]
    estimate: Estimate  # of that method, with the weight at which it is charged
    favourite: Method  # type: ignore[type-arg]
    proof: float  # the seconds that the favourite still expects


def applicable(
    methods: Iterable[Method[Subject, Prepared]], subject: Subject, limits: Limits
) -> list[Method[Subject, Prepared]]:
    return [method for method in methods if not method.refusal(subject, limits)]


def favourite(estimates: dict[Method[Subject, Prepared], Estimate]) -> Method[Subject, Prepared]:
    """The method that expects to finish its proof soonest, or the first of several that tie.

    Raises GaveUp if no method that proves can do another round.
    """
    provers = [method for method, estimate in estimates.items() if method.proves and estimate.round < math.inf]
    if not provers:
        raise GaveUp("no method was left that could go on")
    return min(provers, key=lambda method: estimates[method].proof)


class Portfolio(Generic[Subject, Job]):
    """The methods that apply to one subject. Each is prepared when it is first chosen, and kept for later jobs."""

    def __init__(self, methods: Iterable[Method[Subject, Search[Job]]], subject: Subject, limits: Limits) -> None:
        self.methods = applicable(methods, subject, limits)
        self.searches: dict[Method[Subject, Search[Job]], Search[Job]] = {}
        self._subject, self._share = subject, limits.tuning.share
        self._guesses = {method: method.guess(subject, limits.tuning) for method in self.methods}

    def begin(self, job: Job, charged: defaultdict[str, float] | None = None, most_aside: float = math.inf) -> None:
        """Take up a job.

        `charged` holds each method's seconds so far, divided by its weight, and is kept up to date. `most_aside` caps
        each allowance, in seconds. Without it, a favourite whose whole proof is one long round would not begin until
        the others had spent their share of that round.
        """
        self.running = list(self.methods)  # a method that can do no more on this job is removed
        self._job, self._most_aside = job, most_aside
        self._charged = defaultdict(float) if charged is None else charged
        for search in self.searches.values():
            search.begin(job)

    def choose(self) -> Choice:
        """The least charged method if its next round fits in the allowance, and otherwise the favourite."""
        estimates = {method: self._estimate(method) for method in self.running}
        leader = favourite(estimates)
        estimates[leader] = estimates[leader]._replace(weight=max(estimates[leader].weight, 1))
        proof = estimates[leader].proof
        allowance = math.inf
        if proof < math.inf:
            allowance = min(self._share * (self._charged[leader.name] + proof), self._most_aside)
        charges = {  # as they would stand after each method's next round
            method: self._charged[method.name] + estimate.round / estimate.weight
            for method, estimate in estimates.items()
            if estimate.weight and estimate.round < math.inf
        }
        least_charged = min(charges, key=charges.__getitem__)
        chosen = least_charged if charges[least_charged] < allowance else leader
        return Choice(chosen, estimates[chosen], leader, proof)

    def run(self, choice: Choice, limits: Limits, stats: Stats) -> None:
        """Give the chosen method its round, and charge it for the time."""
        method = choice.method
        stats.begin(method.name, "" if method.name in stats.efforts else self._why(choice))
        search = self.search(method, limits)
        began = limits.clock()
        try:
            search.advance(limits, stats)
        finally:
            self._charged[method.name] += (limits.clock() - began) / choice.estimate.weight

    def search(self, method: Method[Subject, Search[Job]], limits: Limits) -> Search[Job]:
        """The method's search, which is prepared if this is its first use."""
        if method not in self.searches:
            search = method.prepare(self._subject, limits)
            search.begin(self._job)
            self.searches[method] = search
        return self.searches[method]

    def _estimate(self, method: Method[Subject, Search[Job]]) -> Estimate:
        guess = self._guesses[method]
        return self.searches[method].estimate(guess) if method in self.searches else guess

    def _why(self, choice: Choice) -> str:
        """Why the method was tried, as `--stats` shows it."""
        if len(self.methods) == 1:
            role = "it is the only method that applies"
        elif len(self.running) == 1:
            role = "it was the only method left"
        elif choice.proof == math.inf:
            role = "no method could yet say how long it would take"
        elif choice.method is choice.favourite:
            role = "it was expected to finish first"
        else:
            wait = duration(choice.proof) if choice.proof >= 1 else "under a second"
            role = f"it had a share of the time while {choice.favourite.name} expected {wait}"
        return f"{choice.estimate.reason}, and {role}" if choice.estimate.reason else role
