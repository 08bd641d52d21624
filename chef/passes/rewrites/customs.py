"""Builtins in place of the custom ops that equal them."""

import numpy as np

from chef.errors import ChefError
from chef.model import Operator, Tensor
from chef.model.types import FLOAT32, TensorType
from chef.ops.base import Builtin, NotKnown
from chef.ops.registry import chef_of
from chef.passes.engine.graph_study import Kind
from chef.passes.engine.transform import NodeTransform, result_of
from chef.schemas import tflite


class CustomToBuiltin(NodeTransform):
    """Replaces a custom or Flex op by the builtin that computes the same, where the builtin takes its operands."""

    matches = ("CUSTOM",)

    def transform(self, node: Operator) -> bool:
        chef = chef_of(node)
        if not chef.has_kernel or not self.graph.unsettled.isdisjoint(node.tensors()):
            return False
        if self.study.kind(node) is Kind.UNTOUCHABLE:
            return self.decline(self.study.shapes.problems[node])
        try:
            if not (builtin := self._builtin(node)):
                return False
            if not chef.moves_data and any(tensor.is_quantized for tensor in node.tensors()):
                return self.decline("the builtin would apply the scales, which the custom op ignores")
            candidate = self._candidate(node, builtin)
            self.study.shapes.checked_results(candidate)
        except NotKnown:
            return self.decline("the builtin needs a constant for one of its operands")
        except ChefError as error:
            return self.decline(str(error))
        if candidate in self.study.shapes.warnings:
            return self.decline(self.study.shapes.warnings[candidate])
        if chef_of(candidate).fuses_activation or not builtin.is_exact:  # the former makes infinities finite
            self.require_verification(node)
        for tensor in candidate.inputs:
            if tensor and tensor not in node.inputs:
                tensor.name = self.graph.fresh_name(tensor.name)
        self.graph.remove(node)  # `replace` takes only an operator with one result
        new = self.graph.insert(builtin.code, candidate.inputs, result_of(node), **builtin.options)
        new.outputs, new.name, new.debug_metadata_index = list(node.outputs), node.name, node.debug_metadata_index
        self.graph.edit(new)
        self.graph.remember(new, [node])
        return True

    def _builtin(self, node: Operator) -> Builtin | None:
        """The op sees -1 for each size that may vary."""
        op = self.study.shapes.node(node)
        for position, (tensor, seen) in enumerate(zip(node.inputs, op.operands)):
            if tensor and seen and not seen.is_constant:
                sizes = self.sizes(tensor)
                op.operands[position] = seen.like(shape=(-1,) * seen.rank if sizes is None else sizes)
        if not (builtin := op.chef.as_builtin(op)):
            return None
        actual = dict(zip(op.operands, node.inputs))
        return builtin._replace(operands=[actual[x] if isinstance(x, Tensor) else x for x in builtin.operands])

    def _candidate(self, node: Operator, builtin: Builtin) -> Operator:
        candidate = Operator(builtin.code, [], node.outputs)
        chef = chef_of(candidate)
        for position, operand in enumerate(builtin.operands):
            if isinstance(operand, np.ndarray):
                name = f"{result_of(node).name}.{chef.role(position).name}"
                operand = Tensor.constant(name, operand, TensorType.of(operand.dtype) or FLOAT32)
            candidate.inputs.append(operand)
        if chef.table:
            candidate.options_table, candidate.options = chef.table, tflite.defaults(chef.table) | dict(builtin.options)
        return candidate
