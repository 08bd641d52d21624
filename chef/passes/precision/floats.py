"""The precisions with float16."""

import numpy as np

from chef.model import Operator, Tensor
from chef.model.types import FLOAT16
from chef.passes.precision.conversion import Conversion, Remark
from chef.passes.precision.stored import by_role


def halve_all(work: Conversion) -> None:
    for tensor in work.reals:
        _halve(work, tensor)


def halve_weights(work: Conversion) -> None:
    """As the converter does: each is stored as float16, with a Dequantize before its first use."""
    learned = {t for op in work.ops for t, kind in by_role(op.operator) if kind in ("weights", "bias")} & {*work.reals}
    changed = False
    for editor in work.editors:
        graph, operators = editor.subgraph, []
        widened: dict[Tensor, Tensor] = {}
        for operator in graph.operators:
            for position, tensor in enumerate(operator.inputs):
                if tensor in learned and editor.is_constant(tensor) and not tensor.sparsity:
                    if (original := work.original(tensor)) not in widened:
                        wide = widened[original] = editor.tensor(tensor, "float32")
                        _halve(work, tensor)
                        operators.append(Operator("DEQUANTIZE", [tensor], [wide]))
                        graph.tensors.append(wide)
                    operator.inputs[position], changed = widened[original], True
            operators.append(operator)
        graph.operators = operators
    if not changed:
        raise work.nothing_to_change("dense constant weights")


def _halve(work: Conversion, tensor: Tensor) -> None:
    values = tensor.values() if tensor.buffer else None
    tensor.type = FLOAT16
    if values is not None:
        # As the converter does, lest a finite weight become infinite.
        largest = np.finfo(np.float16).max
        too_large = np.isfinite(values) & (np.abs(values) > largest)
        if too_large.any():
            work.remarks.append(Remark(work.original(tensor), f"float16 cuts its values off at {largest:.0f}"))
        work.store(tensor, np.where(too_large, np.copysign(largest, values), values).astype(np.float16))
