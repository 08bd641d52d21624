"""The tensors that get one scale and zero point together."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Sequence
from itertools import chain

from chef.model import Tensor
from chef.ops.base import Node

Links = dict[Node, list[Sequence[Hashable]]]  # what `sharing` gives, which it does only while the tensors are float32


class Groups:
    """A union-find over the links that the ops name."""

    def __init__(self, links: Links) -> None:
        self._parents: dict[Hashable, Hashable] = {}
        for members in chain.from_iterable(links.values()):
            self.join(*members)

    def root(self, member: Hashable) -> Hashable:
        parents = self._parents
        while (parent := parents.setdefault(member, member)) != member:
            parents[member] = parents[parent]
            member = parents[member]
        return member

    def join(self, *members: Hashable) -> None:
        for member in members[1:]:
            self._parents[self.root(member)] = self.root(members[0])

    def join_clamps(self, ops: Collection[Node], fixed: Iterable[Tensor]) -> None:
        """A result and the clamp that is its only consumer, so that they can fuse. Not at the cost of a fixed scale."""
        consumers = Counter(tensor for op in ops for tensor in op.operands)
        results = {tensor for op in ops for tensor in op.results}
        taken = set(map(self.root, fixed))
        for x, y in ((op.input(), op.output()) for op in ops if op.chef.clamps):
            if x in results and consumers[x] == 1 and x.type == y.type and taken.isdisjoint(map(self.root, (x, y))):
                self.join(x, y)

    def of(self, tensors: Iterable[Tensor]) -> list[list[Tensor]]:
        groups: dict[Hashable, list[Tensor]] = {}
        for tensor in tensors:
            groups.setdefault(self.root(tensor), []).append(tensor)
        return list(groups.values())
