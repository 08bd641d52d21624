"""The op that an operation's `type` names."""

from typing import TYPE_CHECKING

from chef.errors import ChefError, closest
from chef.ops import registry
from chef.ops.base import OpChef
from chef.recipe.source import quoted

if TYPE_CHECKING:
    from chef.schemas.messages import Opcode, Operation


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
    match = closest(name, (chef.name for chef in registry.all_chefs()))
    advice = f'Did you mean "{match}"?' if match else "`chef ops` lists them; one of your own has the type Custom."
    raise ChefError(f"there is no op {quoted(name)}\n{advice}")


def custom_code(operation: "Operation | Opcode", chef: OpChef) -> str:
    """A registered custom op may be named as a type of its own."""
    return chef.name if chef.code == "CUSTOM" and operation.type.lower() != "custom" else operation.custom_code
