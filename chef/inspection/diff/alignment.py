"""Lining up two sequences, in time that grows with their length and not with its square."""

from bisect import bisect_left
from collections.abc import Hashable, Sequence
from typing import NamedTuple

# A search that needs more edits settles for the path that got furthest, and starts again from there.
_EDITS = 32


class _Path(NamedTuple):
    """Ends at (x, y), with a run of `length` equal items."""

    x: int
    y: int
    length: int
    before: "_Path | None"


def common_subsequence(a: Sequence[Hashable], b: Sequence[Hashable]) -> list[tuple[int, int]]:
    """Pairs of places with equal items, by Myers's algorithm: the most there can be, unless edits are many."""

    def slide(x: int, y: int, before: _Path | None) -> _Path:
        length = 0
        while x + length < len(a) and y + length < len(b) and a[x + length] == b[y + length]:
            length += 1
        return _Path(x + length, y + length, length, before)

    best = slide(0, 0, None)
    while best.x < len(a) and best.y < len(b):
        front = [best]
        for _ in range(_EDITS):
            diagonals: dict[int, tuple[int, int, _Path]] = {}
            for path in front:
                for x, y in ((path.x + 1, path.y), (path.x, path.y + 1)):
                    if x <= len(a) and y <= len(b) and (x - y not in diagonals or x > diagonals[x - y][0]):
                        diagonals[x - y] = x, y, path
            front = [slide(*step) for step in diagonals.values()]
            best = max(front, key=lambda path: path.x + path.y)
            if (best.x, best.y) == (len(a), len(b)):
                break
    pairs: list[tuple[int, int]] = []
    last: _Path | None = best
    while last:
        pairs += ((last.x - back, last.y - back) for back in range(1, last.length + 1))
        last = last.before
    return pairs[::-1]


def in_order(pairs: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """Of pairs sorted by their first places, the most whose second places rise too."""
    ends: list[int] = []  # for each length, the pair with the lowest second place that ends such a sequence
    before: list[int] = []
    for index, (_, place) in enumerate(pairs):
        length = bisect_left(ends, place, key=lambda end: pairs[end][1])
        before.append(ends[length - 1] if length else -1)
        ends[length : length + 1] = [index]
    kept = []
    index = ends[-1] if ends else -1
    while index >= 0:
        kept.append(pairs[index])
        index = before[index]
    return kept[::-1]
