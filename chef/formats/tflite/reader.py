"""A .tflite to a Model. Weights stay views of the bytes that were read."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from chef import file_kinds, limits
from chef.errors import ChefError, count
from chef.files import Bytes, PathLike
from chef.formats.containers.paths import model_at, model_in
from chef.formats.flatbuffer.reader import Corrupt, FlatReader, Table
from chef.formats.tflite import external
from chef.formats.tflite.appendix import read_appendix
from chef.model.collector import paused_collector
from chef.model.graph import ExternalBuffer, Metadata, Opcode, Operator, Signature, Subgraph
from chef.model.model import Model
from chef.model.sparsity import Dimension, IndexVector, Sparsity
from chef.model.tensor import Blocks, Buffer, Quantization, Tensor
from chef.model.types import TensorType
from chef.schemas import tflite

_T = TypeVar("_T")
_TYPES = dict(TensorType.__members__)
_NO_QUANTIZATION = Quantization()
_BYTES = Path("<bytes>")


def read_model(source: PathLike | Bytes) -> Model:
    if isinstance(source, bytes | bytearray | memoryview):
        return _parse(model_in(_BYTES, memoryview(bytes(source)), _BYTES).data)
    if found := file_kinds.of_folder(source):
        raise ChefError(f"{source}: not a TFLite model: {found}")
    stored = model_at(Path(source))
    try:
        model = _parse(stored.data)
    except ChefError as error:
        kind = limits.LimitError if isinstance(error, limits.LimitError) else ChefError
        raise kind(f"{stored.path}: {error}") from None
    model.file = stored.path.absolute()
    model.folder, names = model.file.parent, external.file_names(model)
    model.external_files = external.read_files(names, model.folder, stored.external_files(names))
    return model


def _parse(data: memoryview) -> Model:
    if data[4:8] != tflite.IDENTIFIER:
        if kind := file_kinds.recognized(data):
            raise ChefError(f"not a TFLite model: {file_kinds.described(kind)}")
        found = f"bytes 4 to 7 are {bytes(data[4:8])!r}" if len(data) >= 8 else f"it has {count(len(data), 'byte')}"
        raise ChefError(f"not a TFLite model: {found}, where the identifier TFL3 belongs")
    with paused_collector():
        return _ModelReader(FlatReader(data, streamed=("Tensor", "Operator"))).read()


@contextmanager
def _within(place: str) -> Iterator[None]:
    try:
        yield
    except Corrupt as error:
        error.path.append(place)
        raise


def _item(items: Sequence[_T], index: int, noun: str, user: str) -> _T:
    if not 0 <= index < len(items):
        raise ChefError(f"corrupt model: {user} refers to {noun} {index}, of {count(len(items), noun)}")
    return items[index]


class _ModelReader:
    def __init__(self, flat: FlatReader) -> None:
        self.flat = flat
        self.root = flat.root("Model")
        self.model = Model(description=self.root["description"] or "", version=self.root["version"])
        self.outside: dict[tuple[int, int], Buffer] = {}
        self.buffers = [self.buffer(n, table) for n, table in enumerate(self.root["buffers"] or ())] or [None]
        self.opcodes = [_opcode(table) for table in self.root["operator_codes"] or ()]
        self.used_buffers: set[int] = set()
        self.used_opcodes: set[int] = set()

    def read(self) -> Model:
        root, model = self.root, self.model
        model.subgraphs = [self.subgraph(number, table) for number, table in enumerate(root["subgraphs"] or ())]
        model.signatures = [self.signature(table) for table in root["signature_defs"] or ()]
        model.metadata = [
            Metadata(table["name"] or "", self.use_buffer(table["buffer"], f'metadata "{table["name"]}"'))
            for table in root["metadata"] or ()
        ]
        model.metadata_buffers = [self.use_buffer(number, "metadata_buffer") for number in root["metadata_buffer"]]
        for number, buffer in enumerate(self.buffers):
            # Runtimes read buffer 0 as "no data", so moving it would change the model.
            if buffer and (number == 0 or number not in self.used_buffers):
                self.flat.repeat(len(buffer.data))  # each is written by itself, also if many have one span
                buffer = Buffer(buffer.data) if number else buffer
                buffer.number = number
                model.numbered_buffers.append(buffer)
        used = {self.opcodes[number] for number in self.used_opcodes}
        model.unused_opcodes = [opcode for opcode in dict.fromkeys(self.opcodes) if opcode not in used]
        model.external_buffer_groups = [table["name"] or "" for table in root["external_buffer_groups"] or ()]
        model.external_buffers = [
            ExternalBuffer(**table | {"packing": table["packing"] or ""}) for table in root["external_buffers"] or ()
        ]
        read_appendix(model, self.flat.data, self.flat.end)
        return model

    def outside_bytes(self, offset: int, size: int, what: str) -> memoryview:
        with _within(what):
            return self.flat.view(offset, size)

    def buffer(self, number: int, table: Table) -> Buffer | None:
        span = table["offset"], table["size"]
        if table["data"] or span[0] <= 1 or not span[1]:
            return Buffer(table["data"]) if table["data"] else None
        self.model.offset_layout = True
        if span not in self.outside:
            self.outside[span] = Buffer(self.outside_bytes(*span, f"buffers[{number}]"))
        return self.outside[span]

    def use_buffer(self, number: int, user: str) -> Buffer | None:
        self.used_buffers.add(number)
        return _item(self.buffers, number, "buffer", user)

    def subgraph(self, number: int, table: Table) -> Subgraph:
        tensors, quantized = [], []
        with _within(f"subgraphs[{number}].tensors"):
            for entry in table["tensors"] or ():
                tensors.append(self.tensor(entry))
                if entry["quantization"]:
                    quantized.append((tensors[-1], entry["quantization"]))
        by_index = _TensorsByIndex(enumerate(tensors))
        by_index.graph, by_index[-1] = number, None
        for tensor, quantization in quantized:
            tensor.quant = _quantization(quantization, by_index)
        with _within(f"subgraphs[{number}].operators"):
            operators = [self.operator(entry, by_index) for entry in table["operators"] or ()]
        return Subgraph(
            tensors,
            operators,
            [by_index[index] for index in table["inputs"]],
            [by_index[index] for index in table["outputs"]],
            table["name"] or "",
            table["debug_metadata_index"],
        )

    def tensor(self, table: Table) -> Tensor:
        name = table["name"] or ""
        if (kind := _TYPES.get(table["type"])) is None:
            raise ChefError(f'tensor "{name}" has type {table["type"]}, which is newer than chef\'s schema, or corrupt')
        if len(table["shape"]) > limits.STORED_RANK or len(table["shape_signature"]) > limits.STORED_RANK:
            raise limits.exceeded("stored rank", limits.STORED_RANK, f'tensor "{name}"')
        return Tensor(
            name,
            kind,
            table["shape"],
            self.use_buffer(table["buffer"], f'tensor "{name}"'),
            None,
            table["is_variable"],
            table["sparsity"] and _sparsity(table["sparsity"]),
            table["shape_signature"],
            table["has_rank"],
            tuple(table["variant_tensors"] or ()),
            table["external_buffer"],
        )

    def operator(self, table: Table, tensors: "_TensorsByIndex") -> Operator:
        code, custom_code, version = _item(self.opcodes, table["opcode_index"], "opcode", "an operator")
        self.used_opcodes.add(table["opcode_index"])
        if custom_code:
            self.flat.repeat(len(custom_code))
        if table["builtin_options"] and table["builtin_options_2"]:
            raise ChefError(f"a {code} operator has both builtin_options and builtin_options_2; chef can carry one")
        if table["custom_options_format"] != "FLEXBUFFERS":
            raise ChefError(f"custom_options_format {table['custom_options_format']} is newer than chef's schema")
        options_table, options = table["builtin_options"] or table["builtin_options_2"] or (None, None)
        payload = table["custom_options"] or b""
        if outside := not payload and table["large_custom_options_offset"] > 1:
            span = table["large_custom_options_offset"], table["large_custom_options_size"]
            payload = self.outside_bytes(*span, f": the payload of {custom_code or code}")
        tensor_at = tensors.__getitem__
        return Operator(
            code,
            [*map(tensor_at, table["inputs"])],
            [*map(tensor_at, table["outputs"])],
            options,
            options_table,
            version,
            custom_code,
            payload,
            tuple(map(tensor_at, table["intermediates"])),
            table["mutating_variable_inputs"],
            table["debug_metadata_index"],
            outside and bool(payload),
        )

    def signature(self, table: Table) -> Signature:
        key = table["signature_key"] or ""
        user = f'signature "{key}"'
        tensors = _item(self.model.subgraphs, table["subgraph_index"], "subgraph", user).tensors
        inputs, outputs = (
            tuple((end["name"] or "", _item(tensors, end["tensor_index"], "tensor", user)) for end in table[side] or ())
            for side in ("inputs", "outputs")
        )
        return Signature(key, table["subgraph_index"], inputs, outputs, table["deprecated_tag"] or "")


class _TensorsByIndex(dict[int, Tensor | None]):
    graph: int

    def __missing__(self, index: int) -> Tensor:
        raise ChefError(f"corrupt model: subgraph {self.graph} refers to tensor {index}, and has {len(self) - 1}")


def _opcode(table: Table) -> Opcode:
    stated = table["builtin_code"]
    number: int = max(tflite.BUILTINS[stated] if isinstance(stated, str) else stated, table["deprecated_builtin_code"])
    code = tflite.names_by_number("BuiltinOperator").get(number, f"BUILTIN_{number}")
    return Opcode(code, table["custom_code"] or "", table["version"])


def _quantization(table: Table, tensors: _TensorsByIndex) -> Quantization | None:
    quant = Quantization(table["scale"], table["zero_point"], table["quantized_dimension"], table["min"], table["max"])
    kind, details = table["details"] or ("", None)
    if details is None:
        return None if quant == _NO_QUANTIZATION else quant
    if kind == "CustomQuantization":
        return quant._replace(custom=bytes(details["custom"] or b""))
    ends = {side: tensors[details[side]] for side in ("scales", "zero_points")}
    return quant._replace(blocks=Blocks(**details | ends, table=kind))


def _sparsity(table: Table) -> Sparsity:
    def vector(union: Any) -> IndexVector | None:
        return IndexVector(tuple(union[1]["values"] or ()), union[0]) if union and union[1] else None

    dimensions = tuple(
        Dimension(level["format"], level["dense_size"], vector(level["array_segments"]), vector(level["array_indices"]))
        for level in table["dim_metadata"] or ()
    )
    return Sparsity(table["traversal_order"], table["block_map"], dimensions)
