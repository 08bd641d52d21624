"""The tensors that no operator gives, and whose shapes and values are therefore the reducer's to choose."""

from typing import NamedTuple

from chef.analysis.rules import bind
from chef.fuzzing.specimen import Specimen
from chef.model import Tensor


class Source(NamedTuple):
    tensor: Tensor
    kind: str  # of its role

    @property
    def is_setting(self) -> bool:
        return self.kind == "setting"


def sources_of(specimen: Specimen) -> list[Source]:
    """The inputs, constants and variables that operators read, in the order of their use."""
    model, kinds = specimen.model, {}
    inputs = set(model.subgraphs[0].inputs)
    for operator in model.operators():
        op = bind(operator, model)
        for position, tensor in enumerate(operator.inputs):
            if tensor and (tensor.buffer or tensor.is_variable or tensor in inputs) and not tensor.type.is_opaque:
                kind = op.chef.role_in(op, position).kind if op.chef.has_rules else "setting"
                if tensor not in kinds or kind == "setting":
                    kinds[tensor] = kind
    return [Source(*entry) for entry in kinds.items()]
