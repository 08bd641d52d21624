"""The base of the ops that a build turns into builtins."""

from typing import Any

from chef.errors import Invalid
from chef.model.types import FLOAT16, FLOAT32, Shape, TensorType
from chef.ops.base import Node, OpChef
from chef.ops.common.checks import same_type
from chef.ops.common.editing import Editor


class RecipeOnly(OpChef):
    """Its code is its name, which no file can hold, and `defaults` lists all its options."""

    recipe_only = True
    table = None
    accepts: tuple[TensorType, ...] = (FLOAT32, FLOAT16)
    builtin: str  # the code of the op that it is built as

    def __init__(self, name: str | None = None, **attributes: Any) -> None:
        super().__init__(name, **attributes)
        self.code = self.name

    def types(self, op: Node) -> TensorType:
        return same_type(*(x for n, x in enumerate(op.operands) if x and self.role(n).kind != "setting"))

    def check(self, op: Node) -> None:
        if self.accepts and (x := op.input(self.lead)).type not in self.accepts:
            raise Invalid(f"{x} must hold floats; `precision` quantizes a recipe", operand=self.lead)

    def shapes(self, op: Node) -> Shape:
        return op.input(self.lead).shape

    def lower(self, op: Node, graph: Editor) -> None:
        """Put builtins in the place of the operator, which has passed its rules. Its images are NHWC by now."""
        graph.replace(op.operator, self.builtin, op.inputs)
