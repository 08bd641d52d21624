"""What an operand leaves unsaid and its role in an operation settles."""

from chef.model import Buffer, Quantization, Tensor
from chef.model.naming import UniqueNames
from chef.model.packing import pack
from chef.model.types import FLOAT32, INT16, INT32, INT64, Array, TensorType
from chef.ops.base import Node
from chef.ops.roles import Role
from chef.recipe.cook.draft import Draft


def by_kind(op: Node) -> dict[str, list[Tensor]]:
    """The operands that are present, by the kind of their role."""
    kinds: dict[str, list[Tensor]] = {}
    for position, tensor in enumerate(op.operands):
        if tensor:
            kinds.setdefault(op.chef.role(position).kind, []).append(tensor)
    return kinds


def type_constant(draft: Draft, op: Node, position: int, kinds: dict[str, list[Tensor]]) -> None:
    """Give a constant in place its type, and the quantization that follows if it states none."""
    tensor, role = op.input(position), op.chef.role_in(op, position)
    data, weights = _first(draft, kinds, "data"), _first(draft, kinds, "weights")
    if role.type:
        tensor.type = role.type
    elif parameter := _parameter(op, position):
        tensor.type, tensor.quant = parameter.type, tensor.quant or parameter.quant
    elif role.kind == "bias" and data and data.is_quantized:
        tensor.type = INT64 if data.type == INT16 else INT32
        tensor.quant = tensor.quant or _bias_quantization(data, weights)
    elif beside := _first(draft, kinds, role.kind) or data or _typed_result(draft, op):
        tensor.type = beside.type
        if role.kind == "data" and beside.scale:
            tensor.quant = tensor.quant or beside.quant


def implied_constant(draft: Draft, op: Node, role: Role, values: Array) -> Tensor:
    """A tensor for an operand that the operation omits."""
    wanted = f"{next((tensor.name for tensor in op.results if tensor), op.chef.name)}.{role.name}"
    handle = UniqueNames(draft.tensors, f"_{len(draft.tensors)}").claim(wanted)
    kind = role.type or TensorType.of(values.dtype) or FLOAT32
    tensor = draft.add(Tensor(handle, kind, values.shape, Buffer(pack(values, kind)) if values.size else None))
    if role.kind == "bias" and (data := _first(draft, by_kind(op), "data")) and data.is_quantized:
        tensor.quant = _bias_quantization(data, _first(draft, by_kind(op), "weights"))
    return tensor


def place_channels(draft: Draft, op: Node, position: int) -> None:
    """Scales for each channel lie along the role's axis, unless the operand says where."""
    tensor, role = op.input(position), op.chef.role(position)
    if tensor not in draft.declared or not tensor.quant or not tensor.rank:
        return
    stated = draft.declared[tensor][1].quant
    if (
        not stated.HasField("quantized_dimension")
        and role.channel_axis
        and (len(stated.scale) > 1 or stated.per_channel)
    ):
        tensor.quant = tensor.quant._replace(quantized_dimension=role.channel_axis % tensor.rank)
    quant = tensor.quant
    if stated.per_channel and len(quant.scale) == 1 and 0 <= quant.quantized_dimension < tensor.rank and tensor.buffer:
        channels = tensor.shape[quant.quantized_dimension]
        if channels <= 8 * len(tensor.buffer.data):
            size = 8 * channels * (1 + len(quant.zero_point))
            draft.findings.reserve((*draft.declared[tensor][0], "quant"), size, "the quantization of each channel")
            tensor.quant = quant._replace(scale=quant.scale * channels, zero_point=quant.zero_point * channels)


def _first(draft: Draft, kinds: dict[str, list[Tensor]], kind: str) -> Tensor | None:
    return next((tensor for tensor in kinds.get(kind, ()) if tensor not in draft.awaiting_type), None)


def _typed_result(draft: Draft, op: Node) -> Tensor | None:
    result = op.results[0] if op.results and not op.chef.converts else None
    return None if result in draft.untyped or (result and result.type == "BOOL") else result


def _parameter(op: Node, position: int) -> Tensor | None:
    """The input of the called graph that an operand is passed to."""
    first, graphs = op.chef.first_argument, op.model.subgraphs
    for number in op.operator.subgraph_numbers() if first is not None else ():
        if first is not None and 0 <= number < len(graphs) and 0 <= position - first < len(graphs[number].inputs):
            return graphs[number].inputs[position - first]
    return None


def _bias_quantization(data: Tensor, weights: Tensor | None) -> Quantization | None:
    return Quantization.of(data.scale * weights.scales) if weights and weights.scales.size and data.scale else None
