"""Small arrangements of ops at which backends fuse, or reuse memory. Chance alone seldom makes them."""

from collections.abc import Sequence
from contextlib import suppress

from chef.fuzzing.generating.choices import Choices
from chef.fuzzing.generating.growth import Growth, Kind
from chef.model import Tensor
from chef.ops.base import OpChef
from chef.ops.drawing import NoFit


def _named(*names: str) -> Kind:
    return lambda chef: chef.name in names


def _layer(chef: OpChef) -> bool:
    return not chef.side_effects and any(role.kind == "weights" for role in chef.roles)


def _fusing(chef: OpChef) -> bool:
    return chef.fuses_activation


def _clamp(chef: OpChef) -> bool:
    return chef.clamps


def _unary(chef: OpChef) -> bool:
    return chef.elementwise and len(chef.roles) == 1 and not (chef.result_type or chef.converts)


def _binary(chef: OpChef) -> bool:
    return chef.elementwise and len(chef.roles) == 2 and not chef.result_type


def _view(chef: OpChef) -> bool:
    return chef.reshapes


def _window(chef: OpChef) -> bool:
    return bool(chef.images) and chef.fuses_activation


def _converter(chef: OpChef) -> bool:
    return chef.converts


_ARITHMETIC, _PAD, _TRANSPOSE = _named("Add", "Sub", "Mul", "Div"), _named("Pad", "PadV2"), _named("Transpose")
_CUT, _JOIN = _named("Split", "SplitV", "Slice", "StridedSlice", "Unpack"), _named("Concatenation", "Pack", "AddN")
_IN_PLACE = _named("Add", "Sub", "Mul", "Div", "Softmax", "DynamicUpdateSlice")

# Each step is a kind of op, and what it reads: 0 is the tensor that the motif starts from, and 1 the first result.
_MOTIFS: dict[str, Sequence[tuple[Kind, int]]] = {
    "fused clamp": [(_fusing, 0), (_clamp, 1)],
    "fused activation": [(_fusing, 0), (_unary, 1)],
    "two clamps": [(_clamp, 0), (_clamp, 1)],
    "scaled layer": [(_layer, 0), (_ARITHMETIC, 1), (_ARITHMETIC, 2)],
    "scaled input": [(_ARITHMETIC, 0), (_layer, 1)],
    "two layers": [(_layer, 0), (_layer, 1)],
    "padded window": [(_PAD, 0), (_window, 1)],
    "transposes": [(_TRANSPOSE, 0), (_unary, 1), (_TRANSPOSE, 2)],
    "there and back": [(_converter, 0), (_converter, 1)],
    "views in a row": [(_view, 0), (_view, 1), (_layer, 2)],
    "residual": [(_unary, 0), (_binary, 1), (_binary, 0)],
    "diamond": [(_unary, 0), (_binary, 0), (_binary, 1)],
    "cut and joined": [(_CUT, 0), (_unary, 1), (_JOIN, 2)],
    "joined and read again": [(_unary, 0), (_JOIN, 1), (_IN_PLACE, 2), (_unary, 1)],
    "in place, and read again": [(_IN_PLACE, 0), (_IN_PLACE, 1), (_unary, 2), (_unary, 1)],
    "in place through a view": [(_IN_PLACE, 0), (_view, 1), (_IN_PLACE, 2), (_unary, 3), (_unary, 1)],
    "two views of one tensor": [(_view, 0), (_view, 0), (_IN_PLACE, 1), (_unary, 3), (_IN_PLACE, 2)],
}


def add_motif(growth: Growth, start: Tensor) -> None:
    """As much of one as fits."""
    if growth.rng.random() < 0.1:
        return _add_twins(growth, start)
    tensors = [start]
    fitting = [steps for steps in _MOTIFS.values() if len(steps) <= growth.room]
    for kind, source in growth.rng.choice(fitting) if fitting else ():
        if not growth.room or not (result := growth.add_any(tensors[source], kind)):
            return None
        tensors.append(result)
    return None


def _add_twins(growth: Growth, start: Tensor) -> None:
    """One op twice, in a row if its result fits and else side by side. The two are likely to share their constants."""
    forms = growth.assembly.menu.in_graph(growth.precision_of(start), growth.rng.choice([_layer, _layer, _binary]))
    for form in growth.rng.sample(forms, min(len(forms), 4)):
        with suppress(NoFit):
            instance = form.chef.draw(Choices(growth.assembly, form, start))
            result = growth.add(form, start, instance)[0]
            with suppress(NoFit):
                growth.add(form, result if result.shape == start.shape else start, instance)
            return
