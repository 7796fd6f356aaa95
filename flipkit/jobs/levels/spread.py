"""Deals levels evenly over their pars."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from flipkit.backends.shared.limits import GaveUp
from flipkit.model.board import Board


def spread(levels_by_par: Mapping[int, Iterator[Board]], count: int) -> Iterator[Board]:
    """Up to `count` levels, easiest first. Each par has as many as any other, or one fewer, unless it has run out.

    Any par may run out, so none is given out until all are dealt. If the work is stopped, those dealt so far are.
    """
    dealt = defaultdict[int, list[Board]](list)
    stop: BaseException | None = None
    try:
        for par, level in _in_rounds(levels_by_par, count):
            dealt[par].append(level)
    except (GaveUp, KeyboardInterrupt) as error:
        stop = error
    for par in sorted(dealt):
        yield from dealt[par]
    if stop:
        raise stop


def _in_rounds(levels_by_par: Mapping[int, Iterator[Board]], count: int) -> Iterator[tuple[int, Board]]:
    """A round deals one level of each par. The last may have too few levels for that, and spaces them evenly."""
    waiting = sorted(levels_by_par)  # the pars that this round has not yet tried
    served: list[int] = []
    while count and waiting:
        chosen = _evenly_spaced(waiting, count)
        for par in chosen:
            if (level := next(levels_by_par[par], None)) is not None:
                yield par, level
                served.append(par)
                count -= 1
        waiting = sorted(set(waiting) - set(chosen))
        if not waiting:
            waiting, served = sorted(served), []


def _evenly_spaced(pars: Sequence[int], count: int) -> Sequence[int]:
    """So many of the pars, from the first to the last. One alone is the middle one."""
    if count >= len(pars):
        return pars
    if count == 1:
        return [pars[len(pars) // 2]]
    return [pars[round(nth * (len(pars) - 1) / (count - 1))] for nth in range(count)]
