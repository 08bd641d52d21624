"""What an operator says about each of its operands."""

from typing import Literal, NamedTuple

from chef.model.types import INT32, Array, TensorType

Kind = Literal["data", "weights", "bias", "state", "setting"]


class Role(NamedTuple):
    """One operand position. In `OpChef.operands`, "x" is short for Role("x"), "x?" is optional and "x*" variadic.

    `kind` is "data" for values that flow through the graph, "weights" and "bias" for what training learns, "state" for
    a variable that the kernel updates in place, and "setting" for what steers the op: axes, shapes, indices, masks.
    Settings are never quantized or randomized.
    """

    name: str
    kind: Kind = "data"
    type: TensorType | None = None  # of a constant written in place; None: that of the operand beside it
    optional: bool = False
    variadic: bool = False  # takes all remaining operands
    channel_axis: int | None = None  # of weights: the dimension that may have a scale for each channel

    @staticmethod
    def parse(role: "str | Role") -> "Role":
        if isinstance(role, Role):
            return role
        return Role(role.rstrip("?*"), optional="?" in role, variadic="*" in role)


def setting(name: str, kind: TensorType = INT32) -> Role:
    return Role.parse(name)._replace(kind="setting", type=kind)


def weights(name: str, channel_axis: int | None = None) -> Role:
    return Role.parse(name)._replace(kind="weights", channel_axis=channel_axis)


def bias(name: str = "bias?") -> Role:
    return Role.parse(name)._replace(kind="bias")


def state(name: str) -> Role:
    return Role.parse(name)._replace(kind="state")


class Domain(NamedTuple):
    """The values for which an op is defined, as real numbers; seeded inputs are drawn from it."""

    low: float | None = None
    high: float | None = None
    nonzero: bool = False
    ascending: bool = False
    exactly: Array | None = None  # the one choice that fits, such as the shape that a Reshape's result declares
    gapless: bool = False  # ascending integers that start at `low` and skip none


POSITIVE = Domain(low=0, nonzero=True)
NONZERO = Domain(nonzero=True)
