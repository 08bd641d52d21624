"""Tables that map keys to values."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from chef.errors import Invalid, Unsupported
from chef.model import Quantization, Tensor
from chef.model.types import FLOAT32, INT32, INT64, RESOURCE, STRING, UINT8, Array, Shape, TensorType
from chef.ops.base import Machine, Node, OpChef
from chef.ops.common.checks import require_rank, same_shape
from chef.ops.common.companions import Script, among_companions
from chef.ops.drawing import Draw, Instance, Operand, given
from chef.ops.encodings import Groups
from chef.ops.registry import register
from chef.ops.roles import Domain, Role, setting


@dataclass
class _Table:
    name: str
    types: tuple[str, str]  # of keys and values
    entries: dict[Any, Any] | None = None  # None until the import

    def require_types(self, keys: Tensor, values: Tensor) -> None:
        if self.types != (keys.type, values.type):
            raise Invalid(f"{self.name} maps {' to '.join(self.types).lower()}, and gets {keys} and {values}")


def _table(machine: Machine, handle: Array) -> _Table:
    table = machine.resources.get(handle.item())
    if not isinstance(table, _Table):
        raise Invalid("its handle is not that of a table", operand="table")
    return table


def _require_mapping(key: str, value: str) -> None:
    if {key, value} != {INT64, STRING}:
        raise Unsupported(f"a table maps int64 to string or string to int64, not {key.lower()} to {value.lower()}")


def _of_numbers(numbers: Array, kind: TensorType, constant: bool = True) -> Operand:
    """Distinct numbers stay distinct: as words of several lengths, or as integers that differ only past 32 bits."""
    if kind == INT64:
        return given(numbers // 2 - 3 + (numbers % 2 << 32), kind, constant)
    words = [b"%d" % (number // 3) + b" word" * (number % 3) for number in numbers.ravel().tolist()]
    return given(np.array(words, object).reshape(numbers.shape), kind, constant)


def _table_in_use(draw: Draw, drawn_op: str) -> Script:
    """It is filled in a graph that is called once, or in the main graph, where later runs must not fill it again."""
    to_string = draw.type == STRING if draw.type != FLOAT32 else draw.chance()
    key, value = (INT64, STRING) if to_string else (STRING, INT64)
    count = draw.size(most=300)
    keys = _of_numbers(np.array(draw.permutation(range(2 * count))[:count]), key)
    values = _of_numbers(np.arange(count), value)
    # No other table has the number of this graph.
    with draw.graph([]) as init:
        table = Instance([], {"table_id": init.number, "key_dtype": key.value, "value_dtype": value.value})
        (handle,) = draw.operator("Hashtable", table)
        if is_filled := draw.chance():
            draw.operator("HashtableImport", Instance([handle, keys, values], results=0))
    yield "CallOnce", Instance([], {"init_subgraph_index": init.number}, 0)
    (handle,) = yield "Hashtable", table
    if not is_filled and drawn_op != "HashtableSize":
        yield "HashtableSize", Instance([handle], results=[Operand(type=INT64)])
    if not is_filled or drawn_op == "HashtableImport":
        others = _of_numbers(np.arange(count)[::-1], value) if to_string else Operand((count,), INT64, constant=False)
        yield "HashtableImport", Instance([handle, keys, others], results=0)
    yield "HashtableSize", Instance([handle], results=[Operand(type=INT64)])
    wanted = _of_numbers(draw.array(draw.shape(0, 3), 0, 2 * count - 1), key, constant=False)
    yield (
        "HashtableFind",
        Instance([handle, wanted, _of_numbers(np.array([3 * count]), value)], results=[Operand(type=value)]),
    )


@register
class Hashtable(OpChef):
    """The handle of a table, which all graphs share by its number."""

    operands = ()
    results = ("table",)
    accepts = ()
    defaults = {"key_dtype": "STRING", "value_dtype": "INT64"}
    side_effects = True
    real_types = (FLOAT32,)
    naming_options = ("table_id",)
    result_type = RESOURCE
    drawn_precisions = ("float32",)
    frequency = 0.1

    def check(self, op: Node) -> None:
        _require_mapping(str(op.options["key_dtype"]).upper(), str(op.options["value_dtype"]).upper())

    def shapes(self, op: Node) -> Shape:
        return (1,)

    def definition(self, op: Node) -> Array:
        """Two handles stand for the same table if their `table_id` is equal, in any graph.

        The first one makes the table, which maps int64 to string or string to int64.

        Upstream: hashtable::EvalHashtable.
        """
        name, types = f"table {op.options['table_id']}", (op.options["key_dtype"], op.options["value_dtype"])
        op.machine.resources.setdefault(name.encode(), _Table(name, types))
        return np.array([name.encode()], object)

    def draw(self, draw: Draw) -> Instance:
        return among_companions(draw, self.name, _table_in_use(draw, self.name))


class TableAccess(OpChef):
    table = None  # the schema has one, which the converter does not write
    accepts = ()
    side_effects = True
    real_types = (FLOAT32,)
    frequency = 0.1

    def role_in(self, op: Node, position: int) -> Role:
        """Keys and values in place have the types that the table was made with."""
        role, handle = self.role(position), op.optional("table")
        option = {1: "key_dtype", 2: "value_dtype"}.get(position)
        maker = option and next((other for other in op.model.operators() if other.outputs[:1] == [handle]), None)
        kind = (maker.options or {}).get(option) if maker and option else None
        return role._replace(type=STRING) if kind == STRING else role

    def check(self, op: Node) -> None:
        op.require_type("table", RESOURCE)
        if len(op.operands) == 3:
            _require_mapping(op.input(1).type, op.input(2).type)

    def draw(self, draw: Draw) -> Instance:
        return among_companions(draw, self.name, _table_in_use(draw, self.name))


@register
class HashtableImport(TableAccess):
    """Fills a table. Only the first import counts, and in it the first of equal keys."""

    operands = (setting("table", RESOURCE), setting("keys", INT64), setting("values", INT64))
    results = ()
    drawn_precisions = ("float32",)

    def shapes(self, op: Node) -> list[Shape]:
        same_shape(op, "keys", "values")
        return []

    def definition(self, op: Node, handle: Array, keys: Array, values: Array) -> None:
        """table[keys[i]] = values[i], for the first i that has each key. A table that has been filled stays as it is.

        Upstream: hashtable::EvalHashtableImport.
        """
        table = _table(op.machine, handle)
        table.require_types(op.input("keys"), op.input("values"))
        if table.entries is None:
            table.entries = dict(zip(keys.ravel()[::-1].tolist(), values.ravel()[::-1].tolist()))


@register
class HashtableFind(TableAccess):
    """The value that a table has for each key, or the default."""

    operands = (setting("table", RESOURCE), setting("keys", INT64), setting("default", INT64))
    drawn_precisions = ("int64", "string")

    def types(self, op: Node) -> TensorType:
        return op.input("default").type

    def shapes(self, op: Node) -> Shape:
        if not op.input("default").size:
            raise Invalid(f"{op.input('default')} has no value", operand="default")
        return op.input("keys").shape

    def definition(self, op: Node, handle: Array, keys: Array, default: Array) -> Array:
        """result[i] = table[keys[i]], or the first value of `default` if the table lacks that key.

        A table that nothing has been imported into is an error.

        Upstream: hashtable::EvalHashtableFind.
        """
        table, missing = _table(op.machine, handle), default.flat[0]
        table.require_types(op.input("keys"), op.input("default"))
        if table.entries is None:
            raise Invalid(f"{table.name} is searched before anything is imported into it")
        found = [table.entries.get(key, missing) for key in keys.ravel().tolist()]
        return np.array(found, default.dtype).reshape(keys.shape)


@register
class HashtableSize(TableAccess):
    """The number of keys in a table."""

    operands = (setting("table", RESOURCE),)
    result_type = INT64
    drawn_precisions = ("int64",)

    def shapes(self, op: Node) -> Shape:
        return (1,)

    def definition(self, op: Node, handle: Array) -> Array:
        """result[0] = the number of distinct keys, which is 0 before the import.

        Upstream: hashtable::EvalHashtableSize.
        """
        return np.array([len(_table(op.machine, handle).entries or ())], np.int64)


@register
class HashtableLookup(OpChef):
    """The row of `values` for each key found among the sorted `keys`, or zeros, and whether it was found."""

    operands = (setting("lookup"), setting("keys"), "values")
    results = ("output", "hits")
    accepts = ()
    lead = 2
    needs_symmetry = True  # a key that is not found gives stored zeros
    operand_types = {"lookup": (INT32,), "keys": (INT32,)}
    rounds_by = "result"
    frequency = 0.3

    def types(self, op: Node) -> list[TensorType]:
        return [op.input("values").type, UINT8]

    def shapes(self, op: Node) -> list[Shape]:
        lookups, rows, values = require_rank(op, "lookup", 1), require_rank(op, "keys", 1), op.input("values")
        if values.shape[:1] != rows or rows == (0,):
            raise Invalid(f"{values} must have a row for each of {op.input('keys')}, and at least one", operand=2)
        return [lookups + values.shape[1:], lookups]

    def quantization(self, op: Node, position: int) -> Quantization | None:
        return op.input("values").quant if position == 0 else None

    def domain(self, op: Node, position: int) -> Domain | None:
        """Keys and lookups come from one narrow range, so that some are found."""
        keys = op.input("keys")
        if position == 1:
            return Domain(0, 2 * keys.size, ascending=True)
        if position == 0 and keys.is_constant and keys.type == INT32 and keys.size:
            return Domain(int(op.value("keys").min()), int(op.value("keys").max()))
        return Domain(0, 2 * keys.size) if position == 0 else None

    def sharing(self, op: Node) -> Groups:
        return [self.real_data(op)]

    def definition(self, op: Node, lookup: Array, keys: Array, values: Array) -> list[Array]:
        """If keys[r] = lookup[i], then output[i] = values[r] and hits[i] = 1.

        Else output[i] is stored zeros or an empty string, and hits[i] = 0. r is where C++'s lower_bound ends, which
        decides among repeated or unsorted keys.

        Upstream: hashtable_lookup::Eval.
        """
        rows = _binary_search(keys, lookup)
        output = values[rows]
        output[rows < 0] = b"" if values.dtype.kind == "O" else 0
        return [output, (rows >= 0).astype(np.uint8)]

    def draw(self, draw: Draw) -> Instance:
        shape, count = draw.input_shape(1, 4), draw.size(2, 65)
        # Far apart, the difference of two keys overflows.
        gap = draw.choice((1, (1 << 30) // (shape[0] + 1)), (4, 1))
        keys = (np.cumsum(draw.array(shape[:1], 1, 3)) - 2 * shape[0]) * gap
        lookup = keys[draw.array((count,), 0, len(keys) - 1)] + draw.array((count,), -3, 3) // 3 * (
            np.arange(count) > 0
        )
        return Instance(
            [given(lookup, constant=draw.chance(0.3)), given(keys, constant=draw.chance(0.7)), Operand(shape)],
            results=2,
        )


def _binary_search(keys: Array, wanted: Array) -> Array:
    """Where each is, or -1. Step for step C++'s `lower_bound`, which decides among repeated or unsorted keys."""
    low, high = np.zeros(len(wanted), np.int64), np.full(len(wanted), len(keys))
    while (searching := low < high).any():
        middle = (low + high) // 2
        is_later = searching & (keys.take(middle, mode="clip") < wanted)
        low, high = np.where(is_later, middle + 1, low), np.where(is_later, high, middle)
    return np.where((low < len(keys)) & (keys.take(low, mode="clip") == wanted), low, -1)
