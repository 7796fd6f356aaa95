"""Pictures as SVG. Shade, digits and marks carry everything, so they read without colour."""

import math
import textwrap
from collections.abc import Iterator, Sequence
from html import escape
from typing import NamedTuple

import numpy as np

from flipkit.model.board import BoardLike
from flipkit.model.errors import PuzzleError, printable
from flipkit.model.problem import switch_of
from flipkit.model.puzzle import Puzzle, nodes_of, require_puzzle
from flipkit.model.result import Result
from flipkit.views.geometry import Geometry, Node, geometry
from flipkit.views.miniatures import HOLE, Miniature, in_hand, placed
from flipkit.views.words import backward_notes, light_marks, sentence, steps

UNIT = 48  # pixels between neighbours
MOST_NODES = 250_000
MOST_PREVIEWED = 2_500
INK, PAPER, GREY = "#16202e", "#ffffff", "#8792a3"
DARK, BRIGHT = (0x2B, 0x36, 0x48), (0xFF, 0xD8, 0x5E)
LINE = 0.42  # the height of a line of the caption, in units
LEAST_PANEL_WIDTH = 6.0  # in units, so that a caption has room
SMALL_CELL = 0.28  # the side of a miniature's cell, in units


Subject = Puzzle | Result | tuple[Puzzle, BoardLike]


class Panel(NamedTuple):
    """One board of a picture, with its caption."""

    puzzle: Puzzle
    board: Sequence[int]
    result: Result | None
    title: str
    sentences: list[str]


class Tray(NamedTuple):
    """The pieces under a board, drawn around the middle of its lower edge."""

    elements: list[str]
    height: float


def draw(*subjects: Subject) -> str:
    """Draw results, puzzles or boards side by side, as one SVG picture.

    Args:
        *subjects: Each is a `Result`, drawn with its presses or its certificate; a `Puzzle`, drawn at its start; or a
            pair `(puzzle, board)`, drawn without an answer.

    Returns:
        The text of an SVG file.

    Raises:
        PuzzleError: If there is no subject, one is invalid, or the picture would have too many lights.

    Example:
        >>> puzzle = flipkit.Puzzle.from_grid("1x2")
        >>> flipkit.draw(flipkit.solve(puzzle, "11"), (puzzle, "10")).startswith("<svg")
        True
    """
    if not subjects:
        raise PuzzleError("draw takes one or more results, puzzles, or pairs of a puzzle and a board")
    panels = [_panel(subject, number) for number, subject in enumerate(subjects, 1)]
    puzzles = [panel.puzzle for panel in panels]
    require_drawable(sum(map(nodes_of, puzzles)))
    geometries = {puzzle: geometry(puzzle, with_buttons=not puzzle.layout.pieces) for puzzle in set(puzzles)}

    # The panels fill a grid of equal cells, which is somewhat wider than it is tall.
    width = max(LEAST_PANEL_WIDTH, *(places.width for places in geometries.values()))
    captions = [_caption(panel, width) for panel in panels]
    trays = [_tray(panel, width) for panel in panels]
    height = max(
        geometries[puzzle].height + tray.height + LINE * len(lines) + 0.3
        for puzzle, tray, lines in zip(puzzles, trays, captions, strict=True)
    )
    columns = min(len(subjects), math.ceil(1.4 * len(subjects) ** 0.5))
    full_width = columns * width
    full_height = math.ceil(len(subjects) / columns) * height
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{full_width * UNIT:.0f}" height="{full_height * UNIT:.0f}" '
        f'viewBox="0 0 {full_width * UNIT:.0f} {full_height * UNIT:.0f}" role="img" '
        'font-family="system-ui, sans-serif" text-anchor="middle">',
        f"<title>{_safe(' '.join(line for line, _ in captions[0]))}</title>",
        '<marker id="flipkit-arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto">'
        f'<path d="M0 0L8 4L0 8Z" fill="{GREY}"/></marker>',
        f'<rect width="100%" height="100%" fill="{PAPER}"/>',
    ]
    for index, (panel, tray, caption) in enumerate(zip(panels, trays, captions, strict=True)):
        places = geometries[panel.puzzle]
        row, column = divmod(index, columns)
        left = column * width + (width - places.width) / 2
        top = row * height
        parts += [f'<g transform="translate({left * UNIT:.1f} {top * UNIT:.1f})">', *_board(panel, places)]
        if tray.elements:
            middle = f"{places.width / 2 * UNIT:.1f} {places.height * UNIT:.1f}"
            parts += [f'<g transform="translate({middle})">', *tray.elements, "</g>"]
        for number, (line, bold) in enumerate(caption):
            y = places.height + tray.height + LINE * (number + 0.3)
            parts.append(_text(line, places.width / 2, y, 0.28, INK, bold))
        parts.append("</g>")
    return "\n".join([*parts, "</svg>\n"])


def preview(subject: Puzzle | Result) -> str | None:
    """What a notebook shows: a picture, unless it would be too large to take in."""
    puzzle = subject.puzzle if isinstance(subject, Result) else subject
    return draw(subject) if nodes_of(puzzle) <= MOST_PREVIEWED else None


def require_drawable(nodes: int) -> None:
    if nodes > MOST_NODES:
        raise PuzzleError(f"a picture of {nodes:,} lights is too large: the limit is {MOST_NODES:,}")


def shades(puzzle: Puzzle) -> list[tuple[str, str]]:
    """A fill for each state, as a rule from dark to bright, and an ink that shows on it."""
    if puzzle.zero_is_lit and len(puzzle.symbols) == 2:
        return [(PAPER, INK), (f"#{bytes(DARK).hex()}", PAPER)]
    shares = [state / (len(puzzle.symbols) - 1) for state in range(len(puzzle.symbols))]
    shares.sort(reverse=puzzle.zero_is_lit)
    fills = [bytes(round(a + (b - a) * share) for a, b in zip(DARK, BRIGHT, strict=True)) for share in shares]
    return [(f"#{fill.hex()}", INK if share > 0.42 else PAPER) for fill, share in zip(fills, shares, strict=True)]


def _panel(subject: Subject, number: int) -> Panel:
    if isinstance(subject, Result):
        sentences = [sentence(subject)]
        if subject.cost and (subject.puzzle.ordered or subject.puzzle.layout.pieces):  # rings cannot show these
            lead = "In order:" if subject.puzzle.ordered else "Put down:"
            sentences += [" ".join([lead, *steps(subject)]), *backward_notes(subject)]
        return Panel(subject.puzzle, subject.board, subject, subject.board.title or subject.puzzle.name, sentences)
    if isinstance(subject, tuple) and len(subject) == 2:
        board = require_puzzle(subject[0]).notation.board(subject[1])
        return Panel(subject[0], board, None, board.title or f"Level {number}", [])
    puzzle = require_puzzle(subject)
    return Panel(puzzle, puzzle.start or bytes(len(puzzle.lights)), None, puzzle.name, [puzzle.description])


def _caption(panel: Panel, width: float) -> list[tuple[str, bool]]:
    """Lines of text, and whether each is bold."""

    def wrapped(text: str, characters_per_unit: float, max_lines: int) -> list[str]:
        return textwrap.wrap(printable(" ".join(text.split())), int(width * characters_per_unit), max_lines=max_lines)

    lines = [(line, True) for line in wrapped(panel.title, characters_per_unit=5.5, max_lines=8)]
    for text in (*panel.sentences, *panel.puzzle.layout.legend):
        lines += [(line, False) for line in wrapped(text, characters_per_unit=6.2, max_lines=40)]
    return lines


def _board(panel: Panel, places: Geometry) -> Iterator[str]:
    """The SVG elements of one board, from back to front: a cube's frames, the links, and the nodes."""
    puzzle, board, result, *_ = panel
    badges = _badges(result) if result else {}
    marks = light_marks(result) if result else [""] * len(board)
    colours = shades(puzzle)
    for x, y, side, name, label in places.frames:
        yield f'<rect {_square(x, y, side)} rx="7" fill="none" stroke="{GREY}"><title>face {name}</title></rect>'
        yield _text(name, *label, 0.36, INK, bold=True)
    for start, end, arrow, via in places.links:
        tip = ' marker-end="url(#flipkit-arrow)"' if arrow else ""
        first, middle, last = (f"{x * UNIT:.1f} {y * UNIT:.1f}" for x, y in (start, via, end))
        yield f'<path d="M{first}Q{middle} {last}" fill="none" stroke="{GREY}" stroke-width="1.5"{tip}/>'
    for node in places.nodes:
        fill, ink = PAPER, INK
        symbol = mark = ""
        if node.light is not None:
            fill, ink = colours[board[node.light]]
            symbol = puzzle.symbols[board[node.light]]
            mark = marks[node.light]
        badge = None if node.switch is None else badges.get(node.switch)
        locked = node.switch is not None and puzzle.problem.locked[node.switch]
        yield f'<g transform="translate({node.x * UNIT:.1f} {node.y * UNIT:.1f})"><title>{_safe(node.name)}</title>'
        yield f'<path d="{node.outline}" transform="scale({UNIT})" fill="{fill}" stroke="{INK}" stroke-width=".02"/>'
        if node.track and node.light is not None:
            yield from _slider(*node.track, board[node.light] / (puzzle.problem.states[node.light] - 1), fill)
        yield from _marks(node, symbol, ink, badge, mark)
        if node.tile:  # on a patch, so that it shows over a ring
            yield f'<circle cx="-14" cy="-12" r="6.5" fill="{fill}"/>'
            yield _text(node.tile, -14 / UNIT, -12 / UNIT, 0.24, ink, bold=True)
        if locked:
            yield f'<path d="M-15 15L15 -15" stroke="{ink}" stroke-width="1.5" stroke-dasharray="9 24.4"/>'
        yield "</g>"


def _tray(panel: Panel, width: float) -> Tray:
    """Each piece where the answer puts it down, or if there is no answer, by itself."""
    miniatures = placed(panel.result) if panel.result and panel.result.cost else in_hand(panel.puzzle)
    if not miniatures:
        return Tray([], 0)
    across = max(max(SMALL_CELL * cells.shape[1], 0.13 * len(caption[:24])) for caption, cells in miniatures) + 0.3
    down = max(SMALL_CELL * len(cells) for _, cells in miniatures) + 0.6
    columns = max(1, min(len(miniatures), int(width / across)))
    elements: list[str] = []
    for index, miniature in enumerate(miniatures):
        row, column = divmod(index, columns)
        elements += _miniature(miniature, (column - (columns - 1) / 2) * across, row * down)
    return Tray(elements, math.ceil(len(miniatures) / columns) * down)


def _miniature(miniature: Miniature, middle: float, top: float) -> Iterator[str]:
    caption, cells = miniature
    yield _text(caption[:24], middle, top, 0.22, INK)
    for (row, column), step in np.ndenumerate(cells):
        if step != HOLE:
            x, y = middle + (column - cells.shape[1] / 2) * SMALL_CELL, top + 0.2 + row * SMALL_CELL
            yield f'<rect {_square(x, y, SMALL_CELL)} fill="{INK if step else PAPER}" stroke="{GREY}"/>'
            if step > 1:
                yield _text(str(step), x + SMALL_CELL / 2, y + SMALL_CELL / 2, 0.2, PAPER)


def _slider(top: float, bottom: float, share: float, fill: str) -> Iterator[str]:
    """A track, with a knob that is `share` of the way up it."""
    yield f'<path d="M0 {top * UNIT:.1f}V{bottom * UNIT:.1f}" stroke="{GREY}" stroke-width="6" stroke-linecap="round"/>'
    knob = (bottom + (top - bottom) * share) * UNIT - 6
    yield f'<rect x="-15" y="{knob:.1f}" width="30" height="12" rx="4" fill="{fill}" stroke="{INK}"/>'


def _badges(result: Result) -> dict[int, str]:
    """For each pressed switch, the text of its badge: its count, or in an ordered puzzle the first step to press it.

    The text is empty where the ring around the switch says it all.
    """
    has_two_states = len(result.puzzle.symbols) == 2
    badges: dict[int, str] = {}
    for step, (move, times) in enumerate(result.evidence.runs(), 1):
        if result.puzzle.ordered:
            text = f"{step}."
        elif move < 0:
            text = f"-{times}"
        else:
            text = "" if has_two_states and times == 1 else str(times)
        badges.setdefault(switch_of(move), text)
    return badges


def _marks(node: Node, symbol: str, ink: str, press: str | None, mark: str) -> Iterator[str]:
    """A ring for a press, a diamond for a certificate and a cross for a miss, with any number in a badge."""
    if symbol:
        yield _text(symbol, 0, 0, min(0.36, 0.95 / len(symbol)), ink)
    if node.label:
        name = node.name if len(node.name) <= 24 else f"{node.name[:21]}..."
        # The halo is a text of its own, since renderers that ignore paint-order would paint it over the name.
        yield from (_text(name, *node.label, 0.25, INK, halo=halo) for halo in (True, False))
    if press is not None:
        yield f'<circle r="15.5" fill="none" stroke="{ink}" stroke-width="3.5"/>'
    if mark == "!":
        yield f'<path d="M-19 -19L-9 -9M19 19L9 9M-19 19L-9 9M19 -19L9 -9" stroke="{ink}" stroke-width="3"/>'
    elif mark:
        yield f'<path d="M0 -18L18 0L0 18L-18 0Z" fill="none" stroke="{ink}" stroke-width="3"/>'
    if badge := press or mark[1:]:  # a certificate's weight follows its star
        yield f'<circle cx="13" cy="-13" r="8.5" fill="{PAPER}" stroke="{INK}"/>'
        yield _text(badge, 13 / UNIT, -13 / UNIT, min(0.25, 0.44 / len(badge)), INK, bold=True)


def _square(x: float, y: float, side: float) -> str:
    """The attributes that place a square, given in units."""
    return f'x="{x * UNIT:.1f}" y="{y * UNIT:.1f}" width="{side * UNIT:.1f}" height="{side * UNIT:.1f}"'


def _text(text: str, x: float, y: float, size: float, ink: str, bold: bool = False, halo: bool = False) -> str:
    """Text that is centred on a point. The point and the size are in units."""
    style = ' font-weight="bold"' if bold else ""
    if halo:
        style += f' stroke="{PAPER}" stroke-width="3" aria-hidden="true"'
    place = f'x="{x * UNIT:.1f}" y="{(y + 0.35 * size) * UNIT:.1f}"'
    return f'<text {place} font-size="{size * UNIT:.1f}" fill="{ink}"{style}>{_safe(text)}</text>'


def _safe(text: str) -> str:
    return escape(printable(text))
