"""Random puzzles with requirements, and a brute force in which Python itself evaluates them."""

import math
import random
import re
from itertools import product
from typing import NamedTuple

from hypothesis import strategies as st

from flipkit import Backward, Puzzle
from support.constraints import ConstrainedPlay, piece_of, random_game
from support.locks import every_board, missed, moves, sizes


def name_of(label):
    return ",".join(map(str, label)) if isinstance(label, tuple) else str(label)


def random_text(rng, names, depth=2):
    """Any of the grammar, with no more brackets than it needs."""

    def number(depth):
        name = rng.choice(names)
        simple = [name if name.isidentifier() and rng.random() < 0.7 else repr(name)] * 3 + [str(rng.randrange(4))]
        if not depth:
            return rng.choice(simple)
        factor = rng.choice(["2", "3", "-2", "(1 + 1)", "0", "40", "1_000_000"])
        forms = ["{}", "{} + {}", "{} - {}", "-{}", f"{factor}*{{}}", f"({{}} + {{}}) * {factor}"]
        if rng.random() < 0.2:
            return f"({comparison(depth - 1)})"
        return rng.choice(forms).format(number(depth - 1), number(depth - 1))

    def comparison(depth):
        signs = rng.choices(["<", "<=", "<=", "==", "!=", ">=", ">=", ">"], k=rng.choice([1, 1, 1, 2]))
        return number(depth) + "".join(f" {sign} {number(rng.randint(0, depth))}" for sign in signs)

    def truth(depth):
        if not depth or rng.random() < 0.4:
            return rng.choice([number, comparison, comparison])(depth)
        form = rng.choice(["not {}", "not ({})", "{} or {}", "{} or {}", "{} and {}", "({}) and not not ({})"])
        return form.format(truth(depth - 1), truth(depth - 1))

    return f"{truth(depth)} or {rng.choice(names)!r} < -999"  # so that it names some switch


NAME = re.compile(r"'([^']*)'|\b(?!(?:and|or|not)\b)([a-z]\w*)")


def names_in(text):
    return {quoted or bare for quoted, bare in NAME.findall(text)}


def holds(text, counts):
    """`counts` has a number for each name."""
    return bool(eval(NAME.sub(lambda name: f"({counts[name[1] or name[2]]})", text)))


class Game(NamedTuple):
    puzzle: Puzzle
    board: tuple
    play: ConstrainedPlay  # for the quotas
    texts: list
    functions: list

    def vectors(self):
        """Every vector of counts that meets the requirements and could be cheapest, as its presses."""
        puzzle, k = self.puzzle, math.lcm(*sizes(self.puzzle))
        named = set().union(*map(names_in, self.texts))
        spare = max((least for _, least, _ in self.play.quotas), default=0)
        ranges = []
        for switch in puzzle.switches:
            is_named = self.functions or named & {name_of(switch), piece_of(switch)}
            most = 0 if switch in puzzle.locked else k - 1 + (0 if is_named else spare)
            ranges.append(range(-most * (switch in puzzle.reversible), most + 1))
        if math.prod(map(len, ranges)) > 1500:
            raise OverflowError
        for vector in product(*ranges):
            counts = dict(zip(puzzle.switches, vector, strict=True))
            by_name = {name: sum(n for s, n in counts.items() if name in (name_of(s), piece_of(s))) for name in named}
            if all(holds(text, by_name) for text in self.texts) and all(f(counts) for f in self.functions):
                yield tuple(s if n > 0 else Backward(s) for s, n in counts.items() for _ in range(abs(n)))

    def end(self, board, presses):
        position = self.play.first(board)
        for move in presses:
            position = position and self.play.after(self.puzzle, position, move)
        return position and self.play.end(position)

    def solutions(self, board=None, most=6, vectors=None):
        """In the form that `locks.brute_force` gives."""
        puzzle, found = self.puzzle, []
        for presses in self.vectors() if vectors is None else vectors:
            if (end := self.end(board or self.board, presses)) and (puzzle.closest or not missed(puzzle, end)):
                cost = sum(puzzle.costs[getattr(move, "label", move)] for move in presses)
                rank = [presses.count(move) * (-1 if puzzle.tie_break == "presses" else 1) for move in moves(puzzle)]
                found.append(((len(missed(puzzle, end)), cost), rank, presses, missed(puzzle, end)))
        found.sort(key=lambda entry: entry[:2])
        best = [entry for entry in found if entry[0] == found[0][0]][:most]
        return [(score[1], presses, misses if puzzle.closest else None) for score, _, presses, misses in best]

    def pars(self):
        """The least cost of each solvable board."""
        game, vectors = self._replace(puzzle=self.puzzle.replace(closest=False)), list(self.vectors())
        solved = {board: game.solutions(board, 1, vectors) for board in every_board(self.puzzle)}
        return {board: solutions[0][0] for board, solutions in solved.items() if solutions}


def random_requirements(seed, boards=60):
    rng = random.Random(seed)
    while True:
        puzzle, board, play = random_game(rng.randrange(2**32), boards)
        if puzzle.ordered:
            continue
        if rng.random() < 0.7:
            puzzle, play = puzzle.replace(quotas=None), ConstrainedPlay(puzzle)
        names = [*map(name_of, puzzle.switches), *puzzle.pieces]
        texts = [random_text(rng, names) for _ in range(rng.choice([0, 1, 1, 1, 2]))]
        weights = {switch: rng.randrange(3) for switch in puzzle.switches}

        def function(counts, weights=weights):
            return (1 + sum(weights[switch] * count for switch, count in counts.items())) % 3

        functions = [function] if not texts or rng.random() < 0.1 else []
        game = Game(puzzle.replace(require=[*texts, *functions]), board, play, texts, functions)
        try:
            vectors = list(game.vectors())
        except OverflowError:
            continue
        drawn = (tuple(map(rng.randrange, sizes(puzzle))) for _ in range(rng.choice([0, 4, 4])))
        return game._replace(board=next((other for other in drawn if game.solutions(other, 1, vectors)), board))


def games(boards=60):
    return st.integers(0, 2**32).map(lambda seed: random_requirements(seed, boards))
