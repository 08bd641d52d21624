"""Lays out rows and lines of text: whole, or within the width of a terminal."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from chef.errors import printable, shortened

_GAP = "  "
_WIDEST = 48  # a longer cell does not widen its column
_BELOW = " " * 6
_NARROWEST = 40
_LONGEST_WRAPPED = 20_000  # textwrap takes quadratic time on one long word


class Column(NamedTuple):
    heading: str
    is_number: bool = False
    # The turn in which it gives way where room is short, from 1. A cell that no longer fits goes below its row.
    yields: int = 0
    below: str = "{}"  # how it is written there


def aligned(columns: Sequence[Column], rows: Iterable[Sequence[str]], width: int | None = None) -> Iterator[str]:
    """Leaves out the columns that have nothing under their heading. To fit a width, the last keeps only its end."""
    by_column = zip(columns, zip(*rows))
    cells = {column: [column.heading, *map(printable, texts)] for column, texts in by_column if any(texts)}
    widths = {column: _widest(texts, _WIDEST) for column, texts in cells.items()}
    if width is None:
        return (_joined(row, widths) for row in zip(*cells.values()))
    return _fitted(cells, widths, columns[-1], max(width, _NARROWEST))


def wrapped(line: str, width: int | None) -> list[str]:
    """Later lines are indented further than the first."""
    line = printable(line)
    if width is None or len(line) <= width:
        return [line]
    indent = " " * (len(line) - len(line.lstrip()) + 4)
    text = shortened(line, _LONGEST_WRAPPED)
    return textwrap.wrap(text, max(width, _NARROWEST), subsequent_indent=indent, break_on_hyphens=False)


def _widest(texts: Iterable[str], most: int) -> int:
    return max((len(text) for text in texts if len(text) <= most), default=0)


def _joined(row: Iterable[str], widths: dict[Column, int]) -> str:
    padded = (
        text.rjust(size) if column.is_number else text.ljust(size)
        for text, (column, size) in zip(row, widths.items())
        if size
    )
    return _GAP.join(padded).rstrip()


def _fitted(cells: dict[Column, list[str]], widths: dict[Column, int], name: Column, width: int) -> Iterator[str]:
    """The other columns give way until names have a quarter of the width. Names then get all that is left."""

    def spare() -> int:
        return width + len(_GAP) - sum(size + len(_GAP) for size in widths.values() if size)

    for column in (column for column in widths if not column.yields):
        widths[column] = min(max(map(len, cells[column])), width // 4 if column == name else _WIDEST)
    for column in sorted((column for column in widths if column.yields), key=lambda column: column.yields):
        room = widths[column] + min(spare(), 0)
        widths[column] = _widest(cells[column], room) if room >= len(column.heading) else 0
    if spare() < 0:
        widths[max(widths, key=widths.__getitem__)] += spare()
    elif name in widths:
        widths[name] += spare()
    for number, row in enumerate(zip(*cells.values())):
        kept, below = [], []
        for text, (column, size) in zip(row, widths.items()):
            if len(text) > size and column.yields:
                below += [column.below.format(text)] * (number > 0)
                text = ""
            kept.append(text if len(text) <= size else f"...{text[3 - size :]}")
        yield _joined(kept, widths)
        yield from wrapped(_BELOW + "; ".join(below), width) if below else ()
