"""Builtins for the TensorFlow ops that tflchef writes as custom ops."""

from chef.model.graph import Operator
from chef.ops.registry import chef_of
from chef.passes.engine.transform import NodeTransform
from chef.runtime.workload import KERNEL_ERRORS
from chef.schemas import tflite

# By custom code: the builtin, and its options by the names that the custom op has for them.
_BUILTINS: dict[str, tuple[str, dict[str, str]]] = {
    "AddV2": ("ADD", {}),
    "All": ("REDUCE_ALL", {"keep_dims": "keep_dims"}),
    "BatchMatMulV2": ("BATCH_MATMUL", {"adj_x": "adj_x", "adj_y": "adj_y"}),
    "BroadcastTo": ("BROADCAST_TO", {}),
    "MatMul": ("BATCH_MATMUL", {"transpose_a": "adj_x", "transpose_b": "adj_y"}),
}


class CustomToBuiltin(NodeTransform):
    """Replaces AddV2, All, BatchMatMulV2, BroadcastTo and MatMul, where the builtin takes their operands."""

    matches = ("CUSTOM",)

    def transform(self, node: Operator) -> bool:
        if node.custom_code not in _BUILTINS or not self.graph.unsettled.isdisjoint(node.tensors()):
            return False
        code, names = _BUILTINS[node.custom_code]
        if code != "BROADCAST_TO" and any(tensor.is_quantized for tensor in node.tensors()):
            return self.decline("the builtin would apply the scales, which the custom op ignores")
        stated = self.facts.node(node).options
        options = {name: bool(stated.get(custom_name)) for custom_name, name in names.items()}
        trial = Operator(code, node.inputs, node.outputs)
        if table := chef_of(trial).table:
            trial.options_table, trial.options = table, tflite.defaults(table) | options
        try:
            self.facts.shapes.checked_results(trial)
        except KERNEL_ERRORS as error:
            return self.decline(str(error))
        if trial in self.facts.warnings:
            return self.decline(self.facts.warnings[trial])
        if code == "ADD":
            self.require_verification(node)  # the builtin makes infinities finite
        return self.replace(node, code, node.inputs, (), **options)
