"""Many results at a glance, as styled text: a tally, and a bar chart of costs."""

from collections import Counter
from collections.abc import Iterator, Mapping

from rich.text import Text

from flipkit.model.errors import plural, printable
from flipkit.model.result import PROVED, Result
from flipkit.views.terminal import MOST_LISTED

BAR_WIDTH = 30  # characters, of a histogram's longest bar


def histogram(counts: Mapping[int, int]) -> Text:
    """A bar chart of the number of boards for each cost."""
    largest = max(counts.values())
    cost_width = max(len("cost"), len(f"{max(counts):,}"))
    count_width = max(len("boards"), len(f"{largest:,}"))
    text = Text()
    text.append(f"  {'cost':>{cost_width}}  {'boards':>{count_width}}", "dim")
    for cost, count in sorted(counts.items()):
        bar_length = -(-BAR_WIDTH * count // largest)  # rounded up, so that every bar shows
        text.append(f"\n  {cost:>{cost_width},}  {count:>{count_width},}  ")
        text.append("\N{FULL BLOCK}" * bar_length, "cyan")
    return text


class Summary:
    """A tally of a pack's results: how many ended each way, which boards were not solved, and the costs of the rest."""

    def __init__(self) -> None:
        self._costs: Counter[int] = Counter()
        self._counts: Counter[str] = Counter()
        self._examples: dict[str, list[str]] = {"unsolvable": [], "out of reach": [], "unproved": []}

    def add(self, number: int, result: Result) -> None:
        kind: str = result.status if result.status in PROVED else "unproved"
        if kind == "optimal" and result.missed:
            kind = "out of reach"
        self._counts[kind] += 1
        if kind == "optimal":
            self._costs[result.cost or 0] += 1
        elif len(self._examples[kind]) < MOST_LISTED:
            self._examples[kind].append(f"{number} ({result.board.title})" if result.board.title else str(number))

    def lines(self) -> Iterator[Text]:
        tally = f"{self._counts['optimal']:,} solved, {self._counts['unsolvable']:,} unsolvable"
        rare = "".join(
            f", {self._counts[kind]:,} {kind}" for kind in ("out of reach", "unproved") if self._counts[kind]
        )
        yield Text(f"{plural(self._counts.total(), 'board')}: {tally}{rare}.", "bold")
        for kind, boards in self._examples.items():
            if boards:
                unlisted = self._counts[kind] - len(boards)
                more = f", and {unlisted:,} more" if unlisted else ""
                yield Text.assemble((f"{kind.capitalize()}: ", "red"), printable(", ".join(boards)), more)
        if self._costs:
            yield histogram(self._costs)
