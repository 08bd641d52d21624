"""The base of the TensorFlow ops that tflchef builds as custom ops."""

from typing import TYPE_CHECKING

from chef.ops.base import OpChef

if TYPE_CHECKING:
    from chef.ops.context import Context
    from chef.schemas.messages import Operation


class TflchefCustom(OpChef):
    """A tflchef recipe states the options in a typed field of the operation; any other recipe, as a mapping."""

    code = "CUSTOM"

    def tflchef_payload(self, operation: "Operation") -> bytes:
        """The FlexBuffers map that tflchef writes, byte for byte."""
        raise NotImplementedError

    def build(self, ctx: "Context") -> None:
        ctx.build_options()
        if ctx.tflchef and not ctx.chefop.WhichOneof("payload"):
            ctx.tflop.custom_options = self.tflchef_payload(ctx.chefop)
