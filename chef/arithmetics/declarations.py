"""How a runtime's module states where it departs from the ops' definitions.

Each declaration names its ops, a custom one as "Custom/Name". Its docstring goes into the specification.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from chef.arithmetics.view import Op, Parameters
from chef.model.types import TensorType

Condition = Callable[[Op], bool]
_Method = TypeVar("_Method", bound=Callable[..., Any])
_Restate = Callable[[Op, Parameters], Parameters]


@dataclass(eq=False)
class OwnKernel:
    ops: tuple[str, ...]
    function: Callable[..., Any]
    when: Condition
    pointwise: bool
    restate: _Restate = lambda op, usual: usual

    def parameters(self, restate: _Restate) -> _Restate:
        """Decorates a function from the definition's `kernel_parameters` to those of this kernel."""
        self.restate = restate
        return restate


@dataclass(eq=False)
class Limit:
    ops: tuple[str, ...]
    function: Callable[[Op], None]
    needs_shapes: bool


def kernel(
    *ops: str, when: Condition = lambda op: True, pointwise: bool = False
) -> Callable[[Callable[..., Any]], OwnKernel]:
    """A function of the operator and its operands, which runs in place of the op's definition `when` that holds.

    It is `pointwise` if a result depends on the operands' values at its place, and not on the place.
    """
    return lambda function: OwnKernel(ops, function, when, pointwise)


def limit(*ops: str, needs_shapes: bool = False) -> Callable[[Callable[[Op], None]], Limit]:
    """A check that warns of, or raises for, what the runtime refuses or gets wrong.

    It follows the op's `check`, where shapes may be guesses. If it `needs_shapes`, it follows the op's `shapes`.
    """
    return lambda function: Limit(ops, function, needs_shapes)


def rounding(*ops: str) -> Callable[[_Method], _Method]:
    """Marks a method of an arithmetic that the definitions of these ops call."""

    def mark(method: _Method) -> _Method:
        vars(method)["ops"] = ops
        return method

    return mark


def of_type(*kinds: TensorType) -> Condition:
    """The op's first data operand has one of these types."""
    return lambda op: op.input(op.chef.lead).type in kinds
