"""The op that an operation's `type` names."""

from typing import TYPE_CHECKING

from chef.errors import ChefError, closest, quoted
from chef.ops import registry
from chef.ops.base import OpChef

if TYPE_CHECKING:
    from chef.schemas.messages import Opcode, Operation

# What other frameworks call an op, where its spelling alone would suggest the wrong one.
_ELSEWHERE = {
    "AvgPool": "AveragePool2D",
    "Concat": "Concatenation",
    "Dense": "FullyConnected",
    "Divide": "Div",
    "Flatten": "Reshape",
    "Linear": "FullyConnected",
    "Multiply": "Mul",
    "Sigmoid": "Logistic",
    "Stack": "Pack",
    "Subtract": "Sub",
    "Unstack": "Unpack",
}


def chef_named(operation: "Operation | Opcode") -> OpChef:
    if operation.type.lower() == "custom":
        if not operation.HasField("custom_code"):
            raise ChefError("a Custom op needs a custom_code")
        return registry.custom_chef(operation.custom_code)
    if not operation.type:
        raise ChefError("it has no type")
    return op_called(operation.type)


def op_called(name: str) -> OpChef:
    if chef := registry.find(name):
        return chef
    meant = {chef.name: chef.name for chef in registry.all_chefs()} | _ELSEWHERE
    match = meant.get(closest(name, meant) or "")
    advice = f'Did you mean "{match}"?' if match else "`chef ops` lists them; one of your own has the type Custom."
    raise ChefError(f"there is no op {quoted(name)}\n{advice}")


def custom_code(operation: "Operation | Opcode", chef: OpChef) -> str:
    """A registered custom op may be named as a type of its own."""
    return chef.name if chef.code == "CUSTOM" and operation.type.lower() != "custom" else operation.custom_code
