"""Applies an op's rules to one operator, and runs its kernel. No recipe, graph or runtime is needed."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

import numpy as np

from chef import limits
from chef.errors import Invalid, OpError, Unsupported, count
from chef.model import Buffer, Model, Operator, Tensor
from chef.model.packing import pack
from chef.model.types import FLOAT16, FLOAT32, Array, Shape, TensorType
from chef.ops.base import Kernel, Machine, Node, NotKnown, OpChef
from chef.ops.registry import chef_of
from chef.schemas import tflite

_T = TypeVar("_T")
_Prepare = Callable[[Node], Kernel]
_NO_MODEL = Model()


def bind(operator: Operator, model: Model = _NO_MODEL, machine: Machine | None = None) -> Node:
    """The operator with its tensors as they are declared. Only an op that calls graphs needs the model."""
    chef = chef_of(operator)
    return Node(chef, operator, model, machine, _options(chef, operator))


def _options(chef: OpChef, operator: Operator) -> dict[str, Any]:
    if operator.code == "CUSTOM":
        return chef.decode_payload(operator.custom_options) or {}
    if chef.table is None:
        return chef.defaults | (operator.options or {})
    defaults = tflite.defaults(chef.table)
    if operator.options is not None and operator.options_table == chef.table:
        return defaults | operator.options
    # Without its table, an op gets a struct of zeros from LiteRT, not the schema's defaults.
    return {name: type(value)() if isinstance(value, int | float) else value for name, value in defaults.items()}


def update_payload(operator: Operator, options: Mapping[str, Any]) -> None:
    """Set these options of a custom op, and keep its others."""
    chef = chef_of(operator)
    operator.custom_options = chef.encode_payload(_options(chef, operator) | dict(options))


def infer(op: Node) -> list[Tensor]:
    """The results, with the types, shapes and quantization that follow from the operands.

    Raises an OpError for an operator that breaks a rule, and NotKnown if a shape depends on a run.
    """
    rules = Rules(op.seeing(op.operands, op.known))
    rules.retype_results(inherit_quantization=True)
    rules.check()
    return rules.results(rules.shapes())


def evaluate(op: Node, values: Sequence[Array | None], prepare: _Prepare | None = None) -> list[Array]:
    """The results for these operands, of any shapes. State and other arithmetics need a node with a machine.

    `prepare` stands in for the op's own.
    """
    rules = Rules(with_values(op, values))
    rules.retype_results()
    rules.check()
    with np.errstate(all="ignore"):
        return rules.kernel(rules.shapes(), prepare)(*values)


def with_values(op: Node, values: Sequence[Array | None]) -> Node:
    """The node as a run meets it: each operand has the shape of its value, and the rules may read that."""
    operands = [t and t.like(shape=x.shape) if x is not None else t for t, x in zip(op.operands, values)]
    return op.seeing(operands, {t: x for t, x in zip(operands, values) if t and x is not None and not t.is_constant})


def shapes_as_values(operands: Sequence[Tensor | None]) -> list[Array | None]:
    """For a kernel that reads only shapes: arrays that take no memory."""
    if huge := next((t for t in operands if t and math.prod(filter(None, t.shape)) >= 1 << 58), None):
        raise Invalid(f"no array can have the shape of {huge}")
    return [np.broadcast_to(np.zeros((), t.type.dtype), t.shape) if t else None for t in operands]


class Rules:
    """Ask in the order of the methods. An op without a float16 form of its own sees float32, and no caller does."""

    def __init__(self, op: Node) -> None:
        check_counts(op)
        _check_payload(op)
        self.is_widened = _needs_widening(op)
        self.op = _widened(op) if self.is_widened else op
        self.chosen: Kernel | None = None  # what `kernel` has wrapped

    def _narrowed(self, kind: TensorType) -> TensorType:
        return FLOAT16 if self.is_widened and kind == FLOAT32 else kind

    def _each(self, answers: list[_T]) -> list[_T]:
        if len(answers) != len(self.op.results):
            raise Invalid(f"it has {count(len(self.op.results), 'output')}, and gives {len(answers)}")
        return answers

    def _own_types(self) -> list[TensorType]:
        kinds = self.op.chef.types(self.op)
        return self._each([kinds] * len(self.op.results) if isinstance(kinds, TensorType) else list(kinds))

    def types(self) -> list[TensorType]:
        return [*map(self._narrowed, self._own_types())]

    def require_declared_types(self) -> None:
        for result, kind in zip(self.op.operator.outputs, self.types()):
            if result and result.type != kind and not self.op.chef.retypes_result:
                raise Unsupported(f"its result {result} would be {kind}")

    def retype_results(self, inherit_quantization: bool = False) -> None:
        """From here on the rules see results of the inferred types, whatever is declared."""
        op = self.op
        results = [result.like(type=kind, buffer=None) for result, kind in zip(op.outputs, self._own_types())]
        op.results = list(results)
        for position, result in enumerate(results if inherit_quantization else ()):
            if result.quant is None and result.type.is_integer:
                result.quant = op.chef.quantization(op, position)

    def check(self) -> None:
        with suppress(NotKnown):
            self.op.chef.check(self.op)
            self.op.arithmetic.check(self.op, has_shapes=False)

    def shapes(self) -> list[Shape]:
        """Raises NotKnown if they depend on a value that only a run can tell."""
        for tensor in self.op.inputs:
            if tensor.rank > limits.RANK:
                raise limits.exceeded("rank", limits.RANK, f'"{tensor.name}"')
            if tensor.shape and min(tensor.shape) < 0:
                raise Invalid(f"{tensor} has a negative dimension")
        shapes = self.op.chef.shapes(self.op)
        shapes = self._each([shapes] * len(self.op.results) if isinstance(shapes, tuple) else shapes)
        for shape in shapes:
            if len(shape) > limits.RANK:
                raise limits.exceeded("rank", limits.RANK, "its result")
            if not all(-1 <= size < 1 << 31 for size in shape):
                raise Invalid(f"its result would have the shape {list(shape)}")
        with suppress(NotKnown):
            self.op.arithmetic.check(self.op, has_shapes=True)
        return [tuple(map(int, shape)) for shape in shapes]

    def results(self, shapes: Sequence[Shape]) -> list[Tensor]:
        """New tensors, as the graph sees them."""
        return [t.like(shape=shape, type=self._narrowed(t.type)) for t, shape in zip(self.op.outputs, shapes)]

    def kernel(self, shapes: Sequence[Shape], prepare: _Prepare | None = None) -> Callable[..., list[Array]]:
        """A function from the listed operands to the list of results."""
        op, chef = self.op, self.op.chef
        op.results = [result.like(shape=shape) for result, shape in zip(op.outputs, shapes)]
        for result in op.outputs:
            limits.check_tensor_bytes(abs(result.size) * result.type.dtype.itemsize, str(result))
        self.chosen = kernel = (prepare or _chosen_kernel)(op)
        if self.is_widened:
            kernel = _in_float32(kernel, [n for n in range(len(op.operands)) if chef.role(n).kind == "state"])
        absent = (None,) * sum(not role.variadic for role in chef.roles[len(op.operands) :])
        expected = [(self._narrowed(t.type).dtype, None if -1 in t.shape else t.shape) for t in op.outputs]
        if len(expected) == 1:
            dtype, shape = expected[0]

            def run_single(*operands: Array | None) -> list[Array]:
                result = kernel(*operands, *absent)
                if type(result) is not np.ndarray or result.dtype != dtype or result.shape != shape:
                    result = _conformed(result[0] if isinstance(result, list | tuple) else result, dtype, shape)
                return [result]

            return run_single
        return lambda *operands: [
            _conformed(result, *form) for result, form in zip(kernel(*operands, *absent) or (), expected, strict=True)
        ]


def _chosen_kernel(op: Node) -> Kernel:
    """The arithmetic's own kernel or the op's definition, or a quicker way to the same results."""
    definition = op.chef.prepare(op)
    if own := op.arithmetic.own_kernel(op):
        definition = partial(own.function, op)
    if op.has_machine and not op.machine.fast:
        return definition
    from chef.fast.choice import quickest  # here, so that the definitions need nothing of that folder

    return quickest(op, definition, own)


def check_counts(op: Node) -> None:
    """The numbers of operands and results."""
    roles, results = op.chef.roles, op.chef.results
    least_operands, least_results = op.chef.least_counts
    if len(op.operands) < least_operands or (len(op.operands) > len(roles) and not (roles and roles[-1].variadic)):
        names = ", ".join(role.name + "?" * role.optional + "..." * role.variadic for role in roles)
        given = len(op.inputs) if len(op.operands) < least_operands else len(op.operands)
        raise Invalid(f"it has {count(given, 'input')}, and {op.chef.name} takes ({names})")
    for position, tensor in enumerate(op.operands):
        if tensor is None and not op.chef.role(position).optional:
            op.input(position)
    if len(op.results) < least_results or (len(op.results) > len(results) and not (results and results[-1][-1] == "*")):
        raise Invalid(f"it has {count(len(op.results), 'output')}, and {op.chef.name} gives ({', '.join(results)})")


def _check_payload(op: Node) -> None:
    payload = op.operator.custom_options
    if op.chef.has_own_payload and not op.options and op.chef.decode_payload(payload) is None:
        raise Unsupported(f"its payload of {count(len(payload), 'byte')} is not one that {op.chef.name} can read")


def _needs_widening(op: Node) -> bool:
    accepts = op.chef.accepts
    if FLOAT32 not in accepts or FLOAT16 in accepts or all(tensor.type != FLOAT16 for tensor in op.inputs):
        return False
    # A mix of the two is for the op's own rules to judge.
    return not any(t and t.type == FLOAT32 and op.chef.role(n).kind != "setting" for n, t in enumerate(op.operands))


def _widened(op: Node) -> Node:
    known = {tensor: op.known[tensor] for tensor in op.inputs if tensor in op.known}

    def widened(tensor: Tensor | None) -> Tensor | None:
        if tensor is None or tensor.type != FLOAT16:
            return tensor
        wide = tensor.like(type=FLOAT32, buffer=None, sparsity=None)
        if tensor in known:
            known[wide] = known[tensor].astype("f4")
        elif tensor.is_constant:
            wide.buffer = Buffer(pack(tensor.values(), FLOAT32))
        return wide

    view = op.seeing([*map(widened, op.operands)], known)
    view.results = [*map(widened, op.results)]
    return view


def _in_float32(kernel: Kernel, states: Sequence[int]) -> Kernel:
    def run(*operands: Any) -> list[Array]:
        wide = [x.astype(np.float32) if x is not None and x.dtype == np.float16 else x for x in operands]
        results = kernel(*wide)
        for position in states:
            if operands[position] is not wide[position]:
                operands[position][...] = wide[position]
        arrays = [*map(np.asarray, results if isinstance(results, list | tuple) else [results])]
        return [array.astype(np.float16) if array.dtype == np.float32 else array for array in arrays]

    return run


def _conformed(result: Any, dtype: np.dtype[Any], shape: Shape | None) -> Array:
    """NumPy gives a scalar, not an array, for rank 0. Any other difference from the rules is a bug of the op's."""
    array = np.asarray(result, dtype if dtype.kind == "O" else None)
    if array.dtype != dtype or shape not in (None, array.shape):
        raise TypeError(f"the kernel gave {array.dtype}{list(array.shape)}; its rules say {dtype}{list(shape or ())}")
    return array


def lowest_version(operator: Operator, model: Model) -> int:
    """1 for an operator that is too broken to tell."""
    with suppress(OpError, NotKnown):
        check_counts(op := bind(operator, model))
        return op.chef.version(op)
    return 1


def assign_versions(model: Model) -> None:
    """Give each operator that has no version the lowest one that it needs."""
    for operator in model.operators():
        if operator.version is None:
            operator.version = lowest_version(operator, model)
