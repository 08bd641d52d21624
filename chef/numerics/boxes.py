"""Non-max suppression. Boxes are float32 rows of (top, left, bottom, right).

LiteRT leaves the order of equal scores to the heaps of the C++ library. Python's `heapq` makes the same moves as GNU's,
which the Linux wheels use.
"""

import heapq
from dataclasses import dataclass

import numpy as np

from chef.model.types import Array


@dataclass(slots=True)
class _Entry:
    """Ordered by `key` alone, so that the heap settles ties."""

    key: float
    index: int
    seen: int = 0  # how many chosen boxes have lowered its score

    def __lt__(self, other: "_Entry") -> bool:
        return self.key < other.key


def overlaps(box: Array, boxes: Array) -> Array:
    """The intersection over union of a box with each of the others; 0 where either has no area."""
    (top, left, bottom, right), zero = boxes.T, np.float32(0)
    area, areas = (box[2] - box[0]) * (box[3] - box[1]), (bottom - top) * (right - left)
    height = np.minimum(bottom, box[2]) - np.maximum(top, box[0])
    width = np.minimum(right, box[3]) - np.maximum(left, box[1])
    shared = np.maximum(height, zero) * np.maximum(width, zero)
    return np.where((areas <= 0) | (area <= 0), zero, shared / (areas + area - shared))


def suppress(boxes: Array, scores: Array, most: int, iou_threshold: float, score_threshold: float) -> Array:
    """The indices of the best boxes that overlap no better one by more than the threshold. Ties go to the first."""
    eligible = np.flatnonzero(scores >= np.float32(score_threshold))
    ranked = eligible[np.argsort(-scores[eligible], kind="stable")]
    candidates, alive = np.asfortranarray(boxes[ranked]), np.ones(len(ranked), bool)
    chosen: list[int] = []
    while len(chosen) < most and alive.any():
        chosen.append(best := int(alive.argmax()))
        alive[overlaps(candidates[best], candidates) > np.float32(iou_threshold)] = False
        alive[best] = False
    return ranked[chosen]


def suppress_softly(
    boxes: Array, scores: Array, most: int, iou_threshold: float, score_threshold: float, sigma: float = 0
) -> tuple[list[int], list[float]]:
    """The chosen indices and their scores. Any two opposite corners give a box.

    A box is dropped if its overlap with a chosen one reaches the threshold; if `sigma` is positive, a lesser overlap
    multiplies its score by exp(-overlap**2 / (2 * sigma)).
    """
    boxes = np.hstack([np.minimum(boxes[:, :2], boxes[:, 2:]), np.maximum(boxes[:, :2], boxes[:, 2:])])
    dropped = np.zeros(len(boxes), bool)
    queue: list[_Entry] = []
    for index in np.flatnonzero(scores > np.float32(score_threshold)).tolist():
        heapq.heappush(queue, _Entry(-float(scores[index]), index))
    most = min(most, len(queue))
    chosen: list[int] = []
    chosen_scores: list[float] = []
    while queue and len(chosen) < most:
        entry = heapq.heappop(queue)
        if dropped[entry.index]:
            continue
        score = -entry.key
        if sigma > 0 and entry.seen < len(chosen):
            newest_first = chosen[entry.seen :][::-1]
            score = _decayed(score, overlaps(boxes[entry.index], boxes[newest_first]), sigma)
        seen = len(chosen)
        if score == -entry.key:
            chosen.append(entry.index)
            chosen_scores.append(score)
            dropped |= overlaps(boxes[entry.index], boxes) >= np.float32(iou_threshold)
        # As in LiteRT, a chosen box goes back too. It then drops itself, unless it has no area.
        if score > score_threshold:
            heapq.heappush(queue, _Entry(-score, entry.index, seen))
    return chosen, chosen_scores


def _decayed(score: float, ious: Array, sigma: float) -> float:
    factors = np.exp((np.float32(-0.5 / sigma) * ious * ious).astype(np.float64))
    return float(np.multiply.accumulate(np.append(score, factors).astype(np.float32))[-1])


def partial_argsort(scores: Array, count: int) -> list[int]:
    """The indices of the `count` highest scores, in the order of C++'s `partial_sort`."""
    entries = [_Entry(score, index) for index, score in enumerate(scores.tolist())]
    best = entries[:count]
    heapq.heapify(best)
    for entry in entries[count:]:
        heapq.heappushpop(best, entry)
    return [heapq.heappop(best).index for _ in range(count)][::-1]
