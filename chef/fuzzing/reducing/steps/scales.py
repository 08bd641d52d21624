"""Plainer quantization: one scale for all channels, round scales, and zero points of 0. Stored values stay."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from chef.fuzzing.reducing.editing import Edit
from chef.fuzzing.reducing.search import Step
from chef.fuzzing.reducing.steps.numbers import plainer_floats, rounded
from chef.fuzzing.specimen import Specimen
from chef.model import Quantization, Tensor


def plainer_scales(specimen: Specimen) -> Iterator[Step]:
    """Tensors with equal parameters change together first, since their operators may need that."""
    numbers = {tensor: number for number, tensor in enumerate(specimen.model.tensors())}
    quants = {tensor: tensor.quant for tensor in numbers if tensor.quant and tensor.quant.scale}
    if not quants:
        return
    yield Step("all", _set, (dict.fromkeys(quants, Quantization.of(1)),))
    yield Step("zero points", _set, ({t: q._replace(zero_point=(0,) * len(q.scale)) for t, q in quants.items()},))
    groups = defaultdict(list)
    for tensor, quant in quants.items():
        groups[quant].append(tensor)
    for quant, tensors in groups.items():
        for group in [tensors] + [[tensor] for tensor in tensors] * (len(tensors) > 1):
            for key, other in _plainer(quant):
                yield Step((numbers[group[0]], len(group), key), _set, (dict.fromkeys(group, other),))


def _plainer(quant: Quantization) -> Iterator[tuple[object, Quantization]]:
    scales, zero_points = quant.scale, quant.zero_point or (0,)
    if any(zero_points):
        yield "centred", quant._replace(zero_point=(0,) * len(scales))
    if len(scales) > 1:
        for pick in max, min:
            yield pick, Quantization.of(pick(scales), zero_points[0])
        for digits in 1, 2:
            shorter = Quantization.of([rounded(scale, digits) for scale in scales]).scale
            if shorter == scales:
                return
            yield digits, quant._replace(scale=shorter)
        return
    for scale in plainer_floats(scales[0]):
        yield ("scale", scale), Quantization.of(scale, zero_points[0])
    if abs(zero_points[0]) > 10 and (point := int(zero_points[0] / 10) * 10) != zero_points[0]:
        yield "round", Quantization.of(scales[0], point)


def _set(edit: Edit, quants: Mapping[Tensor, Quantization]) -> None:
    for tensor, quant in quants.items():
        edit.twin[tensor].quant = quant
