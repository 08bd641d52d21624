"""What `OpChef.build` and `OpChef.recover` are given."""

from typing import TYPE_CHECKING, Protocol

from chef.model.graph import Operator

if TYPE_CHECKING:
    from chef.schemas.messages import Operation


class Context(Protocol):
    chefop: "Operation"  # the recipe's operation
    tflop: Operator  # the model's operator
    tflchef: bool  # unset fields mean what they mean to tflchef

    def build_options(self) -> None:
        """Copy the options from `chefop` to `tflop`: a builtin's by the schema, a custom op's as they are stated."""

    def recover_options(self) -> None:
        """Copy the options from `tflop` to `chefop`, by the schema."""
