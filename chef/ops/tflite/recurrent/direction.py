"""One direction of a recurrent layer: its operands, and the cell that makes a step from them."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from chef.model import Tensor
from chef.model.types import Array
from chef.ops.base import Node

# By role, the arrays of the operands that are present.
Values = Mapping[str, Array]


class Direction:
    """Names are roles without the prefix of the direction. Rules, which read no arrays, leave out `values`."""

    def __init__(self, op: Node, prefix: str = "", values: Values | None = None) -> None:
        self.op = op
        self.prefix = prefix
        self.values = {role.removeprefix(prefix): array for role, array in (values or {}).items()}

    def has(self, name: str) -> bool:
        role = self.prefix + name
        return role in self.op.chef.positions and self.op.optional(role) is not None

    def tensor(self, name: str) -> Tensor:
        return self.op.input(self.prefix + name)


class Cell(Protocol):
    def step(self, x: Array, aux: Array | None, states: Sequence[Array]) -> Sequence[Array]:
        """The next states, of which the first is also the output. All arrays have a row for each batch."""
