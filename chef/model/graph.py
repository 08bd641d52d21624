"""Operators, subgraphs and all else that a .tflite holds."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from chef.files import Bytes
from chef.model.tensor import Buffer, Tensor
from chef.schemas import tflite


@dataclass(eq=False, repr=False, slots=True)
class Operator:
    """One step of a graph. An operand that is None is absent: -1 in the file."""

    code: str  # a BuiltinOperator's name, such as "CONV_2D"
    inputs: list[Tensor | None]
    outputs: list[Tensor | None]
    # By the schema's field names, with enums by name. None: no table, even if `options_table` names one.
    options: dict[str, Any] | None = None
    options_table: str | None = None
    version: int | None = None  # None: not chosen yet
    custom_code: str = ""
    custom_options: Bytes = b""
    intermediates: tuple[Tensor | None, ...] = ()
    mutating_variable_inputs: tuple[bool, ...] = ()
    debug_metadata_index: int = -1
    custom_options_outside: bool = False  # stored after the flatbuffer

    # The rest is in memory only.
    name: str = ""
    origins: tuple[str, ...] = ()  # the op types that a fused operator was made of
    layout: str = "NHWC"
    # A one-input operator that runs in the same workload. Its input is this operator's own, unlisted result.
    epilogue: "Operator | None" = None

    @property
    def activation(self) -> str:
        """The fused activation, which is "NONE" also for an op that can have none."""
        return (self.options or {}).get("fused_activation_function", "NONE")

    def tensors(self) -> Iterator[Tensor]:
        return (tensor for tensor in (*self.inputs, *self.outputs, *self.intermediates) if tensor is not None)

    def table_fields(self) -> dict[str, Any] | None:
        """Every field of its options table, with the schema's defaults. None if it has no table."""
        if not self.options_table or self.options is None:
            return None
        return tflite.defaults(self.options_table) | self.options

    def subgraphs_by_option(self) -> dict[str, list[int]]:
        names = tflite.subgraph_fields(self.options_table) if self.options_table else ()
        if not (names and (fields := self.table_fields())):
            return {}
        return {name: [fields[name]] if isinstance(fields[name], int) else [*fields[name]] for name in names}

    def subgraph_numbers(self) -> list[int]:
        """The subgraphs that the options name."""
        return [number for numbers in self.subgraphs_by_option().values() for number in numbers]

    def __repr__(self) -> str:
        inputs, outputs = (", ".join(t.name if t else "null" for t in side) for side in (self.inputs, self.outputs))
        return f"{outputs} = {self.custom_code or self.code}({inputs})"


@dataclass(eq=False, repr=False, slots=True)
class Subgraph:
    """`tensors` lists every tensor that the graph refers to, in the file's order."""

    tensors: list[Tensor] = field(default_factory=list)
    operators: list[Operator] = field(default_factory=list)
    inputs: list[Tensor | None] = field(default_factory=list)
    outputs: list[Tensor | None] = field(default_factory=list)
    name: str = "main"
    debug_metadata_index: int = -1

    def __repr__(self) -> str:
        return f'<Subgraph "{self.name}": {self.inputs} -> {self.outputs}, {len(self.operators)} operators>'


class Signature(NamedTuple):
    key: str
    subgraph: int
    inputs: tuple[tuple[str, Tensor], ...]
    outputs: tuple[tuple[str, Tensor], ...]
    deprecated_tag: str = ""


class Metadata(NamedTuple):
    name: str
    buffer: Buffer | None


class Opcode(NamedTuple):
    code: str
    custom_code: str
    version: int


class ExternalBuffer(NamedTuple):
    id: int
    group: int
    offset: int
    length: int
    packing: str


@dataclass(eq=False, repr=False, slots=True)
class ModelData:
    """All that a .tflite says, less its byte layout."""

    subgraphs: list[Subgraph] = field(default_factory=list)
    signatures: list[Signature] = field(default_factory=list)
    metadata: list[Metadata] = field(default_factory=list)
    description: str = ""
    version: int = 3
    metadata_buffers: list[Buffer | None] = field(default_factory=list)  # the schema's older `metadata_buffer`
    numbered_buffers: list[Buffer] = field(default_factory=list)  # written even if no field names them
    unused_opcodes: list[Opcode] = field(default_factory=list)
    external_buffer_groups: list[str] = field(default_factory=list)
    external_buffers: list[ExternalBuffer] = field(default_factory=list)
    offset_layout: bool = False  # weights follow the flatbuffer; implied past 2 GB
    trailer: Bytes = b""  # bytes after the flatbuffer that no field names
    trailer_offset: int | None = None  # where they must lie, if a custom op finds them by file offset
    associated_files: list[tuple[str, Bytes]] = field(default_factory=list)  # the appended zip
    folder: Path | None = None  # where external buffers are found
    external_files: Mapping[str, Bytes] = field(default_factory=dict)  # what was found there, by group
    file: Path | None = None  # that it was read from
    cut_from: Path | None = None  # the file of the whole model, if this is a part

    def entry_graphs(self) -> dict[int, Subgraph]:
        """By number, the graphs that a caller can run."""
        numbers = {0, *(signature.subgraph for signature in self.signatures)}
        return {number: graph for number, graph in enumerate(self.subgraphs) if number in numbers}

    def public_ends(self) -> set[Tensor | None]:
        """The inputs and outputs of those graphs."""
        return {tensor for graph in self.entry_graphs().values() for tensor in (*graph.inputs, *graph.outputs)}

    def operators(self) -> Iterator[Operator]:
        return (operator for graph in self.subgraphs for operator in graph.operators)

    def tensors(self) -> Iterator[Tensor]:
        return (tensor for graph in self.subgraphs for tensor in graph.tensors)

    def buffers(self) -> list[Buffer | None]:
        """One for each use, by a tensor or by metadata."""
        return [*(t.buffer for t in self.tensors()), *(entry.buffer for entry in self.metadata), *self.metadata_buffers]

    def weight_bytes(self) -> int:
        """A buffer that tensors share counts once."""
        return sum(len(buffer.data) for buffer in {tensor.buffer for tensor in self.tensors()} if buffer)
