"""Copies the structure and the settings of a model, and nothing else."""

from contextlib import suppress

from chef import files
from chef.errors import ChefError, located, quoted, warn
from chef.formats.tflite.writer import BUFFER_LOCATION, mark_offset_layout
from chef.model import Buffer, Model, Operator, Quantization, Subgraph, Tensor
from chef.model.packing import pack
from chef.model.types import STRING, Array
from chef.numerics.draws import Draws
from chef.ops.registry import chef_of
from chef.recipe.recover.handles import choose_handles
from chef.recipe.recover.random_weights.payloads import Payloads, refusal
from chef.recipe.recover.random_weights.settings import Settings, is_plain
from chef.recipe.recover.random_weights.sparse_patterns import other_pattern
from chef.runtime.machine import ModelMachine
from chef.schemas import messages

_MOST_SCANNED = 1 << 20  # values, to see whether all are zero
_CUSTOM_CODES = ("CUSTOM", "STABLEHLO_CUSTOM_CALL")


def stripped(source: Model) -> tuple[Model, list[Tensor]]:
    """The copy, and those of its tensors that have lost their values."""
    copy = source.copy()
    model = Model(copy.subgraphs, version=copy.version, offset_layout=copy.offset_layout)
    model.description = messages.ModelRecipe().description
    if model.offset_layout and BUFFER_LOCATION in dict(source.metadata):
        model.metadata = mark_offset_layout([])
    model.signatures = [signature._replace(deprecated_tag="") for signature in copy.signatures]
    settings, reader = Settings(model), ModelMachine(source, "litert", 0)
    kept = {
        tensor: _public_values(tensor, settings, reader)
        for tensor in model.tensors()
        if tensor.external_buffer or (tensor.buffer and len(tensor.buffer.data))
    }
    private = [
        t for t, values in kept.items() if values is None and not t.type.is_opaque and min(t.shape, default=1) > 0
    ]
    _strip_operators(model, set(private), Payloads(source.trailer_offset is not None))
    ends = model.public_ends()
    for number, graph in enumerate(model.subgraphs):
        graph.name, graph.debug_metadata_index = f"graph_{number}" if number else "main", -1
        for index, tensor in enumerate(graph.tensors):
            if tensor.quant and tensor.quant.custom:
                raise refusal(f"tensor {quoted(tensor.name)}: its custom quantization")
            if (values := kept.get(tensor)) is not None and tensor.sparsity:
                values = values.ravel()[tensor.sparsity.positions(tensor.shape, tensor.size)]
            elif tensor.sparsity:
                tensor.sparsity = other_pattern(tensor, tensor.sparsity, Draws(0, f"sparsity {number} {index}"))
            # Packed anew, since a buffer may be longer than its tensor.
            tensor.buffer = Buffer(pack(values, tensor.type)) if values is not None and values.size else None
            tensor.external_buffer, tensor.quant = 0, tensor.quant and _per_tensor_only(tensor, tensor.quant)
        _rename(graph, [tensor for tensor in graph.tensors if tensor not in ends])
    return model, private


def _rename(graph: Subgraph, tensors: list[Tensor]) -> None:
    for tensor in tensors:
        tensor.name = ""
    handles = choose_handles(graph)
    for tensor in tensors:
        tensor.name = handles[tensor]


def _public_values(tensor: Tensor, settings: Settings, reader: ModelMachine) -> Array | None:
    if tensor.type == STRING or (tensor.quant and len(tensor.quant.scale) > 1):
        return None
    steers = tensor in settings.steering
    if steers and tensor.external_buffer:
        return reader.constant(tensor)[1]
    if steers or not (tensor in settings.learned or tensor.sparsity or tensor.size > _MOST_SCANNED):
        with suppress(ChefError):  # values that cannot be read steer nothing
            values = (reader.constant(tensor)[0] if tensor.external_buffer else tensor).values()
            if steers or is_plain(tensor, values):
                return values
        if tensor.buffer:
            files.release(tensor.buffer.data)
    return None


def _strip_operators(model: Model, private: set[Tensor], payloads: Payloads) -> None:
    doubtful = []
    for number, graph in enumerate(model.subgraphs):
        for index, operator in enumerate(graph.operators):
            place = f"graph {number}, " * (number > 0) + f"operator {index} ({chef_of(operator).name})"
            with located(place):
                if _check_unknown_operands(operator, private):
                    doubtful.append(place)
                payloads.strip(operator)
            operator.debug_metadata_index = -1
    if doubtful:
        others = f" and {len(doubtful) - 1:,} more" * (len(doubtful) > 1)
        text = "its constant integers are replaced too, and chef cannot tell which ones it accepts"
        warn(f"{doubtful[0]}{others}: {text}", "unknown-op")


def _check_unknown_operands(operator: Operator, private: set[Tensor]) -> bool:
    """An op without rules takes any real numbers, but not any bytes. True if it may not take any integers."""
    if operator.code not in _CUSTOM_CODES or chef_of(operator).has_rules:
        return False
    constants = [(n, t) for n, t in enumerate(operator.inputs) if t and t in private and not t.is_quantized]
    for position, tensor in constants:
        is_blob = tensor.type.is_integer and tensor.type.bits == 8 and tensor.size in tensor.shape
        if is_blob or tensor.type == STRING:
            raise refusal(f"its input {position}, {tensor}, which is in the op's own format,")
    return any(tensor.type.is_integer for _, tensor in constants)


def _per_tensor_only(tensor: Tensor, quant: Quantization) -> Quantization | None:
    """Without min and max, and with neutral figures in place of those for each channel."""
    scales, zero_points = quant.scale, quant.zero_point
    if max(len(scales), len(zero_points)) > 1:
        scales = scales if len(scales) == 1 else (1 / 32,) * len(scales)
        middle = (sum(tensor.type.range) + 1) // 2 if tensor.type.is_integer and tensor.type.bits <= 16 else 0
        zero_points = (middle,) * len(zero_points)
    public = Quantization(scales, zero_points, quant.quantized_dimension, blocks=quant.blocks, custom=quant.custom)
    return None if public == Quantization() else public
