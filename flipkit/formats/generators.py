"""The networkx graph generators that a puzzle may call.

A generator may be called only if it takes no arguments or its size can be estimated.
"""

import inspect
import math
import re
from collections.abc import Sequence
from typing import Any

import networkx as nx

from flipkit.formats.generator_sizes import SIZES, Estimator
from flipkit.formats.yaml_values import parse
from flipkit.model.errors import PuzzleError, Text, place_of, quote, suggest
from flipkit.model.layout import MOST_NODES, require_size
from flipkit.model.values import text, whole_number

MOST_BUILT = 2 * MOST_NODES  # edges: networkx takes microseconds and hundreds of bytes for each


def generators() -> dict[str, Estimator]:
    """The generators that may be called in the installed networkx, each with the estimate of its size."""
    fixed = [
        name
        for name, function in vars(nx.generators).items()
        if name.endswith("_graph")
        and callable(function)
        and set(inspect.signature(function).parameters) <= {"create_using", "backend", "backend_kwargs"}
    ]
    sized = {name: size for name, size in SIZES.items() if hasattr(nx, name)}
    return dict.fromkeys(fixed, lambda: (0, 0)) | sized


def estimate(name: object, args: Sequence[Any]) -> tuple[float, float, float]:
    """The nodes, the work and the edges of a call of a generator, whose arguments are given as text."""
    known = generators()
    if (key := text(name, "a generator's name").strip()) not in known:
        raise PuzzleError(f"{quote(name)} is not a graph generator that flipkit can call; {suggest(name, known)}", name)
    values = [_argument(arg) for arg in args]
    try:
        nodes, *counts = map(float, known[key](*map(_magnitude, values)))
    except OverflowError:
        return math.inf, math.inf, math.inf
    except (TypeError, ValueError):
        parameters = list(inspect.signature(getattr(nx, key)).parameters)
        wanted = ", ".join(parameters[: len(inspect.signature(known[key]).parameters)]) or "no arguments"
        raise PuzzleError(f"{key} takes {wanted}; change its args", name) from None
    return nodes, counts[0], counts[-1]


def generate(name: object, args: Sequence[Any], seed: object) -> "nx.Graph[Any]":
    """Call a generator with arguments given as text."""
    nodes, work, edges = estimate(name, args)
    key, values = str(name).strip(), [_argument(arg) for arg in args]
    function = getattr(nx, key)
    parameters = inspect.signature(function).parameters
    if "seed" in parameters and seed is None:
        raise PuzzleError(f"{key} is random, so it needs a seed: 'seed: 1' in a file, or seed=1 in --graph", name)
    if "seed" not in parameters and seed is not None:
        raise PuzzleError(f"{key} is not random, so a seed has no meaning for it; remove the seed", seed)
    seeded = {"seed": whole_number(seed, "a seed", 0, 2**32 - 1)} if "seed" in parameters else {}
    require_size(nodes, 2 * work, name)
    if edges > MOST_BUILT:
        raise PuzzleError(f"the graph is too large: the limit for a generator is {MOST_BUILT:,} edges", name)
    try:
        graph: nx.Graph[Any] = function(*values, **seeded)
    except Exception as error:  # the generators raise whatever their arithmetic does
        raise PuzzleError(f"{key} refuses these args: {error}", name) from None
    if not seeded:  # a random graph is written out in full, since another networkx may draw another
        vars(graph)["recipe"] = {"generator": key} | ({"args": values} if values else {})
    return graph


def from_flag(flag: Text) -> "nx.Graph[Any]":
    """The graph for `NAME[:ARG,...]`."""
    name, _, rest = flag.partition(":")
    try:
        words = parse(f"[{rest}]", flag.place.source)
    except PuzzleError:
        raise PuzzleError("write the arguments after the name, as in circulant_graph:8,[1,2]", flag) from None
    seeds = [word for word in words if str(word).startswith("seed=")]
    if len(seeds) > 1:
        raise PuzzleError("the seed is given twice; keep one", flag)
    seed = Text.at(seeds[0].removeprefix("seed="), flag.place) if seeds else None
    return generate(Text.at(name, flag.place), [word for word in words if word not in seeds], seed)


def _argument(given: Any) -> Any:
    """A generator's argument, from its text: a truth, an integer, a float, or a list of those."""
    if isinstance(given, list):
        return [_argument(item) for item in given]
    if isinstance(given, str):
        if given.lower() in ("true", "false"):
            return given.lower() == "true"
        if re.fullmatch(r"[-+]?[0-9]{1,30}", given):
            return int(given)
        if re.fullmatch(r"[-+]?([0-9]{1,30}\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,2})?", given):
            return float(given)
    raise PuzzleError(f"a generator's args are numbers, true, false or lists, not {quote(given)}", place_of(given))


def _magnitude(value: Any) -> Any:
    """An argument made safe for an estimate: a float, which overflows at once where an integer would grow for ever.

    Its sign is dropped, so that a negative size cannot hide a large one.
    """
    return tuple(map(_magnitude, value)) if isinstance(value, list) else abs(float(value))
