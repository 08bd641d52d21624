"""Sketch: what a pattern is written with. It adds named ops to a graph, and may make one of them a near miss."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from chef.arithmetics.common.fused_activation import OPTION
from chef.fuzzing.generating import near_misses
from chef.fuzzing.generating.choices import Choices
from chef.fuzzing.generating.forms import Form
from chef.fuzzing.generating.growth import Growth
from chef.fuzzing.generating.near_misses import Move, OffTheMenu, form_named
from chef.fuzzing.generating.operands import real_values
from chef.fuzzing.generating.scales import short
from chef.model import Operator, Tensor
from chef.model.types import STRING, Array, ArrayLike, Shape
from chef.ops.drawing import Instance, NoFit, Operand, given

_SIZES = {1: 2, 2: 4, 3: 4, 4: 3, 5: 2, 6: 1, 8: 1}
_SAME_SCALE_SHARE = 0.7


class Sketch:
    """`missed` counts the operators before the one that is to be a near miss. Every method may raise NoFit."""

    def __init__(self, growth: Growth, missed: int | None) -> None:
        self.growth, self.rng, self._missed = growth, growth.rng, missed
        self._results: list[Tensor] = []

    def op(self, name: str, *operands: Tensor | Operand | ArrayLike | None, **options: Any) -> Tensor:
        """Plain numbers are constants. Gives the first result."""
        wanted = [each if each is None or isinstance(each, Tensor | Operand) else given(each) for each in operands]
        x = next((each for each in wanted if isinstance(each, Tensor)), None)
        return self.add(form_named(self.growth, name, x), x, Instance(wanted, options))

    def either_way(self, name: str, x: Tensor, other: Tensor | ArrayLike, **options: Any) -> Tensor:
        return self.op(name, *((other, x) if self.rng.random() < 0.3 else (x, other)), **options)

    def drawn(self, names: Sequence[str], x: Tensor) -> Tensor:
        """One of these ops as it draws itself, but with no activation."""
        form, instance = self.instance(names, x)
        return self.add(form, x, instance)

    def instance(self, names: Sequence[str], x: Tensor) -> tuple[Form, Instance]:
        forms = [form for form in self.growth.forms(x) if form.name[0] in names]
        for form in sorted(forms, key=lambda form: self.rng.expovariate(form.chef.frequency)):
            if x.rank == 4 or not form.chef.images:
                instance = form.chef.draw(Choices(self.growth.assembly, form, x))
                return form, instance._replace(options={k: v for k, v in instance.options.items() if k != OPTION})
        raise OffTheMenu("none of these ops is on the menu")

    def add(self, form: Form, x: Tensor | None, instance: Instance) -> Tensor:
        if x and x.scale and form.chef.clamps and self.rng.random() < _SAME_SCALE_SHARE:
            instance = instance._replace(results=[Operand(quant=x.quant)])  # as a fusion needs it
        move = Move(self.growth, form, x, instance, self._results)
        is_due = self._missed is not None and self._missed <= len(self._results)
        if is_due and (result := near_misses.made(move)):
            self._missed = None
        else:
            result = move.made()
        self._results.append(result)
        return result

    def producer(self, result: Tensor) -> Operator:
        return next(each for each in reversed(self.growth.assembly.graph.operators) if result in each.outputs)

    def new_input(self, rank: int) -> Tensor:
        profile, form = self.growth.assembly.menu.profile, self.rng.choice(self.growth.forms(None) or [None])
        if form is None or form.chef.converts:
            raise NoFit("no op tells the type of the data")
        longest = (profile and profile.max_size) or max(_SIZES)
        shape = tuple(min(size, longest) for size in self.rng.choices([*_SIZES], [*_SIZES.values()], k=rank))
        return Choices(self.growth.assembly, form).tensor(Operand(shape, constant=False))

    def one_of(self, *names: str) -> str:
        """Among those on the menu, if any is."""
        offered = {form.name[0] for form in self.growth.forms(None)}
        return self.rng.choice([name for name in names if name in offered] or names)

    def numbers(self, shape: Shape, low: float, high: float) -> Array:
        return np.reshape([short(self.rng.uniform(low, high)) for _ in range(int(np.prod(shape)))], shape)

    def by_channel(self, x: Tensor, low: float, high: float) -> Array:
        """One number, or one for each channel."""
        ones = (1,) * (x.rank - 1)
        return self.numbers(self.rng.choice([(), (), (1,), x.shape[-1:], x.shape[-1:], ones + x.shape[-1:]]), low, high)

    def magnitude(self, x: Tensor) -> float:
        if x.type == STRING:
            raise NoFit("it holds no numbers")
        return float(np.abs(real_values(self.growth.assembly, x)).max())

    def start(self, anchor: Tensor | None, ranks: Collection[int]) -> Tensor:
        """The anchor, or else a tensor of a rank that fits."""
        if anchor and anchor.rank in ranks:
            return anchor
        readable = self.growth.assembly.readable
        alike = [t for t in readable if anchor and t.type == anchor.type and t.rank in ranks and t.size > 1]
        return alike[-1] if alike else self.new_input(self.rng.choice([*ranks, max(ranks)]))
