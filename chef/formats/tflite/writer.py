"""A Model to the pieces of a .tflite. The bytes depend on what the model says, not on where it came from."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from chef import files, limits
from chef.errors import ChefError
from chef.files import Bytes
from chef.formats.flatbuffer.reader import Table
from chef.formats.flatbuffer.writer import ALIGNMENT, FlatWriter, TooLarge
from chef.formats.tflite import external
from chef.formats.tflite.appendix import write_appendix
from chef.model.collector import paused_collector
from chef.model.graph import Metadata, ModelData, Opcode, Operator, Signature, Subgraph
from chef.model.sparsity import Dimension, Sparsity
from chef.model.tensor import Buffer, Quantization, Tensor
from chef.schemas import tflite
from chef.schemas.tflite import UNIONS

BUFFER_LOCATION = "buffer_location"
_LAST_BYTE_OPCODE = 127
# Of options: a float, since -0.0 equals its default, and a vector, since runtimes refuse a missing one.
_ALWAYS_WRITTEN = (float, tuple, list)


def write_model(model: ModelData, path: Path) -> None:
    outside = external.read_files(external.file_names(model), model.folder, model.external_files)
    files.write_together(external.copies_beside(path, outside) | {path: serialize(model)})


def mark_offset_layout(metadata: list[Metadata]) -> list[Metadata]:
    """With the entry by which LiteRT's Python tools know that the weights follow the flatbuffer."""
    if any(entry.name == BUFFER_LOCATION for entry in metadata):
        return metadata
    return [*metadata, Metadata(BUFFER_LOCATION, Buffer(b"outside flatbuffers"))]


def serialize(model: ModelData) -> list[Bytes]:
    with paused_collector():
        try:
            return _ModelWriter(model, model.offset_layout, all_custom_options=False).write()
        except TooLarge:
            if not model.offset_layout:
                model = replace(model, metadata=mark_offset_layout(model.metadata))
            return _ModelWriter(model, offset_layout=True, all_custom_options=True).write()


class _TensorIndices(dict[Tensor | None, int]):
    def __init__(self, graph: Subgraph) -> None:
        super().__init__(zip(graph.tensors, count()))
        self.name, self[None] = graph.name, -1

    def __missing__(self, tensor: Tensor) -> int:
        raise ChefError(f'graph "{self.name}" uses {tensor}, which is not among its tensors')


class _ModelWriter:
    def __init__(self, model: ModelData, offset_layout: bool, all_custom_options: bool) -> None:
        self.model = model
        self.offset_layout = offset_layout
        self.all_custom_options = all_custom_options
        self.outside: list[tuple[Table, str, Bytes]] = []  # a table, its field for the offset, and the bytes
        self.buffers: dict[int, Table] = {}
        self.numbers: dict[Buffer | None, int] = {}
        pinned = {buffer.number: buffer for buffer in model.numbered_buffers if buffer.number is not None}
        if max(pinned, default=0) > limits.BUFFER_NUMBER:
            raise limits.exceeded("buffer number", limits.BUFFER_NUMBER, f"buffer {max(pinned):,}")
        self.free = (number for number in count() if number not in pinned)
        self.numbers[None] = next(self.free)
        for number in sorted(pinned):
            self.add_buffer(pinned[number], number, offset_layout)
        opcodes = {*map(_opcode, model.operators()), *model.unused_opcodes}
        self.opcodes = dict(zip(sorted(opcodes, key=lambda opcode: (_number(opcode[0]), opcode)), count()))
        self.indices = [_TensorIndices(graph) for graph in model.subgraphs]

    def write(self) -> list[Bytes]:
        root = self.root()
        pieces = FlatWriter().finish("Model", root, tflite.IDENTIFIER)
        size = sum(map(len, pieces))
        if self.outside:
            # The offsets have a fixed width, so filling them in does not move the end of the flatbuffer.
            tail: list[Bytes] = []
            for table, field, data in self.outside:
                tail += (bytes(-size % ALIGNMENT), data)
                table[field] = size + -size % ALIGNMENT
                size = table[field] + len(data)
            pieces = [*FlatWriter().finish("Model", root, tflite.IDENTIFIER), *tail]
            pieces.append(bytes(-size % (4 if self.model.trailer else ALIGNMENT)))
            size += len(pieces[-1])
        return pieces + write_appendix(self.model, size)

    def root(self) -> Table:
        model = self.model
        root: Table = {
            "version": model.version,
            "operator_codes": [_opcode_table(Opcode(*opcode)) for opcode in self.opcodes],
            "subgraphs": [self.subgraph(*pair) for pair in zip(model.subgraphs, self.indices)],
        }
        root |= _stated(
            description=model.description,
            signature_defs=[self.signature(signature) for signature in model.signatures],
            # Runtimes look for metadata inside the flatbuffer only.
            metadata=[{"name": name, "buffer": self.buffer(buffer, False)} for name, buffer in model.metadata],
            metadata_buffer=[self.buffer(buffer, False) for buffer in model.metadata_buffers],
            external_buffer_groups=[{"name": name} for name in model.external_buffer_groups],
            external_buffers=[_stated(**buffer._asdict()) for buffer in model.external_buffers],
        )
        root["buffers"] = [self.buffers.get(number, {}) for number in range(max(self.numbers.values()) + 1)]
        return root

    def buffer(self, buffer: Buffer | None, outside: bool) -> int:
        if buffer is None or not len(buffer.data):
            return self.numbers[None]
        if buffer not in self.numbers:
            self.add_buffer(buffer, next(self.free), outside)
        return self.numbers[buffer]

    def add_buffer(self, buffer: Buffer, number: int, outside: bool) -> None:
        if len(buffer.data):
            self.numbers[buffer] = number
            self.buffers[number] = {"offset": 0, "size": len(buffer.data)} if outside else {"data": buffer.data}
            if outside:
                self.outside.append((self.buffers[number], "offset", buffer.data))

    def subgraph(self, graph: Subgraph, indices: _TensorIndices) -> Table:
        table: Table = {
            "tensors": [self.tensor(tensor, indices) for tensor in graph.tensors],
            "inputs": [indices[tensor] for tensor in graph.inputs],
            "outputs": [indices[tensor] for tensor in graph.outputs],
            "operators": [self.operator(operator, indices) for operator in graph.operators],
            "name": graph.name,
        }
        if graph.debug_metadata_index != -1:
            table["debug_metadata_index"] = graph.debug_metadata_index
        return table

    def tensor(self, tensor: Tensor, indices: _TensorIndices) -> Table:
        table: Table = {"shape": tensor.shape, "type": tensor.type, "name": tensor.name, "has_rank": tensor.has_rank}
        if number := self.buffer(tensor.buffer, self.offset_layout):
            table["buffer"] = number
        if tensor.quant and (quantization := _quantization(tensor.quant, indices)):
            table["quantization"] = quantization
        if tensor.sparsity:
            table["sparsity"] = _sparsity(tensor.sparsity)
        if tensor.shape_signature:
            table["shape_signature"] = tensor.shape_signature
        if tensor.is_variable or tensor.variant_tensors or tensor.external_buffer:
            table |= _stated(
                is_variable=tensor.is_variable,
                variant_tensors=tensor.variant_tensors,
                external_buffer=tensor.external_buffer,
            )
        return table

    def operator(self, operator: Operator, indices: _TensorIndices) -> Table:
        if operator.epilogue:
            raise ChefError(
                f"{operator} has a {operator.epilogue.code} epilogue, which only chef's own runtime applies and a"
                ' .tflite cannot hold; optimize for the target "tflite" to save the model'
            )
        if operator.layout != "NHWC":
            raise ChefError(f"{operator} has the layout {operator.layout}, which a .tflite cannot hold")
        table: Table = {
            "opcode_index": self.opcodes[_opcode(operator)],
            "inputs": [indices[tensor] for tensor in operator.inputs],
            "outputs": [indices[tensor] for tensor in operator.outputs],
        }
        if name := operator.options_table:
            first = UNIONS["BuiltinOptions"].get(name)
            field = "builtin_options" if first else "builtin_options_2"
            table[field + "_type"] = first or UNIONS["BuiltinOptions2"][name]
            if operator.options is not None:
                table[field] = name, _options(name, operator.options)
        if len(payload := operator.custom_options):
            if operator.custom_options_outside or self.all_custom_options:
                table |= {"large_custom_options_offset": 0, "large_custom_options_size": len(payload)}
                self.outside.append((table, "large_custom_options_offset", payload))
            else:
                table["custom_options"] = payload
        if operator.intermediates:
            table["intermediates"] = [indices[tensor] for tensor in operator.intermediates]
        if operator.mutating_variable_inputs:
            table["mutating_variable_inputs"] = operator.mutating_variable_inputs
        if operator.debug_metadata_index != -1:
            table["debug_metadata_index"] = operator.debug_metadata_index
        return table

    def signature(self, signature: Signature) -> Table:
        def ends(pairs: Iterable[tuple[str, Tensor]]) -> list[Table]:
            return [{"name": name, "tensor_index": self.indices[signature.subgraph][tensor]} for name, tensor in pairs]

        table = {"inputs": ends(signature.inputs), "outputs": ends(signature.outputs), "signature_key": signature.key}
        return table | _stated(subgraph_index=signature.subgraph, deprecated_tag=signature.deprecated_tag)


def _stated(**fields: Any) -> Table:
    return {name: value for name, value in fields.items() if value}


def _options(table: str, options: Table) -> Table:
    """The fields that differ from their defaults, so that an older reader meets none that it need not know."""
    defaults = tflite.defaults(table)
    return {
        name: value
        for name, value in (defaults | options).items()
        if value is not None and (isinstance(value, _ALWAYS_WRITTEN) or value != defaults.get(name))
    }


def _opcode(operator: Operator) -> tuple[str, str, int]:
    """Equal to the Opcode, and quicker to make."""
    return operator.code, operator.custom_code, 1 if operator.version is None else operator.version


def _number(code: str) -> int:
    if code in tflite.BUILTINS:
        return tflite.BUILTINS[code]
    if not code.startswith("BUILTIN_"):
        raise ChefError(f"TFLite has no operator {code}, so a model that has one cannot be saved")
    return int(code.removeprefix("BUILTIN_"))


def _opcode_table(opcode: Opcode) -> Table:
    number = _number(opcode.code)
    table = {"deprecated_builtin_code": min(number, _LAST_BYTE_OPCODE), "builtin_code": number}
    return table | {"version": opcode.version} | _stated(custom_code=opcode.custom_code)


def _union(field: str, union: str, member: str, table: Table) -> Table:
    return {field + "_type": UNIONS[union][member], field: (member, table)}


def _quantization(quant: Quantization, indices: _TensorIndices) -> Table:
    table = {name: value for name, value in zip(quant._fields[:5], quant) if value}
    if blocks := quant.blocks:
        details: Table = {"scales": indices[blocks.scales], "zero_points": indices[blocks.zero_points]}
        details |= _stated(
            block_size=blocks.block_size,
            block_shape=blocks.block_shape,
            quantized_dimensions=blocks.quantized_dimensions,
        )
        table |= _union("details", "QuantizationDetails", blocks.table, details)
    elif quant.custom is not None:
        table |= _union("details", "QuantizationDetails", "CustomQuantization", {"custom": quant.custom})
    return table


def _sparsity(sparsity: Sparsity) -> Table:
    def dimension(level: Dimension) -> Table:
        table: Table = {"format": level.format, "dense_size": level.dense_size}
        for field, vector in (("array_segments", level.segments), ("array_indices", level.indices)):
            if vector:
                values = bytes(vector.values) if vector.table == "Uint8Vector" else vector.values
                table |= _union(field, "SparseIndexVector", vector.table, {"values": values})
        return table

    levels = [dimension(level) for level in sparsity.dimensions]
    return {"traversal_order": sparsity.traversal_order, "block_map": sparsity.block_map, "dim_metadata": levels}
