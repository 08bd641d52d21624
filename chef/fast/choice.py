"""Picks the fast path for an operator."""

from chef.arithmetics.declarations import OwnKernel
from chef.fast import elementwise, embeddings, movement, pools, recurrent, reductions, resize, softmax, weighted  # noqa: F401
from chef.fast.paths import PATHS
from chef.ops.base import Kernel, Node
from chef.ops.common.weighted_sum import WeightedSum


def quickest(op: Node, definition: Kernel, own: OwnKernel | None) -> Kernel:
    """The path of the op's nearest class that has one for this form. `own` is where `definition` comes from."""
    if own and isinstance(op.chef, WeightedSum):
        from chef.fast.delegate import hybrid_sums  # here, since it imports an arithmetic

        return hybrid_sums(op, own) or definition
    for kind in type(op.chef).__mro__ if op.chef.stock_name else ():
        path = PATHS.get(kind)
        if path and (not own or (path.tabulates and own.pointwise)) and (kernel := path.prepare(op, definition)):
            return kernel
    return definition
