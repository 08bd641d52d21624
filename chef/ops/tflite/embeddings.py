"""Rows of a table, chosen by number."""

import itertools
import math

import numpy as np

from chef import limits
from chef.errors import Invalid, Unsupported
from chef.model import Quantization, Tensor
from chef.model.types import FLOAT16, FLOAT32, INT2, INT4, INT8, INT32, STRING, UINT8, Array, Shape, TensorType
from chef.ops.base import Kernel, Node, OpChef
from chef.ops.common import blockwise, drawn_weights
from chef.ops.common.checks import require_least_rank, require_rank
from chef.ops.drawing import Draw, Instance, Operand, given
from chef.ops.encodings import Encodings
from chef.ops.registry import register
from chef.ops.roles import Domain, setting, weights


def checked_ids(ids: Array, table: Tensor) -> Array:
    if (outside := (ids < 0) | (ids >= table.shape[0])).any():
        raise Invalid(f"id {ids[outside][0]} is out of range for the {table.shape[0]} rows of {table}", operand="ids")
    return ids


def _check_known_ids(op: Node) -> None:
    if op.input("ids").is_constant:
        with op.warning_of_failure():
            checked_ids(op.value("ids"), op.input("table"))


@register
class EmbeddingLookup(OpChef):
    """The rows of a table with the given ids. A float result of a quantized table is dequantized."""

    operands = (setting("ids"), weights("table"))
    accepts = ()
    lead = 1
    shares_quantization = True
    hybrid = True
    defined_by = ("definition", "scaled_rows")

    def definition(self, op: Node, ids: Array, values: Array) -> Array:
        """result[i] = table[ids[i]]. An id outside the table is an error.

        A float result of a table with a `block_shape` is f((stored - z) * s), with the scale and zero point of the
        block.

        Upstream: EvalSimple, EvalHybrid and EvalBlockwise in embedding_lookup.cc.
        """
        table, result = op.input("table"), op.output()
        ids = checked_ids(ids, table)
        if self.has_runs(op):
            return self.scaled_rows(op, ids, values, self.run_scales(op))
        if result.type != table.type and table.size and (blocks := blockwise.blocks_of(table)):
            return blockwise.dequantized(table, blocks, values, np.float32, ids).astype(result.type.dtype)
        return values[ids].astype(result.type.dtype)

    def scaled_rows(self, op: Node, ids: Array, values: Array, scales: Array) -> Array:
        """Any other float result of a quantized table is f(stored * s). s is the scale of the table, of the row, or of
        the run of `block_size` values. Zero points are ignored, and uint8 is read as int8.

        In an int4 or int2 table, a row or run that starts inside a byte is read from the start of that byte.
        """
        table, result = op.input("table"), op.output()
        stored = values.view(np.int8)  # old converters used uint8 for signed weights
        length, per_byte = table.size // scales.size, 8 // table.type.bits
        if length % per_byte:
            starts = (ids[:, None].astype(np.int64) * scales.shape[1] + np.arange(scales.shape[1])) * length
            runs = stored.ravel()[(starts - starts % per_byte)[..., None] + np.arange(length)]
        else:
            runs = stored.reshape(*scales.shape, length)[ids]
        return (runs * scales[ids][..., None]).astype(result.type.dtype).reshape(result.shape)

    def has_runs(self, op: Node) -> bool:
        """The result is dequantized, by a scale for each run of values in a row."""
        table = op.input("table")
        return op.output().type != table.type and table.size > 0 and not blockwise.has_block_shape(table)

    def run_scales(self, op: Node) -> Array:
        """float32, of the shape [rows, runs in a row]."""
        table = op.input("table")
        quant, rows = table.quant or Quantization(), table.shape[0]
        if blocks := quant.blocks:
            if table.rank != 2 or blocks.block_size <= 0 or table.shape[1] % blocks.block_size:
                raise Invalid(
                    f"{table} is no matrix whose rows split into blocks of {blocks.block_size}", operand="table"
                )
            needed, scales = table.size // blocks.block_size, blocks.scales
            if not (scales and scales.is_constant and scales.type == FLOAT16 and scales.size == needed):
                raise Unsupported(f"{table} needs {needed} constant float16 scales, and has {scales}", operand="table")
            return scales.values().astype(np.float32).reshape(rows, -1)
        if len(quant.scale) <= 1:
            return np.broadcast_to(np.float32(table.scale), (rows, 1))
        if len(quant.scale) != rows or quant.quantized_dimension != 0:
            found = f"{len(quant.scale)} scales along dimension {quant.quantized_dimension}"
            raise Unsupported(f"{table} has {found}, and needs one for each row", operand="table")
        return np.array(quant.scale, np.float32)[:, None]

    def types(self, op: Node) -> TensorType:
        table, declared = op.input("table"), op.declared_type()
        if table.type.is_integer and declared in (FLOAT32, FLOAT16):
            return declared
        only_hybrid = table.is_quantized and (not table.scale or table.type.bits < 8)
        return FLOAT32 if only_hybrid and declared is None else table.type

    def check(self, op: Node) -> None:
        op.require_type("ids", INT32)
        table, quant = op.input("table"), op.input("table").quant or Quantization()
        is_hybrid = op.output().type != table.type
        if is_hybrid and (blocks := blockwise.blocks_of(table)) and blocks.block_shape:
            blockwise.check(table, blocks)
            return
        if table.type == STRING or table.type.is_opaque or (is_hybrid and table.type not in (INT8, UINT8, INT4, INT2)):
            raise Unsupported(f"there is no kernel for {op.output().type} rows of {table}", operand="table")
        if not is_hybrid:
            if quant.blocks or len(quant.scale) > 1:
                raise Unsupported(f"{table} has several scales, so the result must be float", operand="table")
            return
        if quant.blocks and (table.type.bits == 8 or quant.blocks.table != "BlockwiseQuantization"):
            raise Unsupported(f"without a block_shape, {table} must be int4 or int2", operand="table")
        if table.zero_points[:1].any() and op.output().type == FLOAT32:
            raise Unsupported(f"{table} has the zero point {table.zero_points[0]}, and needs 0", operand="table")
        if table.zero_points.any() or (quant.blocks and quant.blocks.zero_points):
            op.warn(f"the zero points of {table} are ignored")
        if not table.is_quantized:
            op.warn(f"{table} has no scale, so every result is 0", "weak")

    def shapes(self, op: Node) -> Shape:
        shape = require_rank(op, "ids", 1) + require_least_rank(op, "table", 2)[1:]
        _check_known_ids(op)
        return shape

    def version(self, op: Node) -> int:
        table = op.input("table")
        if blockwise.has_block_shape(table):
            return 6
        if table.type == INT4 or (table.scales.size > 1 and table.shape[:1] == table.scales.shape):
            return 4
        return 5 if table.type == INT2 else 1

    def quantization(self, op: Node, position: int) -> Quantization | None:
        return op.input("table").quant if op.output().type == op.input("table").type else None

    def domain(self, op: Node, position: int) -> Domain | None:
        return Domain(0, require_least_rank(op, "table", 1)[0] - 1) if position == 0 else None

    def encodings(self, op: Node, kind: TensorType) -> Encodings:
        """Unless the result is float, the table is stored like it."""
        return {} if kind.is_integer else super().encodings(op, kind)

    def prepare(self, op: Node) -> Kernel:
        table = op.input("table")
        if self.has_runs(op):
            if (length := table.size // self.run_scales(op).size) % (8 // table.type.bits):
                op.warn(
                    f"{table} has runs of {length} values that share a scale; the kernel starts each at a whole byte"
                )
        elif op.output().type != table.type and table.size and (blocks := blockwise.blocks_of(table)):
            blockwise.check_fit(table, blocks)
        return super().prepare(op)

    def draw(self, draw: Draw) -> Instance:
        shape = draw.input_shape(2, 5)
        if draw.precision == "int8-weights" or (draw.type == FLOAT16 and not draw.flowing and draw.chance()):
            table = _drawn_quantized_table(draw, shape)
            return Instance([_drawn_ids(draw, table.shape), table], results=[Operand(type=draw.type)])
        return Instance([_drawn_ids(draw, shape), draw.tensor(Operand(shape)) if draw.flowing else Operand(shape)])


def _drawn_ids(draw: Draw, table: Shape) -> Operand:
    count = draw.size(most=max(4000 // math.prod(table[1:]), 1))
    return given(draw.array((count,), 0, table[0] - 1), constant=draw.chance(0.3))


def _drawn_quantized_table(draw: Draw, shape: Shape) -> Operand:
    layout = draw.choice(["dense", "block_shape", "block_size"], (7, 2, 1))
    if layout == "block_shape":
        return drawn_weights.with_block_shape(draw, shape)
    if layout == "block_size":
        return drawn_weights.with_block_size(draw, (shape[0], 32 * draw.size(most=4)), draw.choice([INT4, INT2]))
    kind = draw.choice([INT8, INT4, INT2, UINT8], (5, 3, 1, 1))
    if kind == UINT8:
        return drawn_weights.signed_in_uint8(shape)
    whole_bytes = (*shape[:-1], shape[-1] + -shape[-1] % (8 // kind.bits))
    return Operand(whole_bytes, kind, constant=True, per_channel=draw.chance(), symmetric=True)


@register
class EmbeddingLookupSparse(OpChef):
    """Weighted rows of a table, combined along the last dimension of a sparse tensor of ids."""

    operands = (setting("ids"), setting("indices"), setting("dense_shape"), "weights", weights("table"))
    lead = 4
    operand_types = {"ids": (INT32,), "indices": (INT32,), "dense_shape": (INT32,), "weights": (FLOAT32,)}
    frequency = 0.4
    rounds_by = "terms"

    def definition(self, op: Node, ids: Array, indices: Array, _: Array, weights: Array, values: Array) -> Array:
        """Entry e belongs to the bag b = indices[e] without its last number. result[b] = the sum of
        weights[e] * table[ids[e]] over the bag's entries, in their order, or 0 if it has none. The combiner MEAN
        divides it by the sum of those weights, and SQRTN by the root of the sum of their squares.

        The division happens whenever the entries leave a bag, with the weights since they came to it. So if they
        return, what the bag had is divided again. An id or an index out of range is an error.

        Upstream: Eval in LiteRT's embedding_lookup_sparse.cc.
        """
        bags, terms, sums = self.entries(op, ids, indices, weights, values)
        combiner = op.options["combiner"]
        for bag, run in itertools.groupby(range(len(bags)), bags.item):
            total = np.float32(0)
            for entry in run:
                sums[bag] += terms[entry]
                total += weights[entry] if combiner == "MEAN" else np.square(weights[entry])
            if combiner in ("MEAN", "SQRTN"):
                sums[bag] /= total if combiner == "MEAN" else np.sqrt(total)
        return sums.reshape(op.output().shape)

    def entries(
        self, op: Node, ids: Array, indices: Array, weights: Array, values: Array
    ) -> tuple[Array, Array, Array]:
        """The number of each entry's bag, its weighted row, and a row of zeros for each bag."""
        outer, width = tuple(op.integers("dense_shape")[:-1]), math.prod(values.shape[1:])
        bags = _bag_numbers(indices[:, :-1], outer)
        terms = values.reshape(len(values), width)[checked_ids(ids, op.input("table"))] * weights[:, None]
        return bags, terms, np.zeros((math.prod(outer), width), np.float32)

    def shapes(self, op: Node) -> Shape:
        entries, rank = require_rank(op, "indices", 2)
        for name, size in (("ids", entries), ("weights", entries), ("dense_shape", max(rank, 1))):
            if op.input(name).shape != (size,) or not rank:
                raise Invalid(f"{op.input(name)} does not go with {op.input('indices')}", operand=name)
        row = require_least_rank(op, "table", 2)[1:]
        if min(dense_shape := op.integers("dense_shape")[:-1], default=0) < 0:
            raise Invalid(f"the dense shape {dense_shape} has a negative dimension", operand="dense_shape")
        _check_known_ids(op)
        if op.input("indices").is_constant:
            with op.warning_of_failure():
                _bag_numbers(op.value("indices")[:, :-1], tuple(dense_shape))
        return (*dense_shape, *row)

    def domain(self, op: Node, position: int) -> Domain | None:
        op.require_type("indices", INT32)
        entries, rank = require_rank(op, "indices", 2)
        if not 0 < rank < limits.RANK:
            return None
        dense_shape = op.integers("dense_shape") if op.input("dense_shape").is_constant else [2] * rank
        if position == 0:
            return Domain(0, require_least_rank(op, "table", 1)[0] - 1)
        is_possible = min(dense_shape, default=0) > 0 and math.prod(dense_shape) < 1 << 62
        if position == 1 and is_possible and op.input("indices").size * 8 <= limits.TENSOR_BYTES:
            spread = np.linspace(0, np.prod(dense_shape) - 1, entries).astype(np.int64)
            return Domain(exactly=np.stack(np.unravel_index(spread, dense_shape), axis=1))
        if position == 2 and entries and op.input("indices").buffer:  # the smallest shape that holds them
            return Domain(exactly=op.value("indices").max(axis=0) + 1)
        if position == 2:
            return Domain(low=1, high=2, exactly=np.array(dense_shape))
        return Domain(low=0, nonzero=True) if position == 3 and op.options["combiner"] == "MEAN" else None

    def prepare(self, op: Node) -> Kernel:
        table, bags = op.input("table"), math.prod(op.integers("dense_shape")[:-1])
        taken = op.input("ids").size * math.prod(table.shape[1:])
        limits.check_tensor_bytes(4 * max(taken, bags), f"the rows taken from {table}")
        return super().prepare(op)

    def draw(self, draw: Draw) -> Instance:
        """The indices are in order, as those of a sparse tensor must be."""
        combiner = draw.option("combiner", ["SUM", "MEAN", "SQRTN"])
        table = draw.input_shape(2, 4)
        dense_shape = tuple(draw.size(most=6) for _ in range(draw.choice([2, 3, 1], (5, 3, 1))))
        is_entry = draw.array(dense_shape, 0, 2) > 0
        is_entry.flat[draw.below(is_entry.size)] = True
        indices = np.argwhere(is_entry)
        ids, are_constant = draw.array((len(indices),), 0, table[0] - 1), draw.chance()
        settings = [given(ids, constant=are_constant), given(indices, constant=are_constant), given(dense_shape)]
        factors = Operand(ids.shape, domain=None if combiner == "SUM" else Domain(0.25, 4))  # their sum is a divisor
        rows = draw.tensor(Operand(table)) if draw.flowing else Operand(table)
        return Instance([*settings, factors, rows], {"combiner": combiner})


def _bag_numbers(places: Array, shape: Shape) -> Array:
    if (outside := ((places < 0) | (places >= np.array(shape))).any(axis=1)).any():
        raise Invalid(f"index {places[outside][0].tolist()} is out of range for {list(shape)}", operand="indices")
    if math.prod(shape) >= 1 << 63:
        raise Invalid(f"the dense shape {list(shape)} has too many elements", operand="dense_shape")
    return np.ravel_multi_index(tuple(places.T), shape) if shape else np.zeros(len(places), np.int64)
