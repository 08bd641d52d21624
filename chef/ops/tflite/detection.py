"""Non-max suppression: of many scored boxes, it keeps the best that do not overlap."""

from typing import Any

import numpy as np

from chef.errors import Invalid
from chef.model.types import FLOAT32, INT32, Array, Shape, TensorType
from chef.numerics import boxes as nms
from chef.ops.base import Node, OpChef
from chef.ops.common.checks import require_rank
from chef.ops.drawing import Draw, Instance, given
from chef.ops.registry import register
from chef.ops.roles import Domain, Role, setting


def _padded(values: Any, shape: Shape, dtype: type[np.generic]) -> Array:
    """Followed by zeros, along the first axis."""
    padded = np.zeros(shape, dtype)
    padded[: len(values)] = values
    return padded


def _drawn_boxes(draw: Draw, count: int) -> Array:
    """On a grid, so that each overlap is a ratio of whole numbers up to 512. None is empty, and some may be flipped."""
    corners = draw.array((count, 2), -4, draw.choice((0, 4, 30)))
    boxes = np.hstack([corners, corners + draw.array((count, 2), 1, draw.choice((6, 16)))])
    if draw.chance(0.25):
        boxes[::2], boxes[::3] = boxes[::2, [2, 1, 0, 3]], boxes[::3, [0, 3, 2, 1]]
    return boxes / draw.choice((1, 32))


@register
class NonMaxSuppressionV4(OpChef):
    """The indices of the best boxes that overlap no better one too much, padded with zeros, and their count."""

    operands: tuple[Any, ...] = (
        "boxes",
        "scores",
        setting("max_output_size"),
        setting("iou_threshold", FLOAT32),
        setting("score_threshold", FLOAT32),
    )
    results: tuple[str, ...] = ("indices", "count")
    operand_types = {role.name: (role.type or FLOAT32,) for role in map(Role.parse, operands[1:])}
    drawn_precisions = ("float32",)
    frequency = 0.4
    defined_by = ("selected", "definition")

    def definition(self, op: Node, boxes: Array, scores: Array, *settings: Array) -> list[Array]:
        """The results are the indices of the chosen boxes, padded with zeros to `max_output_size`, and their count.

        Upstream: reference_ops::NonMaxSuppression.
        """
        indices, _ = self.selected(boxes, scores, *settings)
        return [_padded(indices, op.output().shape, np.int32), np.array(len(indices), np.int32)]

    def selected(self, boxes: Array, scores: Array, most: Array, *reals: Array) -> tuple[list[int], list[float]]:
        """A box is two opposite corners, (y, x, y, x). The overlap of two is their intersection over their union, or 0
        if either has no area. The candidates are the boxes whose score is above `score_threshold`.

        The best candidate is chosen, and all whose overlap with it is at least `iou_threshold` are dropped, until none
        is left or `max_output_size` are chosen. A chosen box stays a candidate, so one without area is chosen again.
        Equal scores are in the order that std::priority_queue of GNU's C++ library gives.
        """
        return nms.suppress_softly(boxes, scores, int(most), *map(float, reals))

    def types(self, op: Node) -> list[TensorType]:
        return [FLOAT32 if name == "scores" else INT32 for name in self.results]

    def shapes(self, op: Node) -> list[Shape]:
        count, corners = require_rank(op, "boxes", 2)
        if corners != 4:
            raise Invalid(f"{op.input('boxes')} must have 4 coordinates for each box", operand="boxes")
        if op.input("scores").shape != (count,):
            raise Invalid(f"{op.input('scores')} must have one score for each of {count} boxes", operand="scores")
        for role in self.roles[2:]:
            require_rank(op, role.name, 0)
        if (most := op.integers("max_output_size")[0]) < 0:
            raise Invalid(f"its max_output_size must not be negative, and is {most}", operand="max_output_size")
        if "scores" in self.results and op.input("sigma").is_constant:
            with op.warning_of_failure():
                _check_sigma(op.value("sigma"))
        return [() if name == "count" else (most,) for name in self.results]

    def domain(self, op: Node, position: int) -> Domain | None:
        name = self.role(position).name
        if name == "max_output_size":
            return Domain(1, max(op.input("scores").size, 1))
        return {"iou_threshold": Domain(0.1, 0.9), "score_threshold": Domain(-1, 0), "sigma": Domain(0, 1)}.get(name)

    def draw(self, draw: Draw) -> Instance:
        """No two scores are equal, and no overlap is on the threshold."""
        count, is_soft = draw.size(2, 300), "sigma" in self.positions and draw.chance(0.7)
        ranks = (
            np.array(draw.permutation(range(count))) + 1 - (0 if is_soft else draw.choice((0, count // 2, count + 1)))
        )
        least = (ranks.min() + draw.choice((0, count // 3)) - 0.5) / 512
        limits = [
            draw.choice((count, draw.size(2, 65), count + 3)),
            draw.choice((0.501, 0.001, 0.101, 0.301, 0.801, 0.999)),
            least,
        ]
        if "sigma" in self.positions:
            limits.append(draw.real(0.1, 1) if is_soft else 0)
        data = (given(values, constant=False) for values in (_drawn_boxes(draw, count), ranks / 512))
        return Instance(
            [*data, *(given(limit, constant=not draw.chance(0.15)) for limit in limits)], results=len(self.results)
        )


def _check_sigma(sigma: Array) -> None:
    if sigma < 0:
        raise Invalid(f"its sigma must not be negative, and is {sigma:g}", operand="sigma")


@register
class NonMaxSuppressionV5(NonMaxSuppressionV4):
    """NonMaxSuppressionV4 in which, for a positive `sigma`, a lesser overlap lowers a box's score."""

    operands = (*NonMaxSuppressionV4.operands, setting("sigma", FLOAT32))
    results = ("indices", "scores", "count")
    operand_types = {**NonMaxSuppressionV4.operand_types, "sigma": (FLOAT32,)}

    def definition(self, op: Node, boxes: Array, scores: Array, *settings: Array) -> list[Array]:
        """If `sigma` is positive, a lesser overlap with a chosen box multiplies a candidate's score by
        exp(-overlap^2 / (2 * sigma)), and it stays a candidate while that is above `score_threshold`. A negative
        `sigma` is an error.

        The results are the indices of the chosen boxes and their lowered scores, both padded with zeros to
        `max_output_size`, and their count.

        Upstream: reference_ops::NonMaxSuppression.
        """
        _check_sigma(settings[-1])
        (indices, lowered), shape = self.selected(boxes, scores, *settings), op.output().shape
        return [
            _padded(indices, shape, np.int32),
            _padded(lowered, shape, np.float32),
            np.array(len(indices), np.int32),
        ]
