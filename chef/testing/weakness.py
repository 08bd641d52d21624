"""Warns of a fixture that a wrong kernel would pass."""

import numpy as np

from chef.errors import warn
from chef.model.graph import Subgraph
from chef.model.tensor import Tensor
from chef.model.types import Array
from chef.ops import fused_activation
from chef.testing.fixtures import Fixture, graph_of, tensors_of

# A ReLU6 that does its job on well-spread inputs already clamps about two thirds of them.
_MOSTLY = 0.75
_FEWEST_TO_JUDGE = 8


def warn_if_weak(fixture: Fixture) -> None:
    for name, tensor in tensors_of(fixture)[1].items():
        values = np.concatenate([sample.outputs[name].ravel() for sample in fixture.samples])
        if values.size > 1 and (values == values[0]).all():
            fault = f"is {values[0]!s} throughout"
        elif values.size >= _FEWEST_TO_JUDGE and (share := _saturated(values, tensor, graph_of(fixture))) > _MOSTLY:
            fault = f"is {share:.0%} saturated"
        else:
            continue
        warn(f'{fixture.name}: the expected output "{name}" {fault}, so it tests little; change the inputs or scales')


def _saturated(values: Array, tensor: Tensor, graph: Subgraph) -> float:
    """The share of the values that lie at an end of their type or of their operator's clamp."""
    if not (tensor.is_quantized or tensor.type.is_float):
        return 0
    activation = "NONE"
    for operator in graph.operators:
        if tensor in operator.outputs:
            activation = (operator.options or {}).get(fused_activation.OPTION, operator.code)
    if tensor.is_quantized:
        low, high = fused_activation.quantized_bounds(activation, tensor)
        return float(np.mean((values <= low) | (values >= high)))
    least, most = fused_activation.real_bounds(activation)
    return float(np.mean(~((values > least) & (values < most))))
