"""An operator as another op sees it."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from chef.model import Operator, Tensor
from chef.model.types import INT32, INT64, Array
from chef.ops.base import Node, OpChef, Operand


class Source(NamedTuple):
    """An operand of the twin, and how its values follow from those of the original's operand at `position`."""

    tensor: Tensor
    position: int
    convert: Callable[[Array], Array] = np.asarray


class Twin(Node):
    """It asks the original for values, so that the runtime knows which ones a kernel depends on."""

    def __init__(self, original: Node, chef: OpChef, sources: Sequence[Source], options: dict[str, Any]) -> None:
        self.original = original
        self.sources = [_narrowed(source, chef, position) for position, source in enumerate(sources)]
        operator = Operator(chef.code, [source.tensor for source in self.sources], original.results)
        super().__init__(chef, operator, original.model, None, options)

    def value(self, operand: Operand) -> Array:
        source = self.sources[self.position(operand)]
        return source.convert(self.original.value(source.position))

    def values(self, originals: Sequence[Array]) -> list[Array]:
        return [source.convert(originals[source.position]) for source in self.sources]


def _narrowed(source: Source, chef: OpChef, position: int) -> Source:
    """TensorFlow takes axes and sizes as int64 where a builtin may not."""
    role = chef.role(position)
    if source.tensor.type != INT64 or role.type != INT32 or INT64 in chef.operand_types.get(role.name, ()):
        return source
    narrow = source.tensor.like(type=INT32, buffer=None)
    return Source(narrow, source.position, lambda values: np.asarray(values.clip(*INT32.range), np.int32))
