"""Which `precision` an operator has, told from its types."""

from collections import Counter

from chef.model import Model, Operator, Tensor
from chef.model.types import FLOAT16, FLOAT32, INT8, INT16, UINT8
from chef.ops.registry import chef_of


def precisions(model: Model) -> dict[Operator, str]:
    """An operator on plain integers, booleans or strings has the name of that type."""
    found: dict[Operator, str] = {}
    unpacked: dict[Tensor | None, str] = {}
    for operator in model.operators():
        chef = chef_of(operator)
        operands = [(chef.role(position).kind, tensor) for position, tensor in enumerate(operator.inputs) if tensor]
        weights = [tensor for kind, tensor in operands if kind == "weights"]
        data = [tensor for kind, tensor in operands if kind == "data"]
        if chef.converts and chef.requantizes and data and data[0].is_constant:
            weights, data = data, []
        types = [tensor.type for tensor in (*data, *operator.outputs[:1]) if tensor and not tensor.type.is_opaque]
        if narrow := [kind for kind in types if kind in (INT8, UINT8, INT16, FLOAT16)]:
            found[operator] = str(narrow[0])
        elif FLOAT32 in types or not types:
            forms = (unpacked.get(tensor) or _of_weights(tensor) for tensor in weights)
            found[operator] = next(filter(None, forms), "float32")
            if not data:
                unpacked |= dict.fromkeys(operator.outputs, found[operator])
        else:
            found[operator] = str(types[0])
    return found


def main_precision(model: Model) -> str:
    """That of most operators. Those in float32 or on plain integers count only if there are no others."""
    tally = Counter(precisions(model).values())
    narrow = ("int8", "uint8", "int16", "float16", "int8-weights", "float16-weights")
    return max(tally, key=lambda name: (name in narrow, name == "float32", tally[name]), default="float32")


def _of_weights(tensor: Tensor) -> str | None:
    return "int8-weights" if tensor.type.is_integer else "float16-weights" if tensor.type == FLOAT16 else None
