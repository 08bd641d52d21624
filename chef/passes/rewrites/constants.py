"""Computing ahead of time what no input can change."""

import math

import numpy as np

from chef.analysis.rules import evaluate
from chef.errors import ChefError
from chef.model import Operator, Tensor
from chef.model.types import Array
from chef.ops.registry import chef_of
from chef.passes.engine.transform import Declined, NodeTransform, operands

# How many bytes one fold may add to the file, so that shapes, masks and small tables fold.
_SLACK = 1024


class FoldConstants(NodeTransform):
    """Replaces an operator whose operands are constant by its results."""

    def transform(self, node: Operator) -> bool:
        chef, results = chef_of(node), [result for result in node.outputs if result]
        if chef.tells_shape:
            return self.decline("it lets a caller resize the inputs, and costs nothing once the model is prepared")
        if not self.study.is_pure(node) or not all(map(self.graph.is_constant, operands(node))):
            return False
        dequantizes = chef.requantizes and results[0].type.is_float
        if dequantizes or chef.densifies or any(tensor.sparsity for tensor in operands(node)):
            return self.decline("it would inflate the stored weights")
        if node in self.study.shapes.warnings:
            return self.decline(self.study.shapes.warnings[node])
        self._require_storable(node, results)
        if not (chef.moves_data or chef.exact) and any(result.type.is_float for result in results):
            self.require_tolerance(node)
        arrays = self._run(node)
        if any(array.dtype.kind in "fc" and not np.isfinite(array).all() for array in arrays):
            return self.decline("its result is not finite, and runtimes differ there")
        self.graph.remove(node)
        for result, array in zip(results, arrays):
            stored = Tensor.constant(result.name, array, result.type)
            result.buffer, result.shape, result.shape_signature = stored.buffer, stored.shape, ()
            for consumer, _ in self.graph.uses(result):
                self.study.forget(consumer)
        return True

    def _require_storable(self, node: Operator, results: list[Tensor]) -> None:
        added = 0
        for result in results:
            if result in self.graph.exposed:
                raise Declined(f'"{result.name}" is a graph output')
            shape = self.study.static_shape(result)
            if shape is None or 0 in shape or result.type.dtype.kind == "O":
                raise Declined(f"{result} is empty, or has no fixed size")
            added += result.type.byte_size(math.prod(shape))
        own = [tensor for tensor in set(operands(node)) if len(self.graph.uses(tensor)) <= len(node.inputs)]
        freed = [t.buffer for t in own if t.buffer and all(user is node for user, _ in self.graph.uses(t))]
        if (growth := added - sum(len(buffer.data) for buffer in freed)) > _SLACK:
            raise Declined(f"it would inflate the stored weights by {growth:,} bytes")

    def _run(self, node: Operator) -> list[Array]:
        op = self.study.shapes.node(node)
        try:
            return evaluate(op, [tensor.values() if tensor else None for tensor in op.operands])
        except ChefError as error:
            raise Declined(f"it fails: {error}") from None
