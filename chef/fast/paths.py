"""The fast paths, by the class of the op that each is for."""

from collections.abc import Callable
from typing import NamedTuple

from chef.ops.base import Kernel, Node, OpChef

# Gets the operator and its definition. Gives None for a form that it has no quicker way for.
Prepare = Callable[[Node, Kernel], Kernel | None]


class FastPath(NamedTuple):
    prepare: Prepare
    tabulates: bool


PATHS: dict[type[OpChef], FastPath] = {}


def speeds_up(*classes: type[OpChef], tabulates: bool = False) -> Callable[[Prepare], Prepare]:
    """For these classes and their subclasses. A path that only `tabulates` what it is given can also serve the
    pointwise kernels of an arithmetic. `choice.FAMILIES` must name the module of each class.
    """

    def register(prepare: Prepare) -> Prepare:
        PATHS.update(dict.fromkeys(classes, FastPath(prepare, tabulates)))
        return prepare

    return register
