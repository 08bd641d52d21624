"""A fixture as a C header: the model, its values, and for one operator what a test of its kernel needs."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from chef.errors import ChefError, warn
from chef.model.tensor import Tensor
from chef.model.types import Array
from chef.ops.node import Node
from chef.ops.registry import chef_of
from chef.runtime.machine import ModelMachine
from chef.schemas import tflite
from chef.testing import c_source
from chef.testing.comparison import Tolerance
from chef.testing.fixtures import Fixture, first_mismatches, graph_of, remade, tensors_of, traces
from chef.testing.naming import HEADER_START, KINDS, identifier


def header(fixture: Fixture) -> Iterator[str]:
    """Its lines."""
    return _Header(fixture).lines()


class _Header:
    """Macros are named CASE_ROLE and arrays case_role."""

    def __init__(self, fixture: Fixture) -> None:
        self.fixture = fixture
        self.case = identifier(fixture.name)
        self.macros: dict[str, str] = {}
        self.stems: dict[Tensor, str] = {}  # of the tensors whose values are in the header

    def lines(self) -> Iterator[str]:
        fixture, guard = self.fixture, f"CHEF_FIXTURE_{self.case.upper()}_H"
        yield f"{HEADER_START}: seed {fixture.seed}, {fixture.arithmetic} arithmetic. */"
        yield from (f"#ifndef {guard}", f"#define {guard}", "", c_source.PREAMBLE)
        yield from self.number("samples", len(fixture.samples))
        yield from self.number("tolerance", float(fixture.tolerance))
        for side, tensors in enumerate(tensors_of(fixture)):
            yield from self.number(f"{KINDS[side]}_count", len(tensors))
            for position, (name, tensor) in enumerate(tensors.items()):
                values = [sample[side][name] for sample in fixture.samples]
                yield from self.samples(f"{KINDS[side]}_{position}", tensor, values)
        if len(graph_of(fixture).operators) == 1:
            yield from self.operator()
        model = np.frombuffer(bytes(fixture.model), np.uint8)
        yield from ("", *self.number("model_size", model.size), *self.array("model", model))
        yield from ("", "#endif")

    def samples(self, stem: str, tensor: Tensor, values: Sequence[Array]) -> Iterator[str]:
        self.stems.setdefault(tensor, stem)
        yield from self.description(stem, tensor.like(shape=values[0].shape))
        yield from self.values(stem, tensor, values[0])
        stems = [stem, *(f"{stem}_sample_{number}" for number in range(1, len(values)))]
        for later, value in zip(stems[1:], values[1:]):
            yield from self.number(f"{later}_size", value.size)
            yield from self.values(later, tensor, value)
        kind = c_source.type_name(c_source.as_stored(values[0], tensor.type).dtype)
        names = [f"{self.case}_{each}" for each in stems]
        yield from c_source.initialized(f"const {kind} *const {self.case}_{stem}_samples", names)

    def description(self, stem: str, tensor: Tensor) -> Iterator[str]:
        yield from ("", f"/* {stem}: {tensor.type}{list(tensor.shape)} */")
        yield from self.number(f"{stem}_size", tensor.size)
        yield from self.number(f"{stem}_rank", tensor.rank)
        yield from self.array(f"{stem}_dims", np.array(tensor.shape, np.int32))
        if not (tensor.is_quantized and tensor.quant and tensor.quant.scale):
            return
        yield "/* real = scale * (stored - zero point) */"
        if len(tensor.quant.scale) == 1:
            yield from self.number(f"{stem}_scale", tensor.scale)
            yield from self.number(f"{stem}_zero_point", tensor.zero_point)
        else:
            yield from self.number(f"{stem}_quantized_dimension", tensor.quant.quantized_dimension)
            yield from self.array(f"{stem}_scale", tensor.scales.astype(np.float32))
            yield from self.array(f"{stem}_zero_point", tensor.zero_points.astype(np.int32))

    def values(self, stem: str, tensor: Tensor, values: Array) -> Iterator[str]:
        if tensor.type.bits < 8:
            yield from self.array(f"{stem}_unpacked", values)
            yield "/* Packed: each byte is filled from its low bits. */"
        yield from self.array(stem, c_source.as_stored(values, tensor.type))

    def operator(self) -> Iterator[str]:
        op = _node(self.fixture)
        for position, tensor in enumerate(op.operands):
            role = op.chef.role(position)
            name = f"operand_{position}" if role.variadic else role.name
            if tensor and not tensor.type.is_opaque:
                yield from self.operand(name, op.operator.inputs[position], tensor)
        for position, (tensor, declared) in enumerate(zip(op.outputs, op.operator.outputs)):
            listed = op.chef.results[min(position, len(op.chef.results) - 1)]
            name = f"result_{position}" if listed.endswith("*") else listed.rstrip("?")
            name = f"result_{name}" if name in op.chef.positions else name
            yield from self.operand(name, declared, tensor, is_result=True)
        yield from ("", "/* Options. An enum has its number in the TFLite schema. */")
        yield from self.settings(op.options, tflite.TABLES.get(op.chef.table or "", {}))
        yield from ("", "/* Derived. A positive shift is to the left. Padding comes before the first element. */")
        yield from self.settings(op.chef.kernel_parameters(op), {})
        _warn_if_tflm_differs(self.fixture)

    def operand(self, role: str, declared: Tensor | None, tensor: Tensor, is_result: bool = False) -> Iterator[str]:
        stem = self.stems.get(declared) if declared else None
        yield from self.description(role, tensor)
        if tensor.is_quantized and tensor.type.bits <= 16 and len(zero_points := set(tensor.zero_points)) == 1:
            [zero_point] = zero_points
            yield f"/* To add to each {'result' if is_result else 'stored value'}: {'+-'[not is_result]}zero point. */"
            yield from self.number(f"{role}_offset", zero_point if is_result else -zero_point)
        if stem:
            yield c_source.define(f"{self.case}_{role}", f"{self.case}_{stem}")
        elif tensor.is_constant:
            yield from self.values(role, tensor, tensor.values())

    def settings(self, values: Mapping[str, Any], fields: Mapping[str, tuple[int, str, Any]]) -> Iterator[str]:
        """Those that are numbers; text is left out."""
        for key, value in values.items():
            name = identifier(key)
            if key in fields and isinstance(value, str) and value in tflite.ENUMS.get(fields[key][1], ()):
                yield from (f"{line} /* {value} */" for line in self.number(name, tflite.ENUMS[fields[key][1]][value]))
            elif isinstance(value, int | float | np.number):
                yield from self.number(name, float(value) if isinstance(value, np.floating) else value)
            elif isinstance(value, np.ndarray):
                yield from self.array(name, value)
            elif isinstance(value, tuple) and key in fields:
                kind = tflite.SCALARS[fields[key][1][1:-1]]
                yield from self.array(name, np.array(value, "B" if kind == "?" else kind))

    def number(self, name: str, value: int | float | np.number[Any]) -> Iterator[str]:
        macro, text = f"{self.case}_{name}".upper(), c_source.literal(value)
        # A derived value may say again what a tensor has said, or be an option in other units.
        while self.macros.get(macro, text) != text:
            macro += "_DERIVED"
        if macro not in self.macros:
            self.macros[macro] = text
            yield c_source.define(macro, text)

    def array(self, name: str, values: Array) -> Iterator[str]:
        return c_source.array(f"{self.case}_{name}", values)


def _node(fixture: Fixture) -> Node:
    """The one operator, with the shapes and values of the first sample."""
    [operator] = graph_of(fixture).operators
    values = traces(fixture)[0]
    shaped = {tensor: tensor.like(shape=value.shape) for tensor, value in values.items()}
    known = {shaped[tensor]: value for tensor, value in values.items()}
    machine = ModelMachine(fixture.model, fixture.arithmetic, fixture.seed)
    op = Node(chef_of(operator), operator, fixture.model, known, machine)
    op.operands, op.results = ([t and shaped.get(t, t) for t in side] for side in (operator.inputs, operator.outputs))
    return op


def _warn_if_tflm_differs(fixture: Fixture) -> None:
    """The multipliers and shifts are those of fixed-point kernels, which a few of LiteRT's are not."""
    if fixture.arithmetic == "tflm" or not any(tensor.is_quantized for tensor in tensors_of(fixture)[1].values()):
        return
    with suppress(ChefError):  # then TFLM has no such kernel
        other = remade(fixture, arithmetic="tflm")
        if first_mismatches(fixture, [sample.outputs for sample in other.samples], Tolerance()):
            warn(f'{fixture.name}: TFLM rounds this op in another way; for its answers use the arithmetic "tflm"')
