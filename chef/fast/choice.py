"""Picks the fast path for an operator."""

from functools import cache
from importlib import import_module

from chef.arithmetics.declarations import OwnKernel
from chef.fast.paths import PATHS, FastPath
from chef.ops.base import Kernel, Node, OpChef

# For each module of fast paths, the modules of the classes that they are for. It is imported when one is first met.
FAMILIES = {
    "elementwise": "elementwise activations arithmetic binary quantize",
    "embeddings": "embeddings",
    "movement": "indexing joining padding reordering reshaping slicing space_blocks splitting variables",
    "pools": "pool",
    "recurrent": "lstm rnn svdf",
    "reductions": "reduce",
    "resize": "resize",
    "softmax": "normalization",
    "transpose_conv": "transpose_conv",
    "weighted": "weighted_sum matmul",
}


def quickest(op: Node, definition: Kernel, own: OwnKernel | None) -> Kernel:
    """The path of the op's nearest class that has one for this form. `own` is where `definition` comes from."""
    if own and op.chef.hybrid:
        from chef.fast.delegate import hybrid_sums  # here, since it imports an arithmetic

        return hybrid_sums(op, own) or definition
    for path in paths_of(op.chef) if op.chef.stock_name else ():
        if (not own or (path.tabulates and own.pointwise)) and (kernel := path.prepare(op, definition)):
            return kernel
    return definition


@cache
def paths_of(chef: OpChef) -> list[FastPath]:
    kind = type(chef)
    homes = {base.__module__.rpartition(".")[2] for base in kind.__mro__}
    for family, served in FAMILIES.items():
        if homes.intersection(served.split()):
            import_module(f"chef.fast.{family}")
    return [PATHS[base] for base in kind.__mro__ if base in PATHS]
