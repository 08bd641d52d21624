"""One operator, prepared for the shapes and constants that it meets."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from chef import limits
from chef.analysis import rules
from chef.errors import ChefError, Invalid, Unsupported, WarningCode, warn
from chef.model.graph import Operator
from chef.model.model import Model
from chef.model.tensor import Tensor
from chef.model.types import FLOAT16, FLOAT32, Array, Shape
from chef.ops.base import Kernel, Machine, Node, NotKnown
from chef.ops.registry import chef_of

# What NumPy raises on indices, sizes or parameters that no rule foresaw. Input caused it, so it is a ChefError too.
KERNEL_ERRORS = (ChefError, ArithmeticError, IndexError, ValueError, MemoryError)


class Workload:
    """`inputs` and `outputs` have the types and shapes that were inferred; a shape is (-1,) if only a run can tell."""

    def __init__(
        self,
        operator: Operator,
        place: str,
        inputs: Sequence[Tensor | None],
        known: Mapping[Tensor, Array],
        model: Model,
        machine: Machine,
    ) -> None:
        self.operator = operator
        self.chef = chef_of(operator)
        self.op = self.chef.name
        self.place = f"{place} ({self.op})"
        self.inputs = list(inputs)
        self.epilogue: Workload | None = None
        self._model, self._machine, self._known = model, machine, known
        self._declared = operator.epilogue.inputs if operator.epilogue else operator.outputs
        self._warned: set[str] = set()
        self._last: tuple[list[Shape | None], dict[int, Array], Kernel] | None = None
        self.is_deferred = False
        try:
            self.run: Kernel = self._prepare_now_or_later()
            if operator.epilogue:
                self._add_epilogue(operator.epilogue, place)
        except KERNEL_ERRORS as error:
            raise self.located(error) from error

    def located(self, error: Exception) -> ChefError:
        kind = type(error) if isinstance(error, ChefError) else ChefError
        # Of a chain of nested calls, the outermost and the innermost say enough.
        inner: BaseException = error
        while isinstance(inner.__cause__, ChefError) and inner.__cause__.__cause__:
            inner = inner.__cause__
        return kind(f"{self.place}: {str(inner) or 'out of memory'}")

    def _prepare_now_or_later(self) -> Kernel:
        op, widened = self._node(self.inputs, self._known)
        self.options = op.options
        self.outputs = self._narrowed(op, widened, [(-1,)] * len(op.results))
        if all(map(has_static_shape, op.inputs)):
            with suppress(NotKnown):
                shapes = rules.result_shapes(op)
                self.outputs = self._narrowed(op, widened, shapes)
                return self._kernel(op, widened, shapes)
        self.is_deferred = True
        return self._run_deferred

    def _node(self, inputs: Sequence[Tensor | None], known: Mapping[Tensor, Array]) -> tuple[Node, bool]:
        """A node whose results have their types."""
        op = Node(self.chef, self.operator, self._model, known, self._machine)
        op.operands, op.results = list(inputs), list(self._declared)
        rules.check_counts(op)
        widened = rules.widen_float16(op)
        kinds = rules.result_types(op)
        op.results = [result.like(type=kind, buffer=None) for result, kind in zip(op.outputs, kinds)]
        with suppress(NotKnown):
            self.chef.check(op)
        self._pass_on(op.warnings)
        return op, widened

    def _narrowed(self, op: Node, widened: bool, shapes: Sequence[Shape]) -> list[Tensor]:
        """The results as the graph sees them."""
        return [
            result.like(shape=shape, type=FLOAT16 if widened and result.type == FLOAT32 else result.type)
            for result, shape in zip(op.outputs, shapes)
        ]

    def _kernel(self, op: Node, widened: bool, shapes: Sequence[Shape]) -> Kernel:
        """A function from the operands to a list of results with the inferred types."""
        for result, shape in zip(op.outputs, shapes):
            result.shape = shape
            limits.check_tensor_bytes(abs(result.size) * result.type.dtype.itemsize, str(result))
        kernel = self.chef.prepare(op)
        self._pass_on(op.warnings)
        if widened:
            states = [position for position in range(len(op.operands)) if self.chef.role(position).kind == "state"]
            kernel = _in_float32(kernel, states)
        absent = (None,) * sum(not role.variadic for role in self.chef.roles[len(op.operands) :])
        results = self._narrowed(op, widened, shapes)
        expected = [(r.type.dtype, r.shape if has_static_shape(r) else None) for r in results]
        if len(expected) == 1:
            dtype, static_shape = expected[0]

            def run_single(*operands: Array | None) -> list[Array]:
                result = kernel(*operands, *absent)
                if type(result) is not np.ndarray or result.dtype != dtype or result.shape != static_shape:
                    result = _conformed(result[0] if isinstance(result, list | tuple) else result, dtype, static_shape)
                return [result]

            return run_single
        return lambda *operands: [
            _conformed(result, *form) for result, form in zip(kernel(*operands, *absent) or (), expected, strict=True)
        ]

    def _run_deferred(self, *operands: Array | None) -> list[Array]:
        shapes = [None if operand is None else operand.shape for operand in operands]
        if self._last is None or self._last[0] != shapes or not _unchanged(self._last[1], operands):
            inputs = [t and t.like(shape=shape) for t, shape in zip(self.inputs, shapes)]
            known = {t: value for t, value in zip(inputs, operands) if t and value is not None and not t.is_constant}
            op, widened = self._node(inputs, known)
            kernel = self._kernel(op, widened, rules.result_shapes(op))
            changing = [position for position in op.consulted if self.inputs[position] not in self._known]
            self._last = shapes, {position: np.array(operands[position]) for position in changing}, kernel
        return self._last[2](*operands)

    def _add_epilogue(self, operator: Operator, place: str) -> None:
        self.epilogue = Workload(operator, place, self.outputs, {}, self._model, self._machine)
        self.outputs = self.epilogue.outputs
        first, second = self.run, self.epilogue.run
        self.run = lambda *operands: second(*first(*operands))

    def _pass_on(self, warnings: Mapping[str, WarningCode]) -> None:
        for message, code in warnings.items():
            if message not in self._warned:
                self._warned.add(message)
                warn(f"{self.place}: {message}", code)

    def __repr__(self) -> str:
        def described(tensor: Tensor | None) -> str:
            if tensor is None or not tensor.is_quantized:
                return str(tensor)
            pair = f"scale {tensor.scale:.6g}, zero point {tensor.zero_point}"
            return f"{tensor} ({pair if tensor.scale else 'per channel'})"

        inputs, outputs = (", ".join(map(described, side)) for side in (self.inputs, self.outputs))
        name = f"{self.op}+{self.epilogue.op}" if self.epilogue else self.op
        return f"<Workload {name} {self.options}: {inputs} -> {outputs}>"


def require_kernel(operator: Operator, place: str) -> None:
    if not (chef := chef_of(operator)).has_kernel:
        raise Unsupported(f"{place} ({chef.name}): chef has no kernel for it")


def has_static_shape(tensor: Tensor) -> bool:
    return -1 not in tensor.shape


def _conformed(result: Any, dtype: np.dtype[Any], shape: Shape | None) -> Array:
    """NumPy gives a scalar, not an array, for rank 0; any other difference from the rules is the kernel's fault."""
    array = np.asarray(result, dtype if dtype.kind == "O" else None)
    if array.dtype != dtype or shape not in (None, array.shape):
        raise Invalid(f"its kernel gave {array.dtype}{list(array.shape)}, and its rules say {dtype}{list(shape or ())}")
    return array


def _unchanged(values: Mapping[int, Array], operands: Sequence[Any]) -> bool:
    return all(
        np.array_equal(value, operands[n]) if value.dtype.kind == "O" else value.tobytes() == operands[n].tobytes()
        for n, value in values.items()
    )


def _in_float32(kernel: Kernel, states: Sequence[int]) -> Callable[..., list[Array]]:
    def run(*operands: Any) -> list[Array]:
        wide = [x.astype(np.float32) if x is not None and x.dtype == np.float16 else x for x in operands]
        results = kernel(*wide)
        for position in states:
            if operands[position] is not wide[position]:
                operands[position][...] = wide[position]
        arrays = [*map(np.asarray, results if isinstance(results, list | tuple) else [results])]
        return [array.astype(np.float16) if array.dtype == np.float32 else array for array in arrays]

    return run
