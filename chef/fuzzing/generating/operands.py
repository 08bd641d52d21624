"""Makes a new operand with its values, or finds an earlier tensor that will do."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from chef.fuzzing.generating import scales
from chef.fuzzing.generating.assembly import Assembly
from chef.fuzzing.specimen import Uniform
from chef.model import Quantization, Tensor
from chef.model.types import BOOL, FLOAT16, Array, TensorType
from chef.numerics import affine
from chef.numerics.draws import Draws
from chef.ops.common import blockwise
from chef.ops.drawing import NoFit, Operand
from chef.ops.encodings import Encoding
from chef.ops.roles import Domain, Role
from chef.passes.precision.parameters import is_symmetric
from chef.runtime.inputs import seeded_values
from chef.runtime.inputs.domains import outside

Span = tuple[float, float]

_SPANS: dict[Span, float] = {
    (-1, 1): 5, (-8, 8): 6, (-3, 3): 4, (-2, 7): 2, (-7, 2): 1, (0, 6): 2, (0, 1): 1, (-5, -0.1): 1.5, (-40, 40): 1,
    (-300, 300): 0.3, (-0.02, 0.02): 0.5,
}  # fmt: skip
_INTEGER_SPANS: list[Span] = [(-100, 100), (-100, 100), (-5, 5), (0, 20)]
_HARMLESS_INTEGER = 1000  # few of these, added or multiplied, overflow nothing
_WIDEST_BIAS = 1 << 30


@dataclass
class Slot:
    """An operand or a result on its way from what the op wants to a tensor."""

    wanted: Operand
    role: Role
    type: TensorType
    is_scaled: bool
    draft: Tensor  # in float32, if it is scaled: so the op's rules for `precision` can be asked
    tensor: Tensor | None = None
    encoding: Encoding = Encoding()  # noqa: RUF009
    domain: Domain = Domain()  # noqa: RUF009
    takes_any_integer: bool = False


def real_values(assembly: Assembly, tensor: Tensor) -> Array:
    values = assembly.values[tensor]
    if blocks := blockwise.blocks_of(tensor):
        return blockwise.real_values(tensor, blocks, values).astype(np.float32)
    return affine.to_real(values, tensor).astype(np.float32) if tensor.is_quantized else values


def fitting(assembly: Assembly, slot: Slot, tensors: Iterable[Tensor], quant: Quantization | None) -> list[Tensor]:
    """`quant` is what it must have."""
    wanted, domain = slot.wanted, slot.domain
    if wanted.values is not None or wanted.edit or domain.ascending or domain.gapless or domain.exactly is not None:
        return []
    alike = (
        t for t in tensors if t.shape == slot.draft.shape and (t.type, t.is_quantized) == (slot.type, slot.is_scaled)
    )
    return [tensor for tensor in alike if _fits(assembly.values[tensor], tensor, slot, quant)]


def _fits(values: Array, tensor: Tensor, slot: Slot, quant: Quantization | None) -> bool:
    if slot.is_scaled:
        if quant not in (None, tensor.quant) or (not tensor.scale and slot.role.kind != "weights"):
            return False
        if slot.encoding.symmetric and tensor.zero_points.any():
            return False
    if slot.domain != Domain():
        return not outside(slot.domain, tensor, values).any()
    is_counted = tensor.type.is_integer and not (slot.is_scaled or slot.takes_any_integer)
    return not is_counted or np.abs(values, dtype=float).max(initial=0) <= _HARMLESS_INTEGER


def span_for(assembly: Assembly, slot: Slot, beside: float | None) -> Span:
    """The real numbers to draw from. `beside` is the largest magnitude of the operator's first data."""
    rng, domain, kind = assembly.rng, slot.domain, slot.role.kind
    low: float
    if slot.type == BOOL:
        return 0, 1
    if slot.type.is_integer and not slot.is_scaled:
        low, high = slot.type.range if slot.takes_any_integer and rng.random() < 0.4 else rng.choice(_INTEGER_SPANS)
    elif kind == "weights":
        shape, axis = slot.draft.shape, slot.role.channel_axis or 0
        high = scales.short(rng.choice((1.5, 2, 3)) / math.sqrt(math.prod(shape[:axis] + shape[axis + 1 :]) or 1))
        low = -scales.short(high * rng.choice((1, 1, 0.7, 1.3)))
    elif beside and (kind == "bias" or rng.random() < 0.65):
        high = scales.short(beside * (rng.choice((0.2, 0.5, 1)) if kind == "bias" else 1))
        low = -high
    else:
        low, high = rng.choices([*_SPANS], [*_SPANS.values()])[0]
    if domain.low is not None and domain.high is not None:
        low, high = domain.low, domain.high
    elif domain.low is not None:
        low, high = max(low, domain.low), high if high > domain.low else domain.low + high - low
    elif domain.high is not None:
        low, high = low if low < domain.high else domain.high - (high - low), min(high, domain.high)
    if domain.nonzero and low <= 0 <= high and (0 in (low, high) or rng.random() < 0.6):
        is_plain = slot.type.is_integer and not slot.is_scaled
        is_positive = low == 0 or (high > 0 and rng.random() < 0.7)
        gap = 1 if is_plain else scales.short((high if is_positive else -low) / 16)
        low, high = (gap, high) if is_positive else (low, -gap)
    return low, high


def new_quantization(assembly: Assembly, slot: Slot, span: Span, is_result: bool = False) -> Quantization:
    rng, encoding, style = assembly.rng, slot.encoding, assembly.style
    if slot.role.kind in ("weights", "state") and style != "powers of two":
        style = "calibrated"
    quant = scales.quantization(slot.type, *span, encoding, style, rng, is_result)
    axis, is_per_channel = encoding.channel_axis, slot.wanted.per_channel
    if is_per_channel or (is_per_channel is None and axis is not None and not is_result and rng.random() < 0.7):
        axis = (slot.role.channel_axis or 0) if axis is None else axis
        return scales.per_channel(quant, axis, slot.draft.shape[axis], style, rng)
    return quant


def new_tensor(assembly: Assembly, slot: Slot, quant: Quantization | None, span: Span, is_constant: bool) -> Tensor:
    wanted, role = slot.wanted, slot.role
    stem = "x" if role.kind == "data" and not is_constant else "c" if role.kind == "data" else role.name
    tensor = Tensor(assembly.name(stem.rstrip("0123456789")), slot.type, slot.draft.shape, quant=quant)
    if tensor.size > assembly.most_elements:
        raise NoFit("an operand is too large")
    if quant and not quant.scale and wanted.values is None:
        raise NoFit("it would share scales that are in blocks")
    if role.kind == "state":
        tensor.is_variable = True
        assembly.add_tensor(tensor, assembly.machine().variable(tensor).copy())
        return tensor
    if wanted.values is None:
        values = _drawn(assembly, slot, tensor, span, is_constant)
    elif slot.is_scaled and not wanted.quant:
        values = affine.to_stored(np.reshape(wanted.values, tensor.shape), tensor)
    else:
        values = np.array(wanted.values, slot.type.dtype).reshape(tensor.shape)
    (assembly.add_constant if is_constant or not assembly.is_in_main_graph else assembly.add_input)(tensor, values)
    if wanted.edit:
        buffer = tensor.buffer
        wanted.edit(tensor)
        for parameters in tensor.block_parameters():
            parameters.name = assembly.name(parameters.name or "scales")
            assembly.add_tensor(parameters, parameters.values())
        if tensor.buffer is not buffer:
            assembly.fillers.pop(tensor, None)
            assembly.values[tensor] = tensor.values()
    return tensor


def _drawn(assembly: Assembly, slot: Slot, tensor: Tensor, span: Span, is_constant: bool) -> Array:
    domain, kind, rng = slot.domain, tensor.type, assembly.rng
    skips_zero = domain.nonzero and span[0] < 0 < span[1]
    if skips_zero or domain.ascending or domain.gapless or domain.exactly is not None or kind.dtype.kind in "Oc":
        within = domain if domain.gapless else domain._replace(low=span[0], high=span[1])
        return seeded_values.draw(tensor, within, Draws(assembly.seed, tensor.name))
    filler = Uniform(*(_stored_span(assembly, slot, tensor, span) if kind.is_integer else span))
    if filler.low > filler.high:
        raise NoFit("its scale leaves no valid value")
    if is_constant or not assembly.is_in_main_graph:
        values = filler.of_constant(tensor, assembly.seed)
    else:
        values = filler.of_input(tensor, assembly.seed)
    is_free = slot.role.kind == "data" and domain == Domain() and kind != BOOL and tensor.size > 1
    if is_free and (special := _special(assembly, tensor, values, filler, rng.random())) is not None:
        return special
    assembly.fillers[tensor] = filler
    return values


def _special(assembly: Assembly, tensor: Tensor, values: Array, filler: Uniform, luck: float) -> Array | None:
    """Now and then, values that no filler gives."""
    if tensor.is_quantized and not tensor.scale:
        return None
    if luck < 0.03 or (tensor.is_quantized and assembly.style == "far apart"):
        # Many zeros, so that some results stay in range while others pass it by far.
        is_zero = Draws(assembly.seed, tensor.name).integers(0, 9, tensor.size).reshape(tensor.shape) < 6
        return np.where(is_zero, np.array(tensor.zero_point, values.dtype), values)
    if luck < 0.06 and tensor.type.is_float and filler.high - filler.low > 4:
        return np.round(values * 2) / np.array(2, values.dtype) + np.array(0, values.dtype)  # no -0
    if luck < 0.3 and tensor.type.bits == 8 and tensor.size >= (span := int(filler.high - filler.low) + 1):
        order = np.argsort(Draws(assembly.seed, tensor.name).words(tensor.size), kind="stable")
        return (order % span + int(filler.low)).astype(values.dtype).reshape(tensor.shape)  # each value there is
    return None


def _stored_span(assembly: Assembly, slot: Slot, tensor: Tensor, span: Span) -> tuple[int, int]:
    first, last = tensor.type.range
    if not slot.is_scaled or not tensor.quant:
        return max(first, math.ceil(span[0])), min(last, math.floor(span[1]))
    scale, zero = max(tensor.quant.scale), tensor.quant.zero_point[0]
    if slot.role.kind == "weights" and is_symmetric(tensor.type, slot.encoding) and first <= -128:
        first = -min(last, slot.encoding.reach or last)  # the specification leaves out the lowest value
        last = -first
    if slot.role.kind == "bias":
        first, last = max(first, -_WIDEST_BIAS), min(last, _WIDEST_BIAS)
    elif slot.domain == Domain() and tensor.type.bits <= 16 and assembly.rng.random() < 0.8:
        return first, last
    return max(first, math.ceil(span[0] / scale) + zero), min(last, math.floor(span[1] / scale) + zero)


def halved(slot: Slot) -> Slot:
    return Slot(slot.wanted, slot.role, FLOAT16, False, slot.draft, domain=slot.domain)
