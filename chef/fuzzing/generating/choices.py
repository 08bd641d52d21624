"""The Draw that ops are given, and one attempt to add an op to an assembly."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

import numpy as np

from chef.analysis.rules import bind
from chef.errors import ChefError
from chef.fuzzing.generating.assembly import Assembly
from chef.fuzzing.generating.forms import Form
from chef.fuzzing.generating.step import Step
from chef.model import Tensor
from chef.model.types import Array, ArrayLike, Shape
from chef.numerics.draws import Draws
from chef.ops import registry
from chef.ops.drawing import CalledGraph, Draw, Instance, NoFit, Operand

Below = Callable[[int], int]  # gives a number from 0 to one less than its argument

_EMPTY_SHARE = 0.02
_TRIES_FOR_A_FILLER = 12
_LONGEST_IN_A_GRAPH = 65


class Choices(Draw):
    """`anchor` is the tensor that flows in. Without `below`, the op's choices are random."""

    def __init__(
        self, assembly: Assembly, form: Form, anchor: Tensor | None = None, below: Below | None = None
    ) -> None:
        self.assembly, self.form, self.anchor = assembly, form, anchor
        self.precision, self.type, self.is_quantized = form.precision, form.type, form.is_quantized
        self.flowing = anchor.shape if anchor else None
        self.empty_share = _EMPTY_SHARE
        self._below, self._random = below, assembly.rng.random
        if anchor:
            self.max_size = _LONGEST_IN_A_GRAPH
        if profile := assembly.menu.profile:
            self.max_rank = min(self.max_rank, self.max_rank if profile.max_rank is None else profile.max_rank)
            self.max_size = min(self.max_size, profile.max_size or self.max_size)
            self.claimed = dict(claim.options) if (claim := profile.claim_of(form.chef)) else {}

    def add(self, instance: Instance | None = None) -> list[Tensor]:
        """The op, whole or not at all. Gives its results, or raises NoFit."""
        with self.assembly.tentatively():
            first = len(self.assembly.graph.operators)
            try:
                instance = instance or self.form.chef.draw(self)
                added = self.assembly.graph.operators[first:]
                is_read = any(self.anchor in each.inputs for each in added) or any(
                    operand is self.anchor for operand in instance.operands
                )
                return self._take(self.form, instance, None if is_read else self.anchor)
            except ChefError as error:
                raise NoFit(f"a rule refuses it: {error}") from None

    def _take(self, form: Form, instance: Instance, anchor: Tensor | None = None) -> list[Tensor]:
        for shape in (operand.shape for operand in instance.operands if isinstance(operand, Operand)):
            if (profile := self.assembly.menu.profile) and not profile.holds(shape):
                raise NoFit("its shapes are outside the profile")
        reads_data = any(form.chef.role(n).kind == "data" for n in range(len(instance.operands)))
        results = Step(self.assembly, form, instance, anchor if reads_data or not instance.after else None).take()
        if instance.after:
            instance.after(results)
        return results

    def below(self, bound: int) -> int:
        return self._below(bound) if self._below else int(self._random() * bound)

    def array(self, shape: Shape, low: ArrayLike, high: ArrayLike) -> Array:
        self.require(np.all(np.less_equal(low, high)))
        words = Draws(self.assembly.rng.getrandbits(32), "").words(int(np.prod(shape))).reshape(shape) >> np.uint64(1)
        return np.asarray(words.astype(np.int64) % (np.subtract(high, low, dtype=np.int64) + 1) + low)

    def tensor(self, wanted: Operand) -> Tensor:
        anchor = None if wanted.constant else self.anchor
        identity = Form(registry.by_full_name("Reshape"), self.precision)
        if wanted.scaled is None and not wanted.type:
            wanted = wanted._replace(scaled=self.is_quantized)
        return Step(
            self.assembly, identity, Instance([wanted]), anchor if self.assembly.is_in_main_graph else None
        ).data()

    def operator(self, op: str, instance: Instance) -> list[Tensor]:
        assembly, took_dull = self.assembly, self.assembly.takes_dull
        assembly.takes_dull = True
        try:
            return self._take(Form(registry.by_full_name(op), self.precision), instance)
        finally:
            assembly.takes_dull = took_dull

    @contextmanager
    def graph(self, like: Sequence[Tensor | Operand]) -> Iterator[CalledGraph]:
        assembly = self.assembly
        with assembly.called_graph() as graph:
            for item in like:
                source = item if isinstance(item, Tensor) else self.tensor(item._replace(constant=True))
                if source is not item and source in graph.tensors:
                    graph.tensors.remove(source)
                parameter = source.like(name=assembly.name("a"), buffer=None)
                assembly.add_input(parameter, assembly.values[source])
                assembly.inexact.add(parameter)
                assembly.shareable.clear()
            assembly.readable += [tensor for tensor in graph.inputs if tensor and not tensor.type.is_opaque]
            called = CalledGraph(len(assembly.model.subgraphs) - 1, [*filter(None, graph.inputs)], [])
            yield called
            graph.outputs = list(called.outputs)

    def computed_from(self, tensor: Tensor) -> Tensor:
        assembly = self.assembly
        precision = self.precision if tensor.type == self.type else str(tensor.type)
        forms = [
            form
            for form in assembly.menu.companions(precision)
            if form.chef.elementwise and not form.chef.converts and form.is_quantized == tensor.is_quantized
        ]
        self.require(forms)
        weights = [form.chef.frequency for form in forms]
        for form in assembly.rng.choices(forms, weights, k=_TRIES_FOR_A_FILLER):
            with suppress(NoFit), assembly.tentatively():
                choices = Choices(assembly, form, tensor)
                instance = form.chef.draw(choices)._replace(results=[Operand(quant=tensor.quant)])
                (result,) = choices.add(instance)
                # In a loop, later turns bring values that nothing has vetted.
                op = bind(assembly.graph.operators[-1], assembly.model)
                self.require(not any(isinstance(each, Operand) and each.domain for each in instance.operands))
                self.require(not (op.chef.stepwise or any(op.chef.domain(op, n) for n in range(len(op.operands)))))
                self.require((result.type, result.shape) == (tensor.type, tensor.shape))
                return result
        raise NoFit("no operator keeps the form of its operand")
