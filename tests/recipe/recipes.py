"""What the tests of recipes share."""

import textwrap

import numpy as np
from ai_edge_litert import schema_py_generated as schema

import chef


def written(folder, text, name="test.yaml"):
    (folder / name).write_text(textwrap.dedent(text).lstrip("\n"), "utf-8")
    return folder / name


def unpacked(model):
    """As LiteRT's own bindings read it."""
    return schema.ModelT.InitFromPackedBuf(bytes(model), 0)


def tensors(model, graph=0):
    return {tensor.name: tensor for tensor in model.subgraphs[graph].tensors}


def stored(operand, **recipe):
    """The bytes that an operand gets."""
    model = unpacked(chef.build({"operands": {"w": operand}, "outputs": ["w"], **recipe}))
    data = model.buffers[model.subgraphs[0].tensors[0].buffer].data
    return b"" if data is None else np.asarray(data).tobytes()
