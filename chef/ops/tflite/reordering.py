"""Ops that put the same elements in another order."""

import numpy as np

from chef.arithmetics.common import copying
from chef.errors import Invalid
from chef.model import Quantization
from chef.model.types import BFLOAT16, BOOL, FLOAT16, INT4, INT8, INT16, UINT4, Array, Shape
from chef.ops.base import Certainties, Kernel, Node
from chef.ops.common import checks
from chef.ops.common.checks import COMMON, FLOAT8, INDEX, WORDS
from chef.ops.common.drawn import index_type
from chef.ops.common.drawn_movement import (
    drawn_setting,
    some_negative,
)
from chef.ops.common.movement import Movement, exactly, wanted_shape
from chef.ops.drawing import Draw, Instance, Operand
from chef.ops.registry import register
from chef.ops.roles import Domain, setting


@register
class Transpose(Movement):
    """Axis i of the result is axis perm[i] of the input."""

    operands = ("input", setting("perm"))
    accepts = (*WORDS, INT4, UINT4)
    versions = {INT8: 2, BOOL: 3, INT16: 5, INT4: 7, BFLOAT16: 8, FLOAT16: 9}
    frequency = 3

    def version(self, op: Node) -> int:
        rank = op.input().rank
        return max(super().version(op), 8 if rank > 6 else {5: 4, 6: 6}.get(rank, 1))

    def _permutation(self, op: Node) -> list[int]:
        x = op.input()
        checks.require_shape(op, "perm", (x.rank,))
        axes = [checks.axis_of(x, axis, operand="perm") for axis in op.integers("perm")]
        if len(set(axes)) != x.rank:
            raise Invalid(f"the permutation {op.integers('perm')} repeats an axis of {x}", operand="perm")
        return axes

    def shapes(self, op: Node) -> Shape:
        return tuple(op.input().shape[axis] for axis in self._permutation(op))

    def definition(self, op: Node, x: Array, perm: Array) -> Array:
        """result[i0, i1, ...] = input[j], where j[perm[k]] = ik. A negative axis counts from the end.

        Upstream: reference_ops::Transpose.
        """
        return x.transpose(perm.tolist()).copy()

    def quantization(self, op: Node, position: int) -> Quantization | None:
        quant = op.input().quant
        if quant is None or len(quant.scale) < 2 or not op.input("perm").is_constant:
            return quant
        channel_axis = checks.axis_of(op.input(), quant.quantized_dimension)
        return quant._replace(quantized_dimension=self._permutation(op).index(channel_axis))

    def setting_domain(self, op: Node, name: str) -> Domain | None:
        """Pairs the axes of both shapes in the order of their sizes."""
        before, after = (np.argsort(shape, kind="stable") for shape in (op.input().shape, wanted_shape(op)))
        return exactly(before[after.argsort()])

    def is_identity(self, op: Node, certain: Certainties) -> bool:
        return (axes := certain.values(op.input("perm"))) is not None and axes.tolist() == list(range(axes.size))

    def draw(self, draw: Draw) -> Instance:
        shape = draw.input_shape(2 if draw.chance(0.95) else 1, 8, may_be_empty=True)
        axes = draw.permutation(range(len(shape)))
        if axes == sorted(axes) and draw.chance(0.8):
            axes.reverse()
        return Instance([Operand(shape), drawn_setting(draw, some_negative(draw, axes, len(shape)))])


@register
class ReverseV2(Movement):
    """Reverses the order of the elements along each of the axes."""

    operands = ("input", setting("axis"))
    accepts = (*COMMON, BOOL, BFLOAT16)
    versions = {BOOL: 2, INT8: 3, **dict.fromkeys(FLOAT8, 4)}

    def _axes(self, op: Node) -> list[int]:
        axes = sorted(checks.axis_of(op.input(), axis, operand="axis") for axis in op.integers("axis"))
        if len(set(axes)) != len(axes):
            raise Invalid(f"{op.integers('axis')} repeats an axis of {op.input()}", operand="axis")
        if axes and axes[-1] - axes[0] >= len(axes):
            op.warn(f"{op.arithmetic.runtime} reverses only neighbouring axes, and refuses {axes}", "refused")
        return axes

    def shapes(self, op: Node) -> Shape:
        checks.require_rank(op, "axis", 1)
        copying.warn_if_empty(op)
        if not op.input("axis").size:
            op.warn(f"{op.arithmetic.runtime} crashes on {op.input('axis')}, which names no axis", "refused")
        elif op.input("axis").is_constant:
            self._axes(op)
        return op.input().shape

    def definition(self, op: Node, x: Array, axis: Array) -> Array:
        """result[..., i, ...] = input[..., n - 1 - i, ...] along each listed axis, whose size is n.

        No axis may be listed twice. Stock runtimes fail on an empty input, on an empty list, and on axes that are not
        neighbours.

        Upstream: reference_ops::Reverse.
        """
        return np.flip(x, tuple(axis.tolist())).copy()

    def prepare(self, op: Node) -> Kernel:
        self._axes(op)  # judges axes that are no constants too
        return super().prepare(op)

    def setting_domain(self, op: Node, name: str) -> Domain | None:
        return exactly(np.arange(op.length("axis")))

    def draw(self, draw: Draw) -> Instance:
        shape = draw.input_shape(1, 8)
        first = draw.below(len(shape))
        axes = draw.permutation(range(first, draw.integer(first + 1, len(shape))))
        return Instance([Operand(shape), drawn_setting(draw, some_negative(draw, axes, len(shape)))])


@register
class ReverseSequence(Movement):
    """Reverses the first seq_lengths[b] elements along `seq_dim`, for each b along `batch_dim`."""

    operands = ("input", setting("seq_lengths"))
    accepts = tuple(kind for kind in COMMON if kind != INT8)
    operand_types = {"seq_lengths": INDEX}
    frequency = 0.4

    def _axes(self, op: Node) -> tuple[int, int]:
        """Of the batch and of the sequence."""
        for option in ("batch_dim", "seq_dim"):
            if not 0 <= op.options[option] < op.input().rank:
                raise Invalid(f"{option} {op.options[option]} is out of range for {op.input()}", option=option)
        if op.options["batch_dim"] == op.options["seq_dim"]:
            raise Invalid(f"batch_dim and seq_dim are both {op.options['seq_dim']}", option="seq_dim")
        return op.options["batch_dim"], op.options["seq_dim"]

    def shapes(self, op: Node) -> Shape:
        batch_axis, sequence_axis = self._axes(op)
        checks.require_shape(op, "seq_lengths", (op.input().shape[batch_axis],))
        if op.input("seq_lengths").is_constant and op.input().size:
            with op.warning_of_failure():
                _check_lengths(op.value("seq_lengths"), op.input().shape[sequence_axis])
        return op.input().shape

    def definition(self, op: Node, x: Array, seq_lengths: Array) -> Array:
        """With b along `batch_dim`, t along `seq_dim` and n = seq_lengths[b]: result[b, t] = input[b, n - 1 - t] if t <
        n, and else input[b, t].

        A negative length counts as 0. One that passes the end of the sequence is an error.

        Upstream: reference_ops::ReverseSequence.
        """
        if not x.size:
            return x
        axes, lengths = self._axes(op), seq_lengths[:, None]
        b, t = np.ogrid[: x.shape[axes[0]], : x.shape[axes[1]]]
        _check_lengths(lengths, t.size)
        sequences = np.moveaxis(x, axes, (0, 1))[b, np.where(t < lengths, lengths - 1 - t, t)]
        return np.moveaxis(sequences, (0, 1), axes).copy()

    def setting_domain(self, op: Node, name: str) -> Domain | None:
        return Domain(0, op.input().shape[self._axes(op)[1]])

    def draw(self, draw: Draw) -> Instance:
        shape = draw.input_shape(2)
        axes = range(len(shape))
        sequence_axis = draw.option("seq_dim", axes, [4 if size > 1 else 1 for size in shape])
        batch_axis = draw.option("batch_dim", [axis for axis in axes if axis != sequence_axis])
        draw.require(batch_axis in axes)
        lengths = Operand((shape[batch_axis],), index_type(draw), constant=not draw.chance())
        return Instance([Operand(shape), lengths], {"batch_dim": batch_axis, "seq_dim": sequence_axis})


def _check_lengths(lengths: Array, steps: int) -> None:
    if lengths.max() > steps:
        raise Invalid(f"a length of {lengths.max()} passes the end of a sequence of {steps}", operand="seq_lengths")
