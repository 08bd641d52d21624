"""The precisions with integers."""

from collections.abc import Iterable, Sequence
from functools import reduce

import numpy as np

from chef.errors import ChefError
from chef.model import Quantization, Tensor
from chef.model.types import FLOAT32, Array
from chef.numerics import affine
from chef.ops.base import Node
from chef.ops.encodings import Encoding
from chef.passes.precision.conversion import Conversion, Refusal, Remark, about
from chef.passes.precision.converters import add_rescaler
from chef.passes.precision.groups import Groups, Links
from chef.passes.precision.parameters import FINEST, LARGEST, Stated, choose, finite_range, has_scales, product
from chef.passes.precision.stored import Ranges, carried, held

# A bias gets this many bits less than its type, which leaves room for the sum; and 16x8 kernels keep 48 bits in all.
_BIAS_HEADROOM, _WIDEST_SUM = 2, 48
# Of a tensor's span: a fixed range that cuts off less is as good as whole.
_HARMLESS_LOSS = 0.02
_MOST = 0.75  # of what a tensor can hold
_RESCALER = "an op that rescales, such as a Mul by 1,"


def quantize_all(work: Conversion, ranges: Ranges) -> None:
    # An op without this form has only tensors that stay as they were stored.
    quantizer = _Quantizer(work, (op for op in work.ops if work.precision in op.chef.precisions), ranges)
    links = {op: op.chef.sharing(op) for op in work.ops}
    for group in Groups(links).of(work.reals):
        quantizer.give_types(group)
    # No tensor has parameters yet, so a rule that gives some has fixed them.
    for op in work.ops:
        for position, result in enumerate(op.results):
            with about(op):
                if result in work.reals and (quant := op.chef.quantization(op, position)) and quant.scale:
                    quantizer.fixed[result] = quant
    if work.stored.is_finished:
        quantizer.part_fixed_scales(links)
    groups = Groups(links)
    groups.join_clamps(work.ops, quantizer.fixed)
    quantizer.give_parameters(groups.of(tensor for tensor in work.reals if tensor.type.is_integer))
    for graph in work.model.entry_graphs().values():
        for tensor in graph.inputs:
            if tensor in ranges:
                _record_if_narrow(tensor, *ranges[tensor])


def _record_if_narrow(tensor: Tensor, low: float, high: float) -> None:
    """Seeded inputs keep to min and max. Past the calibration, as in a range that is shared, results would saturate."""
    first, last = tensor.type.range
    if (
        (quant := tensor.quant)
        and not (quant.min or quant.max)
        and 0 < high - low < _MOST * tensor.scale * (last - first)
    ):
        tensor.quant = quant._replace(min=(low,), max=(high,))


def quantize_weights(work: Conversion) -> None:
    """An op that has no such form, or whose weights are not all constant, stays as it is."""
    ops = []
    for op in work.ops:
        if op.chef.hybrid:
            with about(op):
                if all(tensor.is_constant and tensor in work.reals for tensor in op.chef.encodings(op, FLOAT32)):
                    ops.append(op)
    quantizer = _Quantizer(work, ops, {})
    if not (groups := [[tensor] for tensor in quantizer.encodings]):
        raise work.nothing_to_change("constant weights that a kernel takes as int8")
    for group in groups:
        quantizer.give_types(group)
    quantizer.give_parameters(groups)


def _merged(encodings: Iterable[Encoding]) -> Encoding:
    """For each field, the first that is set."""
    columns = zip(Encoding(), *encodings)
    return Encoding._make(next((value for value in rest if value is not unset), unset) for unset, *rest in columns)


class _Quantizer:
    def __init__(self, work: Conversion, ops: Iterable[Node], ranges: Ranges) -> None:
        self.work, self.ranges = work, ranges
        self.fixed: dict[Tensor, Quantization] = {}
        self.encodings: dict[Tensor, list[Encoding]] = {}
        self._values: dict[Tensor, Array] = {}  # real, of the tensors with a buffer
        for op in ops:
            with about(op):
                for tensor, encoding in op.chef.encodings(op, work.kind).items():
                    self.encodings.setdefault(tensor, []).append(encoding)

    def _wanted(self, group: Sequence[Tensor]) -> tuple[Encoding, Stated]:
        encoding = _merged(encoding for tensor in group for encoding in self.encodings.get(tensor, ()))
        if len(group) > 1:
            encoding = encoding._replace(channel_axis=None)
        if any(tensor.sparsity for tensor in group):  # what it does not store is a stored 0
            encoding = encoding._replace(symmetric=True)
        return encoding, reduce(Stated.over, map(self.work.stated, group))

    def give_types(self, group: Sequence[Tensor]) -> None:
        encoding, stated = self._wanted(group)
        for tensor in group:
            if tensor.buffer:
                self._values[tensor] = tensor.values()
            tensor.type = self.work.stated(tensor).type or stated.type or encoding.type or self.work.kind

    def part_fixed_scales(self, links: Links) -> None:
        """As the converter does, rescale a result whose fixed scale would not serve all that share it."""
        for group in Groups(links).of(self.work.reals):
            for owner in (tensor for tensor in group if tensor in self.fixed and not self.work.kept(tensor)):
                fixed = owner.like(quant=self.fixed[owner])
                others = [tensor for tensor in group if not self._stays_within(tensor, [owner])]
                clashes = any(self.fixed.get(tensor, fixed.quant) != fixed.quant for tensor in others)
                if clashes or any(_cut(fixed, *ends, "") for ends in self._known_ranges(others)):
                    rescaled = add_rescaler(self.work, owner, links)
                    self.ranges[rescaled], self.encodings[rescaled] = held(fixed), self.encodings.get(owner, [])

    def _known_ranges(self, tensors: Sequence[Tensor]) -> list[tuple[float, float]]:
        constants = (finite_range(self._values[tensor]) for tensor in tensors if tensor in self._values)
        known = [self.ranges[tensor] for tensor in tensors if tensor in self.ranges]
        return known + [(float(low), float(high)) for low, high in constants]

    def give_parameters(self, groups: Sequence[Sequence[Tensor]]) -> None:
        """The scale of a bias follows from others, so biases come last."""
        biases = []
        for group in groups:
            encoding, stated = self._wanted(group)
            if encoding.factors and (not stated.scale or self.work.kept(group[0])):
                biases += [(tensor, encoding.factors) for tensor in group]
            else:
                self._settle(group, encoding, stated)
        for group in groups:
            self._keep_above_finest(group)
        for tensor, factors in biases:
            for source in factors[:-1]:
                if isinstance(source, Tensor) and not source.scale:
                    raise Refusal(
                        source, f'"{source.name}" needs one scale, from which that of "{tensor.name}" follows'
                    )
            self._make_room(tensor, factors)
        for tensor, factors in biases:
            with about(self.work.original(tensor)):
                if (scales := np.maximum(product(factors), FINEST)).max(initial=0) > LARGEST:
                    raise ChefError(f"its scale would be {scales.max():.3g}, which float32 cannot hold")
            along = Encoding(channel_axis=max(tensor.rank - 1, 0))
            form = self.work.kept(tensor)
            if form and has_scales(form, scales):
                tensor.quant = form.quant
            elif form:
                tensor.quant = Quantization.of(scales, 0, along.channel_axis or 0)
            else:
                self._settle([tensor], along, Stated(scale=tuple(scales.tolist())))
        for tensor in (tensor for group in groups for tensor in group):
            stated = self.work.stated(tensor)
            tensor.quant = tensor.quant and tensor.quant._replace(min=stated.min or (), max=stated.max or ())
            if tensor.buffer:
                with about(self.work.original(tensor)):
                    self._store(tensor)

    def _settle(self, group: Sequence[Tensor], encoding: Encoding, stated: Stated) -> None:
        if owners := [tensor for tensor in group if tensor in self.fixed]:
            stated = self._fixed_for(group, owners).over(stated)
        elif stated == Stated() and (quant := self._carried(group, encoding)):
            for tensor in group:
                tensor.quant = quant
            return
        known = self._known_ranges(group)
        if not (known or stated.scale or stated.max) and group[0].size:
            self._remark(group[0], "calibration never reaches it, so its range is a guess; state quant: {min, max}")
        whole = (min(low for low, _ in known), max(high for _, high in known)) if known else (-1, 1)
        for tensor in group:
            if form := self.work.kept(tensor):
                tensor.quant = form.quant
                continue
            own = self.work.stated(tensor).over(stated)
            with about(self.work.original(tensor)):
                axis = own.channel_axis(tensor, encoding)
                by_channel = axis is not None and len(group) == 1 and tensor.is_constant
                ends = finite_range(self._values[tensor], axis) if by_channel else whole
                tensor.quant = choose(tensor, ends, axis, encoding, own)
        if owners and (others := [t for t in group if t in self.ranges and not self._stays_within(t, owners)]):
            widest, owner = max(others, key=lambda tensor: np.ptp(self.ranges[tensor])), f'"{owners[0].name}"'
            remedy = f"; put {_RESCALER} after {owner}"
            if text := _cut(widest, *self.ranges[widest], f"the fixed scale of {owner}"):
                if self.work.stored.is_finished:
                    raise Refusal(widest, text)
                self._remark(widest, text + remedy)

    def _stays_within(self, tensor: Tensor, owners: Sequence[Tensor]) -> bool:
        """It has a fixed scale, or was stored like a tensor that has."""
        form, theirs = self.work.form(tensor), filter(None, map(self.work.form, owners))
        alike = form and any((form.scale, form.zero_point) == (t.scale, t.zero_point) for t in theirs)
        return bool(tensor in owners or alike or self.work.kept(tensor))

    def _carried(self, group: Sequence[Tensor], encoding: Encoding) -> Quantization | None:
        """The parameters that the whole group was stored with, if they serve in its new type."""
        found = {carried(form, group[0].type, encoding) if form else None for form in map(self.work.form, group)}
        quant = found.pop() if len(found) == 1 else None
        axis = encoding.channel_axis
        if quant and self.work.kind.is_float and axis is not None and axis < group[0].rank:  # as hybrid kernels want
            return Quantization.of(np.broadcast_to(quant.scale, group[0].shape[axis]), quant.zero_point[0], axis)
        return quant

    def _keep_above_finest(self, group: Sequence[Tensor]) -> None:
        encoding, stated = self._wanted(group)
        is_open = not (stated.scale or stated.min or stated.max or stated.per_channel)
        if encoding.finest and is_open and group[0].scale < (least := float(product(encoding.finest).max(initial=0))):
            self._settle(group, encoding, stated._replace(scale=(least,)))

    def _fixed_for(self, group: Sequence[Tensor], owners: Sequence[Tensor]) -> Stated:
        first = self.fixed[owners[0]]
        for other in owners:
            if self.fixed[other] != first and not any(self.work.stated(tensor).scale for tensor in group):
                raise Refusal(
                    other,
                    f'"{owners[0].name}" and "{other.name}" must share their scale and zero point, and their ops fix'
                    f" different ones; put {_RESCALER} after one of them",
                )
        return Stated(scale=first.scale, zero_point=first.zero_point)

    def _make_room(self, bias: Tensor, factors: Sequence[Tensor | float]) -> None:
        """Coarsens weights that are so small that their bias would not fit its type."""
        weights = factors[-1]
        if bias not in self._values or not (isinstance(weights, Tensor) and weights.quant and weights in self._values):
            return
        needed = np.nan_to_num(np.abs(self._values[bias], dtype=np.float64).ravel(), posinf=0)
        needed /= product(factors[:-1]) * 2.0 ** (min(bias.type.bits, _WIDEST_SUM) - _BIAS_HEADROOM)
        if not self.work.stated(weights).scale:
            least = needed if needed.size == weights.scales.size else needed.max(initial=0)
            weights.quant = weights.quant._replace(scale=Quantization.of(least.clip(weights.scales, LARGEST)).scale)

    def _store(self, tensor: Tensor) -> None:
        if (form := self.work.kept(tensor)) and form.quant == tensor.quant:
            tensor.buffer, tensor.sparsity = form.buffer, form.sparsity
            return
        values = self._values[tensor]
        if np.isnan(values).any():
            raise ChefError(f"it holds a NaN, which {tensor.type} cannot")
        if tensor.sparsity and tensor.zero_points.any():
            raise ChefError(f"it is sparse, and zero is not stored as 0 in {tensor.type}")
        stored = affine.to_stored(values, tensor)
        if self._wanted([tensor])[0].symmetric and not (tensor.zero_points.any() or self.work.stated(tensor).scale):
            stored = np.maximum(stored, -tensor.type.range[1])  # the specification leaves out the lowest value
        if text := _cut(tensor, *finite_range(values), "its scale"):
            self._remark(tensor, text)
        self.work.store(tensor, stored)

    def _remark(self, tensor: Tensor, text: str) -> None:
        self.work.remarks.append(Remark(self.work.original(tensor), text))


def _cut(tensor: Tensor, low: float | Array, high: float | Array, cause: str) -> str | None:
    """Words for a range that the tensor cannot hold."""
    ends = np.outer(np.add(tensor.type.range, (-0.5, 0.5)), tensor.scales) - tensor.zero_points * tensor.scales
    least, most, margin = ends.min(), ends.max(), _HARMLESS_LOSS * (high - low)
    if low < least - margin or high > most + margin:
        holds = f"{tensor.type} holds {least:.3g} to {most:.3g}"
        return f'"{tensor.name}" goes from {low:.3g} to {high:.3g}, and with {cause} {holds}'
    return None
