"""What a model that was stored in another precision knows about the tensors of its float32 form."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from chef import limits
from chef.arithmetics.common import fused_activation
from chef.errors import ChefError
from chef.model import Operator, Quantization, Tensor
from chef.model.types import Array, TensorType
from chef.numerics import affine
from chef.ops.base import Node
from chef.ops.common import blockwise
from chef.ops.encodings import Encoding
from chef.ops.registry import chef_of
from chef.passes.precision.parameters import LARGEST, finite_range, is_symmetric

Ranges = dict[Tensor, tuple[float, float]]  # each includes zero

# A min and max are believed if the scale was made from them: they then reach this share of what it spans.
_FILLED = 0.9


@dataclass
class Stored:
    forms: dict[Tensor, Tensor] = field(default_factory=dict)  # each float32 tensor, as it was stored
    kept: set[Tensor] = field(default_factory=set)  # all its ops have the wanted precision already
    # The ops that changed only how values were stored. Each is a Cast from float32 to float32 for now.
    converters: set[Operator] = field(default_factory=set)
    # The graph is a finished model's, which nobody is going to mend by hand. So the conversion may add to it.
    is_finished: bool = False

    def quantized(self, tensor: Tensor | None) -> Tensor | None:
        form = self.forms.get(tensor) if tensor else None
        return form if form and form.is_quantized and form.scales.size else None

    def copy(self, source: Tensor, target: Tensor) -> None:
        """Let `target` have been stored as `source` was."""
        if source in self.forms:
            self.forms[target] = self.forms[source]
        if source in self.kept:
            self.kept.add(target)

    def ranges(self, ops: Iterable[Node]) -> Ranges:
        """Of the quantized tensors that are not constant. A symmetric scale spans more than a ReLU can give."""
        known = {t: span(form) for t in self.forms if (form := self.quantized(t)) and not t.is_constant}
        for op in ops:
            low, high = fused_activation.real_bounds(op.operator.activation if fuses_clamp(op) else "NONE")
            if op.chef.moves_data or op.operator in self.converters:
                operands = [tensor for tensor in op.chef.real_data(op) if tensor in op.operands]
                if operands and all(tensor in known or tensor.is_constant for tensor in operands):
                    ends = [known.get(tensor) or finite_range(tensor.values()) for tensor in operands]
                    low, high = float(min(end[0] for end in ends)), float(max(end[1] for end in ends))
            for result in op.results:
                if result and result in known:
                    known[result] = max(known[result][0], low), min(known[result][1], high)
        return known


def by_role(operator: Operator) -> Iterator[tuple[Tensor, str]]:
    """The operands that are present, each with the kind of its role."""
    chef = chef_of(operator)
    return ((tensor, chef.role(position).kind) for position, tensor in enumerate(operator.inputs) if tensor)


def fuses_clamp(op: Node) -> bool:
    """Whether its fused activation bounds its result. Recurrent ops apply theirs inside, and some ignore it."""
    sums = any(role.kind == "weights" for role in op.chef.roles) and not op.chef.side_effects
    return fused_activation.OPTION in op.options and (op.chef.elementwise or sums)


def require_real(form: Tensor) -> None:
    """That it stands for numbers that float32 holds. A constant seldom fills its range, so only its scales count."""
    if not np.isfinite(form.scales).all():
        raise ChefError("a scale must be finite")
    if not form.is_constant and (most := max(map(abs, held(form)))) > LARGEST:
        raise ChefError(f"with its scale it reaches {most:.3g}, which float32 cannot hold")


@np.errstate(over="ignore", invalid="ignore")  # as a kernel would compute them
def real_values(form: Tensor) -> Array:
    """Of a stored constant: dense, in float32."""
    limits.check_tensor_bytes(4 * form.size, f"the real values of {form}")
    values = form.values()
    if blocks := blockwise.blocks_of(form):
        blockwise.check(form, blocks)
        values = blockwise.real_values(form, blocks, values)
    elif form.type.is_integer:
        values = affine.to_real(values, form)
    return values.astype(np.float32)


def held(form: Tensor) -> tuple[float, float]:
    """The least and the greatest real number that a quantized tensor can hold."""
    zero_points = form.zero_points if form.zero_points.size == form.scales.size else form.zero_point
    ends = (np.array(form.type.range, np.float64)[:, None] - zero_points) * form.scales
    return float(ends.min(initial=0)), float(ends.max(initial=0))


def is_beyond(values: Array, form: Tensor) -> bool:
    """As real numbers, they exceed the largest magnitude that it holds, rounded up: 1 is within 0 to 0.996."""
    return bool(np.abs(values, dtype=np.float64).max(initial=0) > np.ceil(np.abs(held(form)).max()))


def span(form: Tensor) -> tuple[float, float]:
    """What it holds, or the part of that which its min and max name."""
    low, high = held(form)
    if (quant := form.quant) and quant.min and quant.max:
        least, most = max(low, min(0, *quant.min)), min(high, max(0, *quant.max))
        if most - least >= _FILLED * (high - low) or (form.type.bits > 8 and max(-least, most) >= _FILLED * high):
            return least, most
    return low, high


def carried(form: Tensor, kind: TensorType, encoding: Encoding) -> Quantization | None:
    """The parameters with which an 8-bit type holds the very numbers that `form` does, if the kernel takes them."""
    if not form.quant or not form.type.bits <= kind.bits == 8 or form.scales.min() <= 0:
        return None
    axis = form.quant.quantized_dimension if form.scales.size > 1 else None
    zero_points = form.zero_points - _middle(form.type) + _middle(kind)
    if axis not in (None, encoding.channel_axis) or zero_points.size not in (1, form.scales.size):
        return None
    if is_symmetric(kind, encoding):
        reaches_lowest = form.buffer and form.type.bits == 8 and (form.values() == form.type.range[0]).any()
        if (zero_points != _middle(kind)).any() or reaches_lowest:
            return None
    return Quantization.of(form.scales, zero_points, axis or 0)


def _middle(kind: TensorType) -> int:
    return (sum(kind.range) + 1) // 2
