"""Shortening chains of Reshape and Transpose."""

from collections import Counter

import numpy as np

from chef.model import Operator, Tensor
from chef.model.types import INT32, Shape
from chef.ops.common.editing import permute, permuted, transpose_into, transposed
from chef.ops.registry import chef_of
from chef.passes.engine.transform import NodeTransform, operands, require_same_encoding, result_of, same_encoding


def rearranges(node: Operator) -> bool:
    """Its result has each element of its first operand once."""
    return node.code == "TRANSPOSE" or chef_of(node).reshapes


class ShapeTransform(NodeTransform):
    def axes(self, node: Operator | None) -> Shape | None:
        """The permutation of a Transpose that does nothing else."""
        if node is None or node.code != "TRANSPOSE" or not self.study.is_pure(node):
            return None
        values = self.values(node.inputs[1])
        if values is None or values.ndim != 1 or not same_encoding(operands(node)[0], result_of(node)):
            return None
        axes = tuple(axis + len(values) * (axis < 0) for axis in values.tolist())
        return axes if sorted(axes) == list(range(len(axes))) else None

    def retranspose(self, node: Operator, source: Tensor, axes: Shape) -> None:
        """Make a Transpose take another input. It goes, if it then does nothing and can."""
        if axes != tuple(range(len(axes))) or not self.bypass(node, source):
            self.graph.set_input(node, 0, source)
            self.graph.set_constant(node, 1, axes)


class MergeTransposes(ShapeTransform):
    """Makes one Transpose of two in a row, or none if they cancel."""

    matches = ("TRANSPOSE",)

    def transform(self, node: Operator) -> bool:
        if (earlier := self.producer(node.inputs[0], "TRANSPOSE")) is None:
            return False
        first, second = self.axes(earlier), self.axes(node)
        if first is None or second is None or len(first) != len(second):
            return self.decline("a permutation is not constant, or the quantization changes on the way")
        self.retranspose(node, operands(earlier)[0], permute(first, second))
        return True


class MergeReshapes(ShapeTransform):
    """Makes one Reshape of two of Reshape, Squeeze, ExpandDims, and a Transpose that only moves axes of size 1."""

    def transform(self, node: Operator) -> bool:
        earlier = self.producer(node.inputs[0]) if rearranges(node) else None
        if not (earlier and rearranges(earlier) and self._keeps_order(earlier) and self._keeps_order(node)):
            return False
        x, result = operands(earlier)[0], result_of(node)
        require_same_encoding(x, result_of(earlier))
        require_same_encoding(x, result)
        if not x.size:
            return self.decline(f"{x} is empty, so a size of -1 has no one meaning")
        if node.code == "RESHAPE":
            self.graph.set_input(node, 0, x)
            return True
        if (shape := self.study.static_shape(result)) is None:
            return self.decline(f'the shape of "{result.name}" may vary')
        # An empty constant has no buffer in a file, so the shape of a scalar is left to the options.
        operand = [self.graph.constant(f"{result.name}.shape", shape, INT32)] if shape else []
        return self.replace(node, "RESHAPE", [x, *operand], [earlier])

    def _keeps_order(self, node: Operator) -> bool:
        if chef_of(node).reshapes:
            return True
        axes, sizes = self.axes(node), self.sizes(operands(node)[0])
        if axes is None or sizes is None:
            return False
        moved = [axis for axis in axes if sizes[axis] != 1]
        return moved == sorted(moved)


def _inverse(axes: Shape) -> Shape:
    return tuple(np.argsort(axes).tolist())


class CancelTransposes(ShapeTransform):
    """Computes connected elementwise operators with their axes in another order, where that saves Transposes."""

    waits = True  # Transposes in a row cancel more cheaply

    def begin(self) -> None:
        self._tried: set[tuple[Operator, Shape]] = set()

    def transform(self, node: Operator) -> bool:
        """Tries the order that a Transpose gives a result, and the orders that operands had before theirs."""
        if node.code == "TRANSPOSE":
            first, axes = self.producer(node.inputs[0]), self.axes(node)
            return first is not None and axes is not None and self._reorder(first, axes)
        orders = (self.axes(self.producer(tensor)) for tensor in operands(node))
        return any(self._reorder(node, _inverse(axes)) for axes in orders if axes)

    def _reorder(self, first: Operator, axes: Shape) -> bool:
        if (first, axes) in self._tried or not self._can_permute(first, len(axes)):
            return False
        if (region := self._region(first, axes)) is None:
            return False
        inverse = _inverse(axes)
        results = {result_of(member) for member in region}
        entries = Counter(
            tensor for member in region for tensor in operands(member) if tensor not in results and self._varies(tensor)
        )
        # One that leads from the region back into it has no source that keeps its order.
        sources = {t: p for t in entries if (p := self.producer(t, "TRANSPOSE")) and p.inputs[0] not in results}
        undone = {tensor: transpose for tensor, transpose in sources.items() if self.axes(transpose) == inverse}
        exits = {member: self._exits(result_of(member), region, axes) for member in region}
        saved = sum(len(self.graph.uses(t)) == entries[t] and t not in self.graph.exposed for t in undone)
        ends = sum(bool(transposes) for transposes, _ in exits.values())
        added = len(entries) - len(undone) + sum(is_needed for _, is_needed in exits.values())
        if added >= saved + ends:
            return bool(undone and ends) and self.decline(
                "other operands or consumers would need as many new Transposes"
            )
        twins = {tensor: permuted(self.graph, tensor, axes, "permuted") for tensor in map(result_of, region)}
        for tensor in entries:
            if tensor in undone:
                twins[tensor] = operands(undone[tensor])[0]
            else:
                twins[tensor] = transposed(self.graph, tensor, axes, "permuted")
        olds = [result_of(member) for member in region]
        for member in region:
            self._permute(member, twins, axes)
        for member, old in zip(region, olds):
            transposes, is_needed = exits[member]
            if is_needed:
                transpose_into(self.graph, result_of(member), inverse, old)
            for transpose in transposes:
                self.retranspose(transpose, result_of(member), tuple(range(len(axes))))
        return True

    def _varies(self, tensor: Tensor) -> bool:
        """It is computed in a run, and has axes."""
        return not self.graph.is_constant(tensor) and self.sizes(tensor) != ()

    def _can_permute(self, node: Operator, rank: int) -> bool:
        if not chef_of(node).elementwise or not self.study.is_pure(node):
            return False
        for tensor in node.tensors():
            if tensor.sparsity or not same_encoding(tensor, tensor) or not tensor.size:
                return False
            if (tensor in node.outputs or self._varies(tensor)) and len(self.sizes(tensor) or ()) != rank:
                return False
        return True

    def _region(self, first: Operator, axes: Shape) -> dict[Operator, None] | None:
        """None if a rewrite has joined it to one that this sweep has walked. To stay linear, it waits for the next."""
        region, seen, waiting = {first: None}, {first}, [first]
        self._tried.add((first, axes))
        while waiting:
            member = waiting.pop()
            consumers = (consumer for consumer, _ in self.graph.uses(result_of(member)))
            for neighbour in (*map(self.graph.producer, member.inputs), *consumers):
                if neighbour and neighbour not in seen:
                    seen.add(neighbour)
                    if (neighbour, axes) in self._tried:
                        return None
                    if self._can_permute(neighbour, len(axes)):
                        self._tried.add((neighbour, axes))
                        region[neighbour] = None
                        waiting.append(neighbour)
        return region

    def _exits(self, result: Tensor, region: dict[Operator, None], axes: Shape) -> tuple[list[Operator], bool]:
        """The Transposes of a result that would go, and whether anything else needs it as it is."""
        outside = [consumer for consumer, _ in self.graph.uses(result) if consumer not in region]
        transposes = [consumer for consumer in outside if self.axes(consumer) == axes]
        return transposes, len(transposes) < len(outside) or result in self.graph.exposed

    def _permute(self, member: Operator, twins: dict[Tensor, Tensor], axes: Shape) -> None:
        olds = operands(member)
        member.inputs = [twins.get(tensor, tensor) for tensor in olds]
        member.outputs = [twins[result_of(member)]]
        self.graph.edit(member)
        for position, tensor in enumerate(olds):
            if (values := self.values(tensor)) is not None and values.size > 1:
                full = values.reshape((1,) * (len(axes) - values.ndim) + values.shape)
                self.graph.set_constant(member, position, full.transpose(axes))
