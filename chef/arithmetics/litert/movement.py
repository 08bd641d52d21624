"""LiteRT's limits for the ops that move data or call graphs."""

import math

from chef.arithmetics.common import copying
from chef.arithmetics.declarations import limit
from chef.arithmetics.view import Op
from chef.model.small_floats import SMALL_FLOATS
from chef.model.types import COMPLEX64, COMPLEX128, INT4, INT8, INT32, INT64, STRING

eight_axes = copying.rank_limit(8, "Squeeze", "Transpose", "ReverseV2", "DynamicUpdateSlice")
five_axes = copying.rank_limit(5, *copying.PADS)


@limit(*copying.VERIFIED)
def shared_quantization(op: Op) -> None:
    """Refuses data and results that differ in scale or zero point."""
    if pair := op.chef.differing_quantization(op):
        op.warn(f"{pair}, which LiteRT refuses", "refused")
    elif (x := op.input(op.chef.lead)).is_quantized and not op.output().is_quantized:
        op.warn(f"LiteRT refuses {op.output()}, which lacks the quantization of {x}", "refused")


@limit(*copying.PADS)
def quantization_of_padding(op: Op) -> None:
    """Refuses `constant_values` whose scale or zero point is not the result's."""
    copying.check_pad_quantization(op, verifies_value=True)


@limit("ExpandDims", "Fill", "MirrorPad", "SpaceToBatchND", "BatchToSpaceND")
def symmetric_int16(op: Op) -> None:
    """Refuses int16 whose zero point is not 0."""
    copying.warn_of_int16_zero_point(op)


@limit("Unpack", "ReverseSequence", needs_shapes=True)
def empty_input(op: Op) -> None:
    """Fails on an empty input."""
    copying.warn_if_empty(op)


@limit("MirrorPad", needs_shapes=True)
def empty_reflection(op: Op) -> None:
    """Fails on an empty input in the mode REFLECT."""
    if op.options["mode"] == "REFLECT":
        copying.warn_if_empty(op)


@limit("Dilate", needs_shapes=True)
def empty_dilated_axis(op: Op) -> None:
    """Fails on an empty axis whose dilation is above 1."""
    if any(not size and step > 1 for size, step in zip(op.input().shape, op.integers("dilations"))):
        copying.warn_if_empty(op)


@limit("Fill")
def narrow_dims(op: Op) -> None:
    """Refuses int8 and int16 dims."""
    if (dims := op.input("dims")).type not in (INT32, INT64):
        op.warn(f"only TFLM takes {dims}; LiteRT needs int32 or int64", "refused")


@limit("ZerosLike")
def int8_zeros(op: Op) -> None:
    """Refuses int8."""
    if op.input().type == INT8:
        op.warn("LiteRT refuses int8; only TFLM has it", "refused")


@limit("OneHot")
def negative_axis(op: Op) -> None:
    """Refuses an axis below -1."""
    if op.options["axis"] < -1:
        op.warn(f"LiteRT refuses axis {op.options['axis']}: the only negative one that it takes is -1", "refused")


@limit("Reshape", needs_shapes=True)
def stated_shape(op: Op) -> None:
    """Refuses a shape that only the result declares."""
    if not op.chef.has_shape_operand(op) and not op.options["new_shape"] and op.input().size != 1:
        op.warn("it has no int32 shape operand or new_shape; LiteRT refuses it, and only TFLM runs it", "refused")


@limit("Transpose", needs_shapes=True)
def transposed_scalar(op: Op) -> None:
    """Leaves the result of a scalar unwritten."""
    if op.input().rank == 0:
        op.warn("LiteRT leaves the result of a scalar unwritten", "miscomputed")


@limit("Concatenation", needs_shapes=True)
def joined_scalars(op: Op) -> None:
    """Refuses scalars unless all are constant."""
    if op.input().rank == 0 and not all(part.is_constant for part in op.inputs):
        op.warn("LiteRT joins scalars only if they are constant; Pack takes any", "refused")


@limit("Slice", needs_shapes=True)
def slice_settings(op: Op) -> None:
    """Refuses a `begin` and a `size` that differ in type, and may refuse more values than the input has axes."""
    x, begin, size = op.inputs
    if begin.type != size.type:
        op.warn(f"LiteRT refuses {begin} and {size}, which differ in type", "refused")
    for setting in begin, size:
        if setting.size > x.rank:
            op.warn(f"{setting} is too long for {x}, which LiteRT may refuse", "refused")


@limit("StridedSlice", needs_shapes=True)
def spare_new_axes(op: Op) -> None:
    """Loses an axis if `new_axis_mask` has a bit set past the last entry, and there is no ellipsis."""
    axes = op.input().rank + len(op.chef.marked(op, "new_axis_mask"))
    if op.options["new_axis_mask"] % (1 << axes) >> op.input("begin").size and not op.chef.marked(op, "ellipsis_mask"):
        op.warn("new_axis_mask marks more entries than there are, which makes LiteRT lose an axis", "miscomputed")


@limit("StridedSlice", needs_shapes=True)
def offsets(op: Op) -> None:
    """With `offset`, misreads the lengths unless each entry is for one axis.

    It then sizes the result by the offsets, but copies up to the edge under `end_mask` and counts a negative end from
    the back. So it may copy more than it has room for, or less, or nothing.
    """
    if not op.options["offset"]:
        return
    x, ellipses = op.input(), op.chef.marked(op, "ellipsis_mask")
    if ellipses or op.chef.marked(op, "new_axis_mask") or op.input("begin").size < x.rank:
        op.warn(f"with offset, LiteRT misreads the lengths unless each entry is for one axis of {x}", "miscomputed")
    entries = [
        (entry, x.shape[axes.start])
        for entry, axes in enumerate(op.chef.entry_axes(op))
        if axes and axes.start < x.rank and entry not in ellipses
    ]
    masked = op.chef.marked(op, "end_mask")
    if not op.input("begin").is_constant:  # `end_mask` can be judged before a run tells the place
        for entry, size in entries:
            if entry in masked:
                _check_offset(op, entry, size, None)
    for entry, size in entries:
        _check_offset(op, entry, size, op.integers("begin"))


def _check_offset(op: Op, entry: int, size: int, begin: list[int] | None) -> None:
    if not isinstance(places := op.chef.step(op, entry, size, begin), range):
        return
    stop = None if op.options["end_mask"] >> entry & 1 else places.stop
    if places and stop is not None and stop < 0:
        op.warn(f"entry {entry}'s offset ends before its axis: LiteRT writes no result", "miscomputed")
    elif places != range(places.start, range(size)[: stop : places.step].stop, places.step):
        op.warn(f"LiteRT sizes entry {entry} by its offset, copies another length and may crash", "refused")


@limit("Gather", needs_shapes=True)
def gathered_slices(op: Op) -> None:
    """Refuses strings that are no vector. Copies whole bytes, so int4 slices of an odd size get wrong values."""
    if (x := op.input()).type == STRING and x.rank > 1:
        op.warn(f"LiteRT gathers strings only from a vector, and refuses {x}", "refused")
    if x.type == INT4 and math.prod(x.shape[op.chef.axes(op)[0] + 1 :]) % 2:
        op.warn(f"LiteRT copies whole bytes, and gives wrong values for the odd slices of {x}", "miscomputed")


@limit("GatherNd", needs_shapes=True)
def no_coordinates(op: Op) -> None:
    """Refuses indices whose last axis is empty."""
    if not (indices := op.input("indices")).shape[-1]:
        op.warn(f"LiteRT refuses {indices}, which has no coordinates", "refused")


@limit("ScatterNd", needs_shapes=True)
def scalar_update(op: Op) -> None:
    """Refuses a scalar as the updates."""
    if (updates := op.input("updates")).rank == 0:
        op.warn(f"LiteRT refuses the scalar {updates}; give it and {op.input()} a leading axis of 1", "refused")


@limit("SparseToDense", needs_shapes=True)
def dense_rank(op: Op) -> None:
    """Refuses a result of more than 4 axes."""
    if op.input("shape").size > 4:
        op.warn(f"LiteRT fills up to 4 axes, and refuses the shape {op.integers('shape')}", "refused")


@limit("HashtableLookup", needs_shapes=True)
def rows_of_strings(op: Op) -> None:
    """Refuses strings that are no vector."""
    if (values := op.input("values")).type == STRING and values.rank > 1:
        op.warn(f"LiteRT refuses {values}, since it needs one string for each key", "refused")


@limit("While")
def loop_graphs(op: Op) -> None:
    """Refuses a condition of rank 2 or more, and one graph as both the condition and the body."""
    cond, body = op.chef.callees(op)
    if (condition := op.chef.returned(op, cond, 1)[0]).rank > 1:
        op.warn(f"LiteRT refuses its condition, {condition}, which must have rank 0 or 1", "refused")
    if cond == body:
        op.warn("LiteRT refuses a loop whose condition and body are one graph", "refused")


@limit("StablehloCase")
def other_graphs(op: Op) -> None:
    """Takes every graph but the first for a branch, and so may refuse a model that has others.

    If a branch has other scales than the operator's own tensors, the values are not those of the branch alone.
    """
    if set(op.chef.callees(op)) != set(range(1, len(op.model.subgraphs))):
        op.warn("LiteRT takes every graph but the first for a branch, and may refuse the model", "refused")


@limit("StablehloComposite")
def composite_options(op: Op) -> None:
    """Refuses one without `name` or `composite_attributes`."""
    for option in "name", "composite_attributes":
        if op.options[option] is None:
            op.warn(f"LiteRT refuses a composite without the option {option}", "refused")


@limit("StablehloGather")
def gathered_type(op: Op) -> None:
    """Has no kernel for complex128."""
    if op.input().type == COMPLEX128:
        op.warn(f"LiteRT has no kernel for {op.input()}", "refused")


@limit("StablehloScatter")
def scatter_kernels(op: Op) -> None:
    """Has no kernel for complex numbers, bfloat16 or float8. Refuses to combine updates with an op of TFLite's own."""
    if op.input().type in (COMPLEX64, COMPLEX128, *SMALL_FLOATS):
        op.warn(f"LiteRT has no kernel for {op.input()}", "refused")
    for operator in op.model.subgraphs[op.options["update_computation_subgraph_index"]].operators:
        if not operator.code.startswith("STABLEHLO_"):
            op.warn(f"LiteRT refuses to combine updates with {operator.code}; it needs the StableHLO op", "refused")


@limit("StablehloGather", "StablehloScatter", needs_shapes=True)
def indexed_ranks(op: Op) -> None:
    """Refuses a scalar input, and one of more than 8 axes. Reads past the shape of the indices if `index_vector_dim`
    is their rank.
    """
    if not 1 <= op.input().rank <= 8:
        op.warn(f"LiteRT refuses {op.input()}, since it needs a rank from 1 to 8", "refused")
    if op.options["index_vector_dim"] == (indices := op.input("indices")).rank:
        op.warn(f"LiteRT reads past the shape of {indices}, since index_vector_dim is its rank", "miscomputed")
