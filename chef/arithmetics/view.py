"""What an arithmetic sees of an operator. It is a `Node`, whose class lies a floor above."""

from collections.abc import Sequence
from typing import Any, Protocol

from chef.errors import WarningCode
from chef.model import Model, Operator, Tensor
from chef.model.types import Array

Parameters = dict[str, int | float | Array]


class Op(Protocol):
    operator: Operator
    model: Model
    options: dict[str, Any]
    warnings: dict[str, WarningCode]

    @property
    def chef(self) -> Any:
        """Its OpChef, for what the op knows of itself, such as its windows and its sums."""

    @property
    def arithmetic(self) -> Any: ...
    @property
    def operands(self) -> Sequence[Tensor | None]: ...
    @property
    def inputs(self) -> list[Tensor]: ...
    @property
    def outputs(self) -> list[Tensor]: ...
    def input(self, operand: int | str = 0) -> Tensor: ...
    def optional(self, operand: int | str) -> Tensor | None: ...
    def output(self, position: int = 0) -> Tensor: ...
    def value(self, operand: int | str) -> Array: ...
    def integers(self, operand: int | str) -> list[int]: ...
    def warn(self, message: str, code: WarningCode = "quirk") -> None: ...
