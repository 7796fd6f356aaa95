"""Read board text. Each step decides once, and refuses where two readings would fit, so nothing is tried again."""

from collections.abc import Callable, Iterator

from flipkit.model.errors import plural
from flipkit.model.layout import Layout
from flipkit.model.text import empty_cells, headings, sizes, titles
from flipkit.model.text.boards import Lights, assemble, size_of_rows
from flipkit.model.text.headings import Section
from flipkit.model.text.lines import Fault, Passage, Size, Titled


def read(
    text: Passage,
    lights: Lights,
    *,
    goal: bool = False,
    resized: Callable[[Size], Lights] | None = None,
    each: bool = False,
) -> Iterator[Titled]:
    """The boards of a text that has been split.

    They are for `lights`, unless `resized` is given. That gives the lights for the size of the first board or, with
    `each`, for the size of every board. With `goal`, a cell may be `?`.
    """
    layout = None if resized else lights.layout
    headings.drop_end(text)
    empty_cells.find_empty_zeros(text)
    count = headings.take_count(text, layout, each)
    found = 0
    for section, stated, line in _sections(text, layout, each):
        if resized and (each or not found):
            lights = resized(stated or sizes.first_size(section, count.boards if count and not each else 1))
        if stated and stated != size_of_rows(lights.layout):
            raise Fault(line, other_size(stated, lights.layout))
        titles.settle(section, lights.layout, each)
        if section.empty_is_zero:
            empty_cells.cut_to_size(section, lights.layout)
        for board in assemble(section, lights, goal):
            found += 1
            yield board
    if count and count.boards != found:
        raise Fault(
            count.line, f"the first line promises {plural(count.boards, 'board')}, but the text holds {found:,}"
        )


def _sections(text: Passage, layout: Layout | None, each: bool) -> list[Section]:
    """The parts of a text whose boards have one size. `layout` is None where the boards are to give it."""
    if sections := headings.judges_pack(text, layout, each):
        return sections
    if each:
        titles.settle(text, None, each)
        for board in sizes.each_board(text):
            sections += headings.judges_pack(board, None, each) or [headings.take_size(board, None)]
    else:
        sections = [headings.take_size(text, layout)]
        if not (layout or sections[0].size):
            titles.settle(text, None, each)
    if text.empty_is_zero and not layout:
        empty_cells.cut_to_filled([section.text for section in sections if not section.size], each)
    return sections


def other_size(size: Size, layout: Layout) -> str:
    """The message for a stated size that is not the puzzle's."""
    rows, columns = size_of_rows(layout)
    mend = "use --size each" if layout.kind == "grid" else "mend it"
    return f"the size {size[0]}x{size[1]} is not the puzzle's, {rows}x{columns}; {mend}"
