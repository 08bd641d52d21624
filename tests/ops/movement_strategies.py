"""Draws any form that LiteRT runs of each op that moves data.

Each function takes Hypothesis's `draw`, and `x`, which makes a data operand of a given shape.
"""

from typing import NamedTuple

import numpy as np
from hypothesis import strategies as st

from tests.oracle import constant

FORMS = {}


class Form(NamedTuple):
    operands: list
    options: dict = {}
    results: int = 1


def form_of(*names):
    def add(function):
        FORMS.update(dict.fromkeys(names, function))
        return function

    return add


def full_shape(draw, least=0, most=5):
    return [draw(st.integers(1, 4)) for _ in range(draw(st.integers(least, most)))]


def any_shape(draw, least=0, most=5):
    """One in eight has an empty axis."""
    shape = full_shape(draw, least, most)
    if shape and draw(st.integers(0, 7)) == 7:
        shape[any_axis(draw, len(shape))] = 0
    return shape


def any_axis(draw, rank):
    return draw(st.integers(-rank, rank - 1))


def maybe_negative(draw, axes, rank):
    return [axis - rank * (draw(st.integers(0, 3)) == 3) for axis in axes]


def int32(values):
    return constant("int32", values)


def index_type(draw, *others):
    return draw(st.sampled_from(["int32", "int64", *others]))


def indices_below(draw, shape, bounds):
    return np.random.default_rng(draw(st.integers(0, 999))).integers(0, bounds, shape)


def pairs_up_to(draw, limits):
    return np.reshape([draw(st.integers(0, limit)) for limit in limits for _ in range(2)], (-1, 2))


def resized(shape, axis, size):
    shape = list(shape)
    shape[axis] = size
    return shape


@form_of("Reshape")
def reshape(draw, x):
    shape = any_shape(draw)
    new = draw(st.permutations(shape))
    if len(new) > 1 and draw(st.booleans()):
        new = [new[0] * new[1], *new[2:]]
    if new and all(new) and draw(st.booleans()):
        new = resized(new, any_axis(draw, len(new)), -1)
    if new == [0] or draw(st.booleans()):
        return Form([x(*shape), int32(new)])
    return Form([x(*shape)], {"new_shape": tuple(new)})


@form_of("Squeeze")
def squeeze(draw, x):
    shape = [draw(st.sampled_from([1, size])) for size in any_shape(draw)]
    axes = [axis for axis, size in enumerate(shape) if size == 1 and draw(st.booleans())]
    return Form([x(*shape)], {"squeeze_dims": tuple(maybe_negative(draw, axes, len(shape)))})


@form_of("ExpandDims")
def expand_dims(draw, x):
    shape = any_shape(draw)
    return Form([x(*shape), constant(index_type(draw), any_axis(draw, len(shape) + 1))])


@form_of("Transpose")
def transpose(draw, x):
    shape = any_shape(draw, 1, 7)
    return Form([x(*shape), int32(maybe_negative(draw, draw(st.permutations(range(len(shape)))), len(shape)))])


@form_of("ReverseV2")
def reverse(draw, x):
    shape = full_shape(draw, 1)
    first = draw(st.integers(0, len(shape) - 1))
    axes = draw(st.permutations(range(first, draw(st.integers(first + 1, len(shape))))))
    return Form([x(*shape), int32(maybe_negative(draw, axes, len(shape)))])


@form_of("ReverseSequence")
def reverse_sequence(draw, x):
    shape = full_shape(draw, 2)
    batch, sequence, *_ = draw(st.permutations(range(len(shape))))
    lengths = constant(index_type(draw), indices_below(draw, shape[batch], shape[sequence] + 1))
    return Form([x(*shape), lengths], {"batch_dim": batch, "seq_dim": sequence})


@form_of("Concatenation")
def concatenation(draw, x):
    shape = any_shape(draw, 1)
    axis, lengths = any_axis(draw, len(shape)), draw(st.lists(st.integers(0, 4), min_size=1, max_size=4))
    return Form([x(*resized(shape, axis, length)) for length in lengths], {"axis": axis})


@form_of("Pack")
def pack(draw, x):
    shape, parts = any_shape(draw), draw(st.integers(1, 4))
    return Form([x(*shape) for _ in range(parts)], {"axis": any_axis(draw, len(shape) + 1), "values_count": parts})


@form_of("Unpack")
def unpack(draw, x):
    shape = full_shape(draw, 1)
    axis, parts = any_axis(draw, len(shape)), draw(st.integers(1, 4))
    return Form([x(*resized(shape, axis, parts))], {"axis": axis, "num": parts}, parts)


@form_of("Split")
def split(draw, x):
    shape = any_shape(draw, 1)
    axis, parts = any_axis(draw, len(shape)), draw(st.integers(1, 4))
    return Form(
        [constant(index_type(draw), axis), x(*resized(shape, axis, parts * shape[axis]))], {"num_splits": parts}, parts
    )


@form_of("SplitV")
def split_v(draw, x):
    shape = any_shape(draw, 1)
    axis, lengths = any_axis(draw, len(shape)), draw(st.lists(st.integers(0, 3), min_size=1, max_size=4))
    stated = resized(lengths, any_axis(draw, len(lengths)), -1) if draw(st.booleans()) else lengths
    operands = [x(*resized(shape, axis, sum(lengths))), constant(index_type(draw), stated), int32(axis)]
    return Form(operands, {"num_splits": len(lengths)}, len(lengths))


@form_of("Slice")
def slice_(draw, x):
    shape, kind = any_shape(draw), index_type(draw)
    size = [draw(st.integers(min(whole, 1), whole)) for whole in shape]
    begin = [draw(st.integers(0, whole - part)) for whole, part in zip(shape, size)]
    size = [draw(st.sampled_from([part, -1])) for part in size]
    return Form([x(*shape), constant(kind, begin), constant(kind, size)])


@form_of("StridedSlice")
def strided_slice(draw, x):
    shape = any_shape(draw, 1, 4)
    options = dict.fromkeys(["begin_mask", "end_mask", "ellipsis_mask", "new_axis_mask", "shrink_axis_mask"], 0)
    skipped = range(*sorted(draw(st.integers(0, len(shape))) for _ in range(2)))
    entries = []

    def add(entry, *masks):
        for mask in masks:
            options[mask] |= 1 << len(entries)
        entries.append(entry)

    for axis, size in enumerate(shape):
        if axis in skipped:
            if axis == skipped.start and (not entries or skipped.stop < len(shape) or draw(st.booleans())):
                add((0, 0, 1), "ellipsis_mask")
            continue
        step = draw(st.sampled_from(["range", "range", "new axis", "index" if size else "range"]))
        if step == "new axis":
            add((0, 0, 1), "new_axis_mask")
        masks = [mask for mask in ("begin_mask", "end_mask") if draw(st.booleans())]
        bounds = st.integers(-size - 1, size + 1)
        if step == "index":
            add((any_axis(draw, size), draw(bounds), 1), "shrink_axis_mask", *masks)
        else:
            add((draw(bounds), draw(bounds), draw(st.sampled_from([1, -1, 2, -2, 3]))), *masks)
    return Form([x(*shape), *map(int32, np.reshape(entries, (-1, 3)).T)], options)


@form_of("DynamicUpdateSlice")
def dynamic_update_slice(draw, x):
    shape = any_shape(draw)
    update = [draw(st.integers(min(whole, 1), whole)) for whole in shape]
    return Form([x(*shape), x(*update), constant(index_type(draw), [draw(st.integers(-2, 5)) for _ in shape])])


@form_of("Pad", "PadV2")
def pad(draw, x):
    shape = any_shape(draw)
    paddings = constant(index_type(draw, "int8", "int16"), pairs_up_to(draw, [2] * len(shape)))
    return Form([x(*shape), paddings, x()][: draw(st.integers(2, 3))])


@form_of("MirrorPad")
def mirror_pad(draw, x):
    shape, mode = full_shape(draw, 1, 4), draw(st.sampled_from(["REFLECT", "SYMMETRIC"]))
    paddings = pairs_up_to(draw, [size - (mode == "REFLECT") for size in shape])
    return Form([x(*shape), constant(index_type(draw), paddings)], {"mode": mode})


@form_of("Dilate")
def dilate(draw, x):
    shape = full_shape(draw, 1, 4)
    return Form([x(*shape), int32([draw(st.integers(1, 3)) for _ in shape]), x()])


@form_of("BroadcastTo")
def broadcast_to(draw, x):
    shape = any_shape(draw, most=7)
    kept = shape[draw(st.integers(0, len(shape))) :]
    return Form([x(*(draw(st.sampled_from([size, 1])) for size in kept)), constant(index_type(draw), shape)])


@form_of("Tile")
def tile(draw, x):
    shape = any_shape(draw, most=4)
    return Form([x(*shape), constant(index_type(draw), any_shape(draw, len(shape), len(shape)))])


@form_of("Fill")
def fill(draw, x):
    return Form([constant(index_type(draw), any_shape(draw)), x()])


@form_of("ZerosLike")
def zeros_like(draw, x):
    return Form([x(*any_shape(draw))])


@form_of("OneHot")
def one_hot(draw, x):
    shape, depth = any_shape(draw, most=3), draw(st.integers(0, 5))
    indices = constant(index_type(draw), indices_below(draw, shape, depth + 2) - 1)
    return Form([indices, int32(depth), x(), x()], {"axis": draw(st.integers(-1, len(shape)))})


@form_of("Gather")
def gather(draw, x):
    shape = any_shape(draw, 1, 4)
    axis = draw(st.integers(0, len(shape) - 1))
    shape[axis] = shape[axis] or 1
    batch_dims, picks = draw(st.integers(0, axis)), any_shape(draw, most=2)
    indices = constant(index_type(draw, "int16"), indices_below(draw, shape[:batch_dims] + picks, shape[axis]))
    if picks and draw(st.booleans()):
        batch_dims = -len(picks)
    return Form([x(*shape), indices], {"axis": maybe_negative(draw, [axis], len(shape))[0], "batch_dims": batch_dims})


def coordinates(draw):
    """The sizes of the indexed axes and of the others, and indices."""
    indexed, rest = full_shape(draw, 1, 3), any_shape(draw, most=2)
    return indexed, rest, indices_below(draw, [*any_shape(draw, most=2), len(indexed)], indexed)


@form_of("GatherNd")
def gather_nd(draw, x):
    indexed, rest, indices = coordinates(draw)
    return Form([x(*indexed, *(size or 1 for size in rest)), constant(index_type(draw, "int16"), indices)])


@form_of("ScatterNd")
def scatter_nd(draw, x):
    indexed, rest, indices = coordinates(draw)
    indices = indices if rest else np.atleast_2d(indices)
    return Form([int32(indices), x(*indices.shape[:-1], *rest), int32(indexed + rest)])


@form_of("SparseToDense")
def sparse_to_dense(draw, x):
    shape, count = full_shape(draw, 1, 4), draw(st.integers(0, 6))
    indices = indices_below(draw, (count, len(shape)), shape)
    if len(shape) == 1 and draw(st.booleans()):
        indices = indices.squeeze()
    values = x(count) if draw(st.booleans()) else x()
    operands = [constant(index_type(draw), indices), constant(index_type(draw), shape), values, x()]
    return Form(operands, {"validate_indices": draw(st.booleans())})


@form_of("SpaceToDepth")
def space_to_depth(draw, x):
    (batch, height, width, depth), block = any_shape(draw, 4, 4), draw(st.integers(1, 3))
    return Form([x(batch, height * block, width * block, depth)], {"block_size": block})


@form_of("DepthToSpace")
def depth_to_space(draw, x):
    (batch, height, width, depth), block = any_shape(draw, 4, 4), draw(st.integers(1, 3))
    return Form([x(batch, height, width, depth * block * block)], {"block_size": block})


def tiling(draw):
    """The shape of an image in blocks, the block, and margins that leave some of the image."""
    batch, *counts, depth = any_shape(draw, 3, 4)
    block = [draw(st.integers(1, 3)) for _ in counts]
    margins = pairs_up_to(draw, [max(count * step - 1, 0) // 2 for count, step in zip(counts, block)])
    return batch, counts, depth, block, margins


@form_of("SpaceToBatchND")
def space_to_batch(draw, x):
    batch, counts, depth, block, paddings = tiling(draw)
    space = np.multiply(counts, block) - paddings.sum(axis=1)
    return Form([x(batch, *space.tolist(), depth), int32(block), int32(paddings)])


@form_of("BatchToSpaceND")
def batch_to_space(draw, x):
    batch, counts, depth, block, crops = tiling(draw)
    return Form([x(batch * int(np.prod(block)), *counts, depth), int32(block), int32(crops)])


@form_of("MatrixDiag")
def matrix_diag(draw, x):
    return Form([x(*any_shape(draw, 1, 4))])


@form_of("MatrixSetDiag")
def matrix_set_diag(draw, x):
    *batch, rows, columns = shape = any_shape(draw, 2)
    return Form([x(*shape), x(*batch, min(rows, columns))])
