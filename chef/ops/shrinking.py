"""What `OpChef.shrink` and `OpChef.refit` give: changes that keep an operator valid."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from chef.model.types import ArrayLike, Shape


class Change(NamedTuple):
    """To one operator. Operands are named by role or position, and what is not named stays as it is."""

    shapes: Mapping[int | str, Shape] = {}  # the reducer cuts the values, and the scales of channels, to fit
    values: Mapping[int | str, ArrayLike] = {}  # stored ones, for settings
    options: Mapping[str, Any] = {}
    without: tuple[int | str, ...] = ()  # operands that become absent or, if they are variadic, go
    results: int | None = None  # how many
    declared: Shape | None = None  # of the first result, for an op that takes its shape from there
