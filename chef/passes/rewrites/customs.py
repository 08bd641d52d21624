"""Builtins for the TensorFlow ops that tflchef writes as custom ops."""

from chef.errors import ChefError
from chef.model import Operator
from chef.ops.custom.base import TflchefCustom
from chef.ops.registry import chef_of
from chef.passes.engine.transform import NodeTransform
from chef.schemas import tflite


class CustomToBuiltin(NodeTransform):
    """Replaces AddV2, All, BatchMatMulV2, BroadcastTo and MatMul, where the builtin takes their operands."""

    matches = ("CUSTOM",)

    def transform(self, node: Operator) -> bool:
        if not isinstance(chef := chef_of(node), TflchefCustom) or not (code := chef.builtin):
            return False
        if not self.graph.unsettled.isdisjoint(node.tensors()):
            return False
        if not chef.moves_data and any(tensor.is_quantized for tensor in node.tensors()):
            return self.decline("the builtin would apply the scales, which the custom op ignores")
        stated = self.study.shapes.node(node).options
        options = {name: bool(stated.get(custom_name)) for name, custom_name in chef.builtin_options.items()}
        candidate = Operator(code, node.inputs, node.outputs)
        if table := (builtin := chef_of(candidate)).table:
            candidate.options_table, candidate.options = table, tflite.defaults(table) | options
        try:
            self.study.shapes.checked_results(candidate)
        except ChefError as error:
            return self.decline(str(error))
        if candidate in self.study.shapes.warnings:
            return self.decline(self.study.shapes.warnings[candidate])
        if builtin.fuses_activation:
            self.require_verification(node)  # the builtin makes infinities finite
        return self.replace(node, code, node.inputs, (), **options)
