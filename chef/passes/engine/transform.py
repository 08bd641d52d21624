"""NodeTransform: one rewrite, as chef's own passes and its users write them."""

import re
from collections.abc import Collection, Sequence
from typing import Any

from chef.errors import ChefError
from chef.model import Operator, Tensor
from chef.model.types import Array, Shape
from chef.ops.registry import chef_of
from chef.passes.engine.editor import GraphEditor, builtin_code
from chef.passes.engine.graph_study import GraphStudy
from chef.passes.engine.rounding import RoundedTensors
from chef.passes.engine.supervision import Supervisor


class Declined(Exception):
    """Ends a `transform` from within a helper, before it has changed anything. An empty reason is not reported."""


class NodeTransform:
    """Subclass it, name the op types that it `matches`, and write `transform`. Pass it to `chef.optimize`.

    The methods whose names start with `require` or `sole` end `transform` with a reason where their condition fails,
    so call them before the first change.
    """

    name: str  # default: the class's name, as in "fuse-activation"
    matches: Collection[str] = ()  # op types as recipes spell them, builtin codes or custom codes; none: all
    waits = False  # it sits out the first sweep, since it would spoil matches of other passes

    # The engine sets these before it visits a graph.
    graph: GraphEditor
    study: GraphStudy
    rounded: RoundedTensors
    supervisor: Supervisor
    target: str
    reason = ""

    def __init_subclass__(cls) -> None:
        if "name" not in vars(cls):
            cls.name = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "-", cls.__name__).lower()
        if isinstance(cls.matches, str):
            cls.matches = (cls.matches,)

    def begin(self) -> None:
        """Called before each sweep over a graph."""

    def transform(self, node: Operator) -> bool:
        """Rewrite the graph around `node`, and say whether it changed."""
        raise ChefError(f"the pass {self.name} has no method transform(node)")

    def decline(self, reason: str) -> bool:
        """Return this from `transform` to leave a near match, and have `--explain` say why."""
        self.reason = reason
        return False

    def producer(self, tensor: Tensor | None, *codes: str) -> Operator | None:
        """The operator that computes a tensor, if it is valid, has no side effects, and is one of these builtins."""
        producer = self.graph.producer(tensor)
        fits = producer and (not codes or producer.code in map(builtin_code, codes)) and self.study.is_pure(producer)
        return producer if fits else None

    def sole_producer(self, tensor: Tensor | None, *codes: str) -> Operator:
        """Like `producer`, for one that may be changed or removed: nothing but one operand needs its result."""
        if tensor is None or (producer := self.producer(tensor, *codes)) is None:
            raise Declined("")
        if tensor in self.graph.exposed:
            raise Declined(f'"{tensor.name}" is also a graph output')
        if len(self.graph.uses(tensor)) > 1:
            raise Declined(f'"{tensor.name}" has a second consumer')
        if any(result is not tensor for result in producer.outputs):
            raise Declined(f"{label(producer)} has several results")
        return producer

    def is_private(self, tensor: Tensor | None) -> bool:
        """One operand uses it, and no caller sees it."""
        return len(self.graph.uses(tensor)) == 1 and tensor not in self.graph.exposed

    def values(self, tensor: Tensor | None) -> Array | None:
        """The stored values of a dense constant, not to be written to; None for any other tensor."""
        return tensor.values() if tensor and self.graph.is_constant(tensor) and not tensor.sparsity else None

    def sizes(self, tensor: Tensor) -> Shape | None:
        """The inferred shape, with -1 for each size that may vary; None if even the rank is not known."""
        return self.study.sizes(tensor)

    def require_no_growth(self, constant: Tensor, x: Tensor, sizes: Shape | None = None) -> None:
        """Broadcasting `x` with the constant gives the shape of `x`, in every run."""
        sizes = sizes or self.sizes(x) or ()
        pairs = zip(reversed(constant.shape), reversed(sizes))
        if constant.rank > len(sizes) or any(size not in (1, other) for size, other in pairs):
            raise Declined(f'{constant} may broadcast "{x.name}" to another shape')

    def require_tolerance(self, node: Operator) -> None:
        """The last bits of the node's result may change."""
        for result in filter(None, node.outputs):
            if end := self.rounded.reaches.get(result):
                raise Declined(f"it would round differently, and {label(end)} can make a whole step of that")
        self.require_verification(node)

    def require_verification(self, node: Operator) -> None:
        """For a rewrite that is not exact for all floats: runs will show what it does to the node's result."""
        is_float = any(result.type.dtype.kind in "fc" for result in node.outputs if result)
        if is_float and (objection := self.supervisor.objection_to_inexact(self.graph, node)):
            raise Declined(objection)

    def fuse(self, producer: Operator, node: Operator, **options: Any) -> bool:
        """Remove `node`, and let the producer of its operand give its result, with these options changed."""
        self.graph.remove(node)
        producer.outputs = list(node.outputs)
        self.graph.edit(producer, **options)
        self.graph.remember(producer, [producer, node])
        return True

    def replace(
        self, node: Operator, code: str, inputs: Sequence[Tensor | None], parts: Sequence[Operator] = (), **options: Any
    ) -> bool:
        """Compute the node's result with a new builtin. `parts` are the earlier operators that it stands for too."""
        self.graph.remember(self.graph.replace(node, code, inputs, **options), [*parts, node])
        return True

    def bypass(self, node: Operator, *sources: Tensor) -> bool:
        """Remove a node whose results equal `sources`. Declines where callers would see two names become one."""
        if len(sources) != len(node.outputs):
            raise ChefError(f"{label(node)} needs one source for each of its {len(node.outputs)} results")
        pairs = [(result, source) for result, source in zip(node.outputs, sources) if result]
        for result, source in pairs:
            if not self.graph.can_merge(result, source):
                return self.decline(f'"{result.name}" is a graph output, and cannot become "{source.name}"')
        self.graph.remove(node)
        for result, source in pairs:
            self.graph.merge(result, source)
        return True


def label(operator: Operator) -> str:
    """An operator's type and first result."""
    result = next(filter(None, operator.outputs), None)
    return chef_of(operator).name + (f' "{result.name}"' if result else "")


def operands(operator: Operator) -> list[Tensor]:
    return [tensor for tensor in operator.inputs if tensor]


def result_of(operator: Operator) -> Tensor:
    return next(filter(None, operator.outputs))


def same_encoding(first: Tensor, second: Tensor) -> bool:
    """Equal stored values mean equal numbers, at any place of either tensor."""
    if first.type != second.type or first.is_quantized != second.is_quantized:
        return False
    return not first.is_quantized or bool(
        first.scale and (first.scale, first.zero_point) == (second.scale, second.zero_point)
    )


def require_same_encoding(first: Tensor, second: Tensor) -> None:
    if not same_encoding(first, second):
        raise Declined(f'"{first.name}" and "{second.name}" differ in type, scale or zero point')
