"""A graph while it is being built: its tensors by handle, and what the recipe left open about them."""

from dataclasses import dataclass, field

from chef.errors import closest, quoted
from chef.model import Subgraph, Tensor
from chef.recipe.contents.operands import is_constant
from chef.recipe.contents.source import FieldPath
from chef.recipe.cook.findings import Findings
from chef.schemas import messages


@dataclass(eq=False)
class Draft:
    """Until the build ends, each tensor is named by its handle, so that messages speak the recipe's words."""

    findings: Findings
    path: FieldPath
    message: "messages.ModelRecipe | messages.Graph"
    graph: Subgraph
    tensors: dict[str, Tensor] = field(default_factory=dict)
    declared: dict[Tensor, tuple[FieldPath, "messages.Operand"]] = field(default_factory=dict)
    untyped: set[Tensor] = field(default_factory=set)
    unshaped: set[Tensor] = field(default_factory=set)
    awaiting_type: set[Tensor] = field(default_factory=set)  # constants in place, filled at their first use
    filled: set[Tensor] = field(default_factory=set)  # stored constants, which `precision` has given their real values

    def add(self, tensor: Tensor) -> Tensor:
        self.tensors[tensor.name] = tensor
        self.graph.tensors.append(tensor)
        return tensor

    def find(self, handle: str, path: FieldPath, role: str) -> Tensor | None:
        """An empty handle is an absent operand."""
        if handle in self.tensors or not handle:
            return self.tensors.get(handle)
        text = f"{role} {quoted(handle)} is not a declared operand"
        if match := closest(handle, self.tensors):
            declaration = self.declared.get(self.tensors[match])
            line = declaration and self.findings.line(declaration[0])
            text += f"\nDid you mean {quoted(match)}{f', declared on line {line}' if line else ''}?"
        raise self.findings.error(path, text)

    def path_of(self, tensor: Tensor, otherwise: FieldPath, *fields: str) -> FieldPath:
        return (*self.declared[tensor][0], *fields) if tensor in self.declared else otherwise

    def has_data(self, tensor: Tensor) -> bool:
        return is_constant(self.declared[tensor][1]) if tensor in self.declared else tensor.buffer is not None
