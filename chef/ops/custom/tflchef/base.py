"""The base of the TensorFlow ops that tflchef builds as custom ops."""

from typing import TYPE_CHECKING

from chef.formats.flatbuffer import flex
from chef.ops.base import Builtin, Context, Node, OpChef

if TYPE_CHECKING:
    from chef.schemas.messages import Operation


class TflchefCustom(OpChef):
    """A tflchef recipe states the options in a typed field of the operation; any other recipe, as a mapping."""

    code = "CUSTOM"
    tflchef_options: dict[str, int] = {"T": 0}  # where a tflchef recipe has none to state
    builtin: str | None = None  # the code of the one that the optimizer puts in its place
    builtin_options: dict[str, str] = {}  # by each flag of the builtin, the name that it has here

    def tflchef_payload(self, operation: "Operation") -> bytes:
        """The FlexBuffers map that tflchef writes, byte for byte."""
        return flex.encode(self.tflchef_options)

    def as_builtin(self, op: Node) -> Builtin | None:
        options = {name: bool(op.options.get(own_name)) for name, own_name in self.builtin_options.items()}
        return Builtin(self.builtin, op.operands, options) if self.builtin else None

    def build(self, ctx: Context) -> None:
        ctx.build_options()
        if ctx.tflchef and not ctx.chefop.WhichOneof("payload"):
            ctx.tflop.custom_options = self.tflchef_payload(ctx.chefop)
