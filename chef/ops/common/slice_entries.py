"""The entries of a StridedSlice, and the many ways in which one slice can be written."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from chef.model.types import Shape
from chef.ops.drawing import Draw

# Each with the share of the drawn slices that may use it.
MASKS = {"begin_mask": 0.45, "end_mask": 0.45, "shrink_axis_mask": 0.3, "ellipsis_mask": 0.15, "new_axis_mask": 0.15}


class Entry(NamedTuple):
    begin: int = 0
    end: int = 0
    stride: int = 1
    masks: tuple[str, ...] = ()  # those that have its bit set


def masks_of(entries: Sequence[Entry]) -> dict[str, int]:
    return {mask: sum(1 << bit for bit, entry in enumerate(entries) if mask in entry.masks) for mask in MASKS}


def plain_entry(places: range, shift: int, size: int) -> Entry:
    """Takes the places, of which there are some, from an axis of `size` that starts `shift` later than theirs."""
    end = places[-1] - shift + (1 if places.step > 0 else -1)
    return Entry(places[0] - shift, end if end >= 0 else -size - 1, places.step)


def drawn_entries(draw: Draw, shape: Shape, block: Shape, offset: bool) -> list[Entry]:
    """They take elements from a block of that shape, or the whole of the axes that have no entry."""
    masks = [mask for mask, share in MASKS.items() if draw.option(mask, (0, 1), (1 - share, share))]
    strides = draw.choice([(1,), (1, 1, 2, 3), (1, -1), (1, 2, 3, 5, -1, -2, -3)], (3, 3, 2, 3))
    entries = []
    for size, length in zip(shape, block):
        if size and "shrink_axis_mask" in masks and draw.chance(0.4):
            entries.append(_index(draw, size, masks))
        else:
            entries.append(_range(draw, size, length, draw.choice(strides), masks, offset))
    if offset:
        return entries
    if "ellipsis_mask" in masks:
        first = draw.below(len(entries))
        entries[first : draw.integer(first + 1, len(entries))] = [Entry(masks=("ellipsis_mask",))]
    elif draw.chance(0.1):
        del entries[draw.integer(1, len(entries)) :]
    for _ in range(draw.integer(1, 2) if "new_axis_mask" in masks else 0):
        entries.insert(draw.integer(0, len(entries)), Entry(masks=("new_axis_mask",)))
    return entries


def _index(draw: Draw, size: int, masks: Collection[str]) -> Entry:
    index = draw.axis(size)
    # TensorFlow ignores the begin_mask of an index and LiteRT does not, so they agree on it only at 0.
    idle = ("end_mask", "begin_mask") if index == 0 else ("end_mask",)
    end = draw.integer(-size, size) if draw.chance(0.2) else index + 1
    return Entry(index, end, 1, ("shrink_axis_mask", *(mask for mask in idle if mask in masks and draw.chance(0.3))))


def _range(draw: Draw, size: int, length: int, stride: int, masks: Collection[str], offset: bool) -> Entry:
    low = draw.integer(0, size - length)
    if offset and not low and "end_mask" not in masks:
        stride = abs(stride)  # without that mask, LiteRT would count an end of -1 from the back
    start, stop = (low, low + length) if stride > 0 else (low + length - 1, low - 1)
    first, past_last = (0, size) if stride > 0 else (size - 1, -1)
    edges = {"begin_mask": start == first, "end_mask": stop == past_last}
    used = tuple(mask for mask, is_edge in edges.items() if is_edge and mask in masks and draw.chance(0.7))
    if offset:
        # No begin is clamped, which would leave open where the offset counts from.
        used = (*used, "end_mask") if stop < 0 and "end_mask" not in used else used
        return Entry(_bound(draw, start, size), stop - start, stride, used)
    if start == first and draw.chance(0.1):
        start -= 1 if stride > 0 else -1
    # A masked bound is any number, so that a kernel which reads it goes wrong.
    begin = draw.integer(-size, size) if "begin_mask" in used else _bound(draw, start, size)
    end = draw.integer(-size, size) if "end_mask" in used else _bound(draw, stop, size)
    return Entry(begin, end, stride, used)


def _bound(draw: Draw, place: int, size: int) -> int:
    """Counted from either end. Just outside the axis, any number that is clamped to there."""
    if 0 <= place < size:
        return draw.maybe_negative(place, size)
    excess = draw.choice((0, 1, (1 << 31) - 1 - size), (8, 1, 1))
    return size + excess if place >= 0 else -size - 1 - excess
