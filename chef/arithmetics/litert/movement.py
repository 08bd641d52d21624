"""LiteRT's limits for the ops that move data or call graphs."""

from chef.arithmetics.declarations import limit
from chef.arithmetics.view import Op
from chef.model.types import INT32, INT64


@limit("Fill")
def narrow_dims(op: Op) -> None:
    """Refuses int8 and int16 dims."""
    if (dims := op.input("dims")).type not in (INT32, INT64):
        op.warn(f"only TFLM takes {dims}; LiteRT needs int32 or int64", "refused")


@limit("Reshape", needs_shapes=True)
def stated_shape(op: Op) -> None:
    """Refuses more than 8 sizes in `new_shape`, and a result whose shape is only declared."""
    if op.chef.has_shape_operand(op):
        return
    if (length := len(op.options["new_shape"])) > 8:
        op.warn(f"LiteRT takes up to 8 sizes in new_shape, and refuses {length}; use an operand", "refused")
    elif not length and op.input().size != 1:
        op.warn("it has no int32 shape operand or new_shape; LiteRT refuses it, and only TFLM runs it", "refused")
