"""The plainest types in which it still fails: float32, and else int8 or int32."""

from collections.abc import Iterator

import numpy as np

from chef.fuzzing.reducing.editing import Edit
from chef.fuzzing.reducing.search import Step
from chef.fuzzing.reducing.steps.operators import bypass
from chef.fuzzing.reducing.steps.sources import sources_of
from chef.fuzzing.specimen import Specimen
from chef.model import Quantization, Tensor
from chef.model.types import FLOAT32, INT8, INT16, INT32, INT64, UINT8, Array, TensorType
from chef.numerics import affine
from chef.ops.common import blockwise
from chef.ops.registry import chef_of

_LARGEST_PLAIN = 100  # whole numbers that do not fit a narrower type are taken modulo this


def plainer_types(specimen: Specimen) -> Iterator[Step]:
    settings = {source.tensor for source in sources_of(specimen) if source.is_setting}
    data = [tensor for tensor in specimen.model.tensors() if tensor not in settings]
    if real := [t for t in data if t.is_quantized or (t.type.is_float and t.type != FLOAT32)]:
        yield Step("real", _retype, (real, FLOAT32))
    for kind in dict.fromkeys(tensor.type for tensor in data):
        quantized = [t for t in data if t.type == kind and t.is_quantized]
        if quantized and kind not in (INT8, INT32, INT64) and (kind.bits < 8 or all(t.scales.size for t in quantized)):
            yield Step((kind, INT8), _to_int8, (quantized,))
        if plain := [t for t in data if t.type == kind and t.type.dtype.kind in "iubc" and not t.is_quantized]:
            for other in (FLOAT32, INT32)[: 1 + (kind.is_integer and kind != INT32)]:
                yield Step((kind, other), _retype, (plain, other))
    if wide := [tensor for tensor in settings if tensor.type.is_integer and tensor.type != INT32]:
        yield Step("settings", _retype, (wide, INT32))


def _retype(edit: Edit, tensors: list[Tensor], kind: TensorType) -> None:
    for old in tensors:
        tensor = edit.twin[old]
        if (values := edit.values(tensor)) is not None:
            values = _real(values, tensor)
            if kind.is_integer and values.size and np.abs(values.astype(float)).max() > kind.range[1]:
                values = values % _LARGEST_PLAIN
        tensor.type, tensor.quant = kind, None
        if values is not None:
            edit.store(tensor, values)
    for operator in edit.model.operators():
        if kind == FLOAT32 and any(edit.original[t] in tensors for t in operator.intermediates if t):
            operator.intermediates = ()
    _drop_idle_converters(edit)


def _real(values: Array, tensor: Tensor) -> Array:
    if not tensor.is_quantized:
        return np.asarray(values.real)
    blocks = blockwise.blocks_of(tensor)
    return blockwise.real_values(tensor, blocks, values) if blocks else affine.to_real(values, tensor)


def _to_int8(edit: Edit, tensors: list[Tensor]) -> None:
    """The real numbers stay about the same."""
    kinds = {edit.twin[source.tensor]: source.kind for source in sources_of(edit.source)}
    for old in tensors:
        tensor = edit.twin[old]
        values = edit.values(tensor)
        tensor.type = INT8
        if old.type == INT16:
            tensor.quant = Quantization.of(old.scales * 256)
        elif old.type == UINT8 and old.quant:
            zero_points = 0 if kinds.get(tensor) == "weights" else old.zero_points - 128
            tensor.quant = Quantization.of(old.scales, zero_points, old.quant.quantized_dimension)
        if values is not None:
            stored = values if old.type.bits < 8 else affine.to_stored(affine.to_real(values, old), tensor)
            edit.store(tensor, np.maximum(stored.astype(np.int8), -127) if kinds.get(tensor) == "weights" else stored)
    for tensor, kind in kinds.items():
        if (
            kind == "bias"
            and tensor.is_quantized
            and tensors[0].type == INT16
            and (values := edit.values(tensor)) is not None
        ):
            tensor.type = INT32
            edit.store(tensor, np.clip(values // 256, *INT32.range))
    _drop_idle_converters(edit)


def _drop_idle_converters(edit: Edit) -> None:
    """Those that now give the floats that they get."""
    for operator in list(edit.model.operators()):
        if chef_of(operator).converts and all(tensor.type == FLOAT32 for tensor in operator.tensors()):
            bypass(edit, edit.original[operator])
