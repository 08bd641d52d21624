"""MatMul and BatchMatMulV2, which LiteRT lacks."""

from types import SimpleNamespace

import pytest

import chef
from chef.errors import Invalid
from chef.formats.flatbuffer import flex
from chef.ops import registry
from tests.oracle import assert_same, litert, one_op, tensor

pytestmark = pytest.mark.filterwarnings("error::chef.errors.ChefWarning")


def builtin(shapes, **options):
    return one_op("BatchMatMul", [tensor(shape=shape) for shape in shapes], tensor(), **options)


def custom(name, shapes, options):
    model = builtin(shapes)
    operator = model.subgraphs[0].operators[0]
    operator.code, operator.custom_code, operator.custom_options = "CUSTOM", name, flex.encode(options)
    operator.options = operator.options_table = None
    operator.outputs[0].shape = ()
    return model


@pytest.mark.parametrize(
    ("name", "shapes", "options", "equivalent"),
    [
        ("MatMul", [(3, 2), (3, 4)], {"transpose_a": True}, {"adj_x": True}),
        ("MatMul", [(2, 3), (4, 3)], {"transpose_b": True}, {"adj_y": True}),
        ("BatchMatMulV2", [(2, 1, 4, 3), (3, 5, 4)], {"adj_x": True, "adj_y": True}, {"adj_x": True, "adj_y": True}),
    ],
)
def test_custom_ops_equal_batch_matmul_in_litert(name, shapes, options, equivalent):
    runtime = chef.Runtime(custom(name, shapes, options))
    assert_same(runtime.run(), litert(builtin(shapes, **equivalent), runtime.draw_inputs()))


def test_tflchef_payload():
    operation = SimpleNamespace(batch_matmul_options=SimpleNamespace(adj_x=True, adj_y=False))
    expected = b"adj_x\0adj_y\0T\0\x03\x03\x10\x0b\x03\x01\x03\x00\x01\x00\x04hh\x06$\x01"
    assert registry.find("BatchMatMulV2").tflchef_payload(operation) == expected


def test_matmul_takes_only_matrices():
    with pytest.raises(Invalid, match="must have rank 2"):
        chef.Runtime(custom("MatMul", [(1, 2, 3), (3, 5)], {}))
