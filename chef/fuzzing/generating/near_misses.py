"""Small changes to one operator of any pattern, after which the rewrite that it invites may be wrong."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

import numpy as np

from chef.analysis.rules import bind
from chef.arithmetics.common.fused_activation import CLAMPS, OPTION
from chef.fuzzing.generating.forms import Form
from chef.fuzzing.generating.growth import Growth
from chef.model import Operator, Quantization, Tensor
from chef.model.types import Array
from chef.ops.base import NotKnown
from chef.ops.drawing import Instance, NoFit, Operand, given
from chef.runtime.inputs.domains import outside

_T = TypeVar("_T")

_HARMLESS_INTEGER = 1000  # two of these, multiplied, overflow no int32
_LOOK_ALIKES = (
    ("Add", "Sub"), ("Mul", "Div"), ("Maximum", "Minimum"), ("ReLU", "ReLU6", "ReLUN1To1", "ReLU0To1"),
    ("Tanh", "Logistic"), ("Sqrt", "Rsqrt"), ("Neg", "Abs"), ("Mean", "Sum"), ("AveragePool2D", "MaxPool2D"),
)  # fmt: skip
_OTHER_VALUES: dict[str, Callable[[Any], Any]] = {
    "padding": {"SAME": "VALID", "VALID": "SAME"}.get,
    "stride_h": lambda stride: stride % 2 + 1,
    "stride_w": lambda stride: stride % 2 + 1,
    "dilation_h_factor": lambda factor: factor % 2 + 1,
    "axis": lambda axis: axis - 1,
    "keep_dims": lambda keeps: not keeps,
    "keep_num_dims": lambda keeps: not keeps,
}


class OffTheMenu(NoFit):
    """The search may not use an op that a pattern names."""


def form_named(growth: Growth, name: str, x: Tensor | None) -> Form:
    for form in growth.forms(x):
        if form.name[0] == name:
            return form
    raise OffTheMenu(f"{name} is not on the menu")


class Move(NamedTuple):
    """An operator that a pattern is about to add. It reads `x`, and `earlier` are the pattern's results so far."""

    growth: Growth
    form: Form
    x: Tensor | None
    instance: Instance
    earlier: Sequence[Tensor]

    def made(self, **changes: Any) -> Tensor:
        """With these fields of the instance changed. Gives the first result."""
        assembly = self.growth.assembly
        with assembly.tentatively():
            results = self.growth.add(self.form, self.x, self.instance._replace(**changes))
            if not results or not (results[0] in assembly.readable or self.keeps_its_shape):
                raise NoFit("its result has no fixed shape")
            self._require_defined(assembly.graph.operators[-1])
            return results[0]

    @property
    def keeps_its_shape(self) -> bool:
        """Also where its setting is an input: any values that are drawn for that give the shape that it declares."""
        return self.form.chef.name in ("Reshape", "Transpose")

    def with_operand(self, position: int, operand: Operand | Tensor) -> Tensor:
        operands = list(self.instance.operands)
        operands[position] = operand
        return self.made(operands=operands)

    def pick(self, items: Sequence[_T]) -> _T:
        if not items:
            raise NoFit("the operator has nothing of the kind")
        return self.growth.rng.choice(items)

    def constant(self, kind: str) -> tuple[int, Array]:
        """The position and a copy of the values of one that the pattern states."""
        stated = [
            (position, np.array(each.values))
            for position, each in enumerate(self.instance.operands)
            if isinstance(each, Operand) and each.values is not None and each.constant and not each.quant
            if self.form.chef.role(position).kind == kind and np.size(each.values)
        ]
        return self.pick(stated)

    def inner_operand(self) -> Tensor:
        return self.pick([t for t in self.earlier if t is self.x or any(t is each for each in self.instance.operands)])

    def _require_defined(self, operator: Operator) -> None:
        """Operands that a pattern names were not chosen to suit the op."""
        assembly, chef = self.growth.assembly, self.form.chef
        op = bind(operator, assembly.model)
        for position, tensor in enumerate(operator.inputs):
            if tensor and chef.role(position).kind == "data":
                values = assembly.values[tensor]
                with suppress(NotKnown):
                    if (domain := chef.domain(op, position)) and outside(domain, tensor, values).any():
                        raise NoFit("an operand is outside the op's domain")
                is_counted = tensor.type.is_integer and not (tensor.is_quantized or chef.moves_data)
                if is_counted and np.abs(values, dtype=float).max(initial=0) > _HARMLESS_INTEGER:
                    raise NoFit("an integer may overflow")


def _constant_off(move: Move) -> Tensor:
    """A little or clearly, throughout or in one place."""
    position, values = move.constant("data")
    values = values.astype(float)
    places = slice(None) if move.growth.rng.random() < 0.7 else move.growth.rng.randrange(values.size)
    share = move.pick([5e-4, -2e-3, 0.02, -0.25, 1])
    values.flat[places] += share * np.where(values == 0, 1, values).flat[places]
    return move.with_operand(position, given(values))


def _constant_negated_or_zero(move: Move) -> Tensor:
    position, values = move.constant("data")
    if not values.any():
        raise NoFit("it is zero already")
    places = slice(None) if move.growth.rng.random() < 0.5 else move.growth.rng.randrange(values.size)
    values.flat[places] *= move.pick([-1, -1, 0])
    return move.with_operand(position, given(values))


def _constant_of_another_shape(move: Move) -> Tensor:
    """It varies along another axis, or makes the result larger."""
    position, values = move.constant("data")
    if not move.x or not move.form.chef.elementwise:
        raise NoFit("it does not broadcast")
    sizes = (1, *move.x.shape)
    axis = move.growth.rng.randrange(len(sizes))
    size = sizes[axis] if sizes[axis] > 1 else move.pick([1, 2])
    return move.with_operand(position, given(np.resize(values, (size,) + (1,) * (len(sizes) - 1 - axis))))


def _not_constant(move: Move) -> Tensor:
    kinds: tuple[str, ...] = ("data", "weights", "bias") if move.form.precision in ("float32", "int8") else ("data",)
    kinds += ("setting",) * move.keeps_its_shape
    position, operand = move.pick(
        [
            (position, each)
            for position, each in enumerate(move.instance.operands)
            if isinstance(each, Operand) and (kind := move.form.chef.role(position).kind) in kinds and not each.edit
            if kind != "data" or each.values is not None
        ]
    )
    return move.with_operand(position, operand._replace(constant=False))


def _setting_off(move: Move) -> Tensor:
    """Another permutation, padding, axis or shape."""
    position, values = move.constant("setting")
    changed, rng = values.copy(), move.growth.rng
    if values.size > 1 and rng.random() < 0.6:
        places = rng.sample(range(values.size), 2)
        changed.flat[places] = values.flat[places[::-1]]
    if (changed == values).all():
        changed.flat[rng.randrange(values.size)] += move.pick([1, -1])
    return move.with_operand(position, given(changed))


def _operands_swapped(move: Move) -> Tensor:
    if move.form.chef.name not in ("Sub", "Div", "Pow"):
        raise NoFit("the order of its operands does not matter")
    return move.made(operands=move.instance.operands[::-1])


def _another_operand(move: Move) -> Tensor:
    """Where the pattern reads one tensor twice, it then reads two."""
    operands = enumerate(move.instance.operands)
    position, tensor = move.pick([(n, t) for n, t in operands if isinstance(t, Tensor) and t not in move.earlier])
    if not move.earlier:
        raise NoFit("nothing has read it yet")
    others: list[Operand | Tensor] = [Operand(tensor.shape, constant=False, quant=tensor.quant)]
    others += [t for t in move.growth.assembly.readable if t is not tensor and _are_alike(t, tensor)]
    wanted = move.pick(others)
    return move._replace(x=None if tensor is move.x else move.x).with_operand(position, wanted)


def _another_op(move: Move) -> Tensor:
    own = move.form.chef.name
    name = move.pick([name for names in _LOOK_ALIKES if own in names for name in names if name != own])
    return move._replace(form=form_named(move.growth, name, move.x)).made()


def _another_option(move: Move) -> Tensor:
    options = move.instance.options
    name = move.pick([name for name in options if name in _OTHER_VALUES])
    return move.made(options={**options, name: _OTHER_VALUES[name](options[name])})


def _fused_activation(move: Move) -> Tensor:
    options = move.instance.options
    others = [name for name in CLAMPS if name != options.get(OPTION) and move.form.chef.fuses_activation]
    return move.made(options={**options, OPTION: move.pick(others)})


def _another_scale(move: Move) -> Tensor:
    results = move.instance.results
    if isinstance(results, int) or not (quant := results[0].quant) or len(quant.scale) != 1:
        raise NoFit("the pattern states no scale")
    (scale,), (zero,) = quant.scale, quant.zero_point
    # A zero point of 0 may be required.
    others = [(scale * factor, zero) for factor in (1.01, 2, 0.5)] + [(scale, zero - int(np.sign(zero)))] * bool(zero)
    other = Quantization.of(*move.pick(others))
    return move.made(results=[results[0]._replace(quant=other)])


def _inner_result_exposed(move: Move) -> Tensor:
    move.growth.assembly.exposed.append(move.inner_operand())
    return move.made()


def _second_consumer(move: Move) -> Tensor:
    """Before or after the first."""
    inner, is_before = move.inner_operand(), move.growth.rng.random() < 0.5
    result = None if is_before else move.made()
    if not move.growth.add_any(inner):
        raise NoFit("no op can read it")
    return result or move.made()


def _shared_constants(move: Move) -> Tensor:
    """With a twin of the operator, which is no part of the pattern."""
    assembly, x = move.growth.assembly, move.x
    if x is None or (not move.form.chef.fuses_activation and not move.form.chef.moves_data):
        raise NoFit("no rewrite changes its constants")
    result = move.made()
    operator = assembly.graph.operators[-1]
    if not any(tensor and tensor.is_constant for tensor in operator.inputs):
        raise NoFit("it has no constant")
    other = move.pick([tensor for tensor in assembly.readable if _are_alike(tensor, x)])
    move._replace(x=other).made(operands=[other if tensor is x else tensor for tensor in operator.inputs])
    return result


def _shared_weights(move: Move) -> Tensor:
    """Listed apart, since weights are what optimizers most often change in place."""
    if not any(role.kind == "weights" for role in move.form.chef.roles):
        raise NoFit("it has no weights")
    return _shared_constants(move)


def _are_alike(first: Tensor, second: Tensor) -> bool:
    return (first.type, first.shape, first.quant) == (second.type, second.shape, second.quant)


_CHANGES: dict[Callable[[Move], Tensor], float] = {
    _constant_off: 3,
    _constant_negated_or_zero: 2,
    _constant_of_another_shape: 2,
    _not_constant: 1,
    _setting_off: 4,
    _operands_swapped: 3,
    _another_operand: 2,
    _another_op: 1,
    _another_option: 1.5,
    _fused_activation: 2,
    _another_scale: 4,
    _inner_result_exposed: 1.5,
    _second_consumer: 1.5,
    _shared_constants: 1,
    _shared_weights: 6,
}


def made(move: Move) -> Tensor | None:
    """The result of the operator with one change, or None if none fits it."""
    rng = move.growth.rng
    for change in sorted(_CHANGES, key=lambda change: rng.expovariate(_CHANGES[change])):
        with suppress(NoFit), move.growth.assembly.tentatively():
            return change(move)
    return None
