"""The base of the TensorFlow ops that LiteRT hands to its Flex delegate."""

from collections.abc import Mapping
from typing import Any

from chef.files import Bytes
from chef.formats import node_def
from chef.ops.base import Node, OpChef

PREFIX = "Flex"


class Flex(OpChef):
    """Its name is "Flex" and TensorFlow's name of the op, and its options are the attributes of its NodeDef."""

    code = "CUSTOM"
    # Of an alias, the op whose rules and kernel it has. An alias is not among `registry.all_chefs`.
    runs_as: OpChef | None = None
    derived = (node_def.INPUTS,)
    # The attributes that TensorFlow needs and that name the type of an operand, with its position.
    type_attributes: Mapping[str, int] = {}

    def decode_payload(self, payload: Bytes) -> dict[str, Any] | None:
        return node_def.decode(payload)

    def encode_payload(self, options: Mapping[str, Any]) -> bytes:
        return node_def.encode(self.name.removeprefix(PREFIX), options)

    def derive(self, op: Node) -> dict[str, Any]:
        stored = op.operator.inputs  # the rules may see float32 in place of float16
        types = {
            name: str(tensor.type) for name, n in self.type_attributes.items() for tensor in stored[n:][:1] if tensor
        }
        return types | {node_def.INPUTS: len(op.operands)}
