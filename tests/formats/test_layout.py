"""Where things lie in a file, as LiteRT's own bindings find them."""

import numpy as np
import pytest
from ai_edge_litert import schema_py_generated as schema

import chef
from chef.model import Buffer
from tests.formats.raw import file_of, rich_model, small_model, tables_of


@pytest.mark.parametrize("offset_layout", [False, True])
def test_every_buffer_is_16_byte_aligned(offset_layout):
    model = rich_model()
    model.offset_layout = offset_layout
    data = bytes(model)
    root, start = schema.Model.GetRootAs(data), np.frombuffer(data, np.uint8).ctypes.data
    buffers = [root.Buffers(number) for number in range(root.BuffersLength())]
    inside = [buffer.DataAsNumpy().ctypes.data - start for buffer in buffers if buffer.DataLength()]
    outside = [buffer.Offset() for buffer in buffers if buffer.Size()]
    assert bool(outside) == offset_layout
    assert {position % 16 for position in inside + outside} == {0}


@pytest.mark.parametrize(("deprecated", "current", "code"), [(18, 0, "MUL"), (0, 18, "MUL"), (127, 150, "GELU")])
def test_the_larger_opcode_field_is_read(deprecated, current, code):
    root = tables_of(bytes(small_model()))
    root["operator_codes"][0] |= {"deprecated_builtin_code": deprecated, "builtin_code": current}
    assert [operator.code for operator in chef.load(file_of(root)).operators()] == [code]


def test_a_tensor_without_data_gets_none_where_buffer_0_has_some():
    root = schema.Model.GetRootAs(bytes(small_model(numbered_buffers=[Buffer(b"pinned", 0)])))
    tensors = map(root.Subgraphs(0).Tensors, range(3))
    assert [root.Buffers(tensor.Buffer()).DataLength() for tensor in tensors] == [0, 12, 0]
    assert root.Buffers(0).DataLength() == len(b"pinned")
