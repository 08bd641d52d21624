"""Models below the level of `Model`: as the tables of the flatbuffer, which may say anything."""

import numpy as np

from chef.formats.flatbuffer.reader import FlatReader
from chef.formats.flatbuffer.writer import FlatWriter
from chef.model import (
    Blocks,
    Buffer,
    ExternalBuffer,
    Metadata,
    Model,
    Opcode,
    Operator,
    Quantization,
    Signature,
    Subgraph,
    Tensor,
)
from chef.model.sparsity import compress_rows
from chef.model.types import FLOAT32, INT4, STRING, TensorType
from chef.schemas.tflite import TABLES, UNIONS


def tables_of(data):
    """The root table, in the form that `file_of` takes."""
    return _writable("Model", FlatReader(memoryview(bytes(data))).root("Model"))


def file_of(root):
    return b"".join(FlatWriter().finish("Model", root, b"TFL3"))


def _writable(name, table):
    fields = {}
    for field, value in table.items():
        kind = TABLES[name][field][1]
        if value is None or value == ():
            continue
        if kind in UNIONS:
            fields[field + "_type"] = UNIONS[kind][value[0]]
            value = value[0], _writable(value[0], value[1] or {})
        elif kind in TABLES:
            value = _writable(kind, value)
        elif kind[1:-1] in TABLES:
            value = [_writable(kind[1:-1], item) for item in value]
        fields[field] = value
    return fields


def small_model(**fields):
    """y = x + [1, 2, 3]"""
    x, y, w = Tensor("x", shape=(3,)), Tensor("y", shape=(3,)), Tensor.constant("w", [1, 2, 3], FLOAT32)
    add = Operator("ADD", [x, w], [y], {}, "AddOptions", version=1)
    return Model([Subgraph([x, w, y], [add], [x], [y])], **fields)


def rich_model():
    """With each part of the format that the ops' own recipes lack."""
    model = small_model(
        metadata=[Metadata("note", Buffer(b"text"))],
        metadata_buffers=[Buffer(b"old")],
        numbered_buffers=[Buffer(b"pinned", 9)],
        unused_opcodes=[Opcode("CUSTOM", "Unused", 2)],
        external_buffer_groups=["weights.bin"],
        external_buffers=[ExternalBuffer(1, 0, 0, 12, "")],
    )
    graph = model.subgraphs[0]
    x, w, y = graph.tensors
    scales = Tensor.constant("scales", [0.5, 2], FLOAT32)
    graph.tensors += [
        scales,
        Tensor.constant("blocks", [[1, -2], [3, 4]], INT4, Quantization(blocks=Blocks(scales, block_size=2))),
        w.like(name="shared", quant=Quantization(custom=b"\1\2")),
        w.like(name="sparse", shape=(3, 3), sparsity=compress_rows(np.eye(3, dtype=bool))),
        Tensor.constant("words", [b"a", b"\xff"], STRING),
        Tensor("list", TensorType.VARIANT, variant_tensors=({"shape": (2,), "type": "INT32", "has_rank": True},)),
        Tensor("outside", shape=(3,), external_buffer=1),
    ]
    model.signatures = [Signature("serve", 0, (("in", x),), (("out", y),))]
    return model
