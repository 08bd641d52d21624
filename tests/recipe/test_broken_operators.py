"""`precision` and random weights on models that break a rule: they give a result, or an error that names the cause."""

import numpy as np
import pytest

import chef
from chef.errors import ChefError, Invalid
from chef.model import Blocks, Model, Operator, Quantization, Subgraph
from chef.model.sparsity import Dimension, IndexVector, Sparsity
from chef.numerics import affine
from chef.schemas import tflite
from tests.oracle import constant, tensor
from tests.recipe.recipes import tensors

pytestmark = pytest.mark.filterwarnings("error", "ignore::chef.ChefWarning")

STEPS = {"stride_w": 1, "stride_h": 1}
POOL = ("Pool2DOptions", STEPS | {"filter_width": 2, "filter_height": 2})
CONV, DENSE = ("Conv2DOptions", STEPS), ("FullyConnectedOptions", {})


def model(named, *operations):
    """Each operation is a code, the names of its operands and of its results, and perhaps a table and its options."""
    operators = []
    for code, inputs, outputs, *rest in operations:
        operators.append(Operator(code, *([named[name] for name in side.split()] for side in (inputs, outputs))))
        if rest:
            operators[-1].options_table, operators[-1].options = rest[0], tflite.defaults(rest[0]) | rest[1]
    for name, each in named.items():
        each.name = name
    made = {result for operator in operators for result in operator.outputs}
    fed = [each for each in named.values() if not each.buffer and each not in made]
    return chef.load(bytes(Model([Subgraph([*named.values()], operators, fed, [*operators[-1].outputs])])))


def converted(source, precision):
    recipe = chef.recover(source)
    recipe.message.precision = precision
    return chef.build(recipe)


def dense(x_scale, w_scale):
    x, w = tensor("int8", (1, 2), x_scale), constant("int8", [[1, 2], [3, 4]], w_scale)
    named = {"x": x, "w": w, "b": constant("int32", [5, 6], 0.25), "y": tensor("int8", (1, 2), 1.0)}
    return model(named, ("FULLY_CONNECTED", "x w b", "y", *DENSE))


@pytest.mark.parametrize("precision", ["float32", "int8", "int16"])
@pytest.mark.parametrize(
    ("x_scale", "w_scale", "message"),
    [
        (np.inf, 0.0, 'operand "x": a scale must be finite'),
        (0.5, np.nan, 'operand "w": a scale must be finite'),
        (3e38, 0.5, r'operand "x": with its scale it reaches 3.84e\+40, which float32 cannot hold'),
        (1e20, 1e20, 'operand "b": a scale must be finite'),
    ],
)
def test_a_stored_scale_that_float32_cannot_hold_is_refused(precision, x_scale, w_scale, message):
    with pytest.raises(ChefError, match=message):
        converted(dense(x_scale, w_scale), precision)


def test_a_bias_whose_new_scale_float32_cannot_hold_is_refused():
    x, w = {"shape": [1, 1], "quant": {"scale": 1e20}}, {"values": [[1.5]], "quant": {"scale": 1e20}}
    operation = {"type": "FullyConnected", "inputs": ["x", "w", "b"], "output": "y"}
    recipe = {"precision": "int8", "operands": {"x": x, "w": w, "b": {"values": [0.5]}}, "operations": [operation]}
    with pytest.raises(ChefError, match=r'operand "b": its scale would be 1e\+40, which float32 cannot hold'):
        chef.build(recipe)


def test_a_bias_keeps_its_own_scales_beside_weights_with_another_number_of_them():
    w = constant("int8", np.ones((2, 1, 1, 3)), [0.5] * 3, axis=3)
    x, y = tensor("int8", (1, 1, 1, 3), 0.5), tensor("int8", (1, 1, 1, 2), 1.0)
    source = model({"x": x, "w": w, "b": constant("int32", [1, 2], [2, 4]), "y": y}, ("CONV_2D", "x w b", "y", *CONV))
    assert tensors(converted(source, "float32"))["b"].values().tolist() == [2, 8]
    with pytest.raises(ChefError, match=r'operand "b": "b" int32\[2\] has 3 scales'):
        converted(source, "int8")


def test_a_converter_with_a_result_too_many_is_refused():
    named = {"w": constant("int8", [1, 2], 0.5), "y": tensor("int8", (2,), 0.5), "z": tensor("int8", (2,), 0.5)}
    with pytest.raises(ChefError, match=r"operation 0 \(Densify\): it has 2 outputs, and Densify gives \(output\)"):
        converted(model(named, ("DENSIFY", "w", "y z")), "float32")


def test_an_op_that_gives_another_shape_in_float32_is_refused():
    source = model({"x": tensor("uint16", (2,), 0.5), "y": tensor("uint8", (2, 2))}, ("BITCAST", "x", "y"))
    with pytest.raises(ChefError, match=r"\(Bitcast\): its quantized kernel does not compute what the op does"):
        converted(source, "float32")


@pytest.mark.parametrize("scale", [0.5, -np.inf])
def test_a_scale_on_float16_implies_no_relu(scale):
    source = model({"x": tensor("float16", (2,)), "y": tensor("float16", (2,), scale)}, ("FLOOR", "x", "y"))
    assert chef.run(converted(source, "float32"), {"x": np.float32([1.5, -1.5])})["y"].tolist() == [1, -2]


def test_blocks_on_float32_fix_no_scale():
    named = {"x": tensor("float32", (1, 2, 2, 1)), "s": constant("float32", [1]), "y": tensor("float32", (1, 1, 1, 1))}
    named["x"].quant = Quantization(blocks=Blocks(named["s"], block_size=1))
    assert tensors(converted(model(named, ("AVERAGE_POOL_2D", "x", "y", *POOL)), "int8"))["y"].scale


def test_hybrid_weights_without_a_channel_dimension_keep_one_scale():
    x, y = tensor("int8", (1, 1, 1, 1), 0.5), tensor("int8", (1, 1, 1, 1), 0.5)
    operation = ("DEPTHWISE_CONV_2D", "x w", "y", "DepthwiseConv2DOptions", STEPS)
    source = model({"x": x, "w": constant("int8", 3, 0.25), "y": y}, operation)
    assert tensors(converted(source, "int8-weights"))["w"].scale == 0.25


def test_values_must_have_as_many_channels_as_there_are_scales():
    with pytest.raises(Invalid, match=r"int32\[2, 3\] has 4 scales and 4 zero points along dimension 1"):
        affine.to_real(np.zeros((2, 3), np.int32), tensor("int32", (2, 4), [1.0] * 4, axis=1))


def test_huge_sparse_blocks_of_an_empty_tensor_pass_a_limit():
    empty = Dimension("SPARSE_CSR", 2**31 - 1, IndexVector((0,)), IndexVector(()))
    with pytest.raises(ChefError, match=r"the index of a sparse tensor, at .* passes the tensor bytes limit"):
        Sparsity((*range(6),), (0, 0, 0), (*[Dimension("DENSE", 0)] * 3, *[empty] * 3)).positions((0, 0, 0), 0)


def reals(*shape):
    return constant("float32", np.linspace(0.1, 0.9, np.prod(shape)).reshape(shape))


BROKEN = {
    "a constant that is also a result": (
        {"x": reals(1, 5, 2, 1), "w": reals(1), "y": tensor("float32", (1, 5, 2, 1))},
        *[("MAX_POOL_2D", "x", "x", POOL[0], POOL[1] | {"padding": "VALID"})] * 2,
        ("MUL", "x w", "y"),
    ),
    "a result of another type than declared": (
        {"w": constant("float16", [0.3, 0.7]), "h": tensor("int8", (2,), 0.5), "y": tensor("int8", (2,), 0.5)},
        ("DEQUANTIZE", "w", "h"),
        ("ADD", "h h", "y"),
    ),
    "complex numbers beside weights": (
        {"x": tensor("complex64", (1, 2)), "w": reals(2, 2), "y": tensor("float32", (1, 2))},
        ("FULLY_CONNECTED", "x w", "y", *DENSE),
    ),
    "weights without a channel dimension": (
        {"s": constant("int32", [2]), "x": tensor("float32", (2,)), "w": reals(2, 2), "y": tensor("float32", (2,))},
        ("CONV_3D_TRANSPOSE", "s w x", "y"),
    ),
    "an infinite scale": (
        {"x": tensor("int8", (2,), 0.5), "w": constant("int8", 0, np.inf), "y": tensor("int8", (2,), 0.5)},
        ("ADD", "x w", "y"),
    ),
}


@pytest.mark.parametrize("fault", BROKEN)
def test_a_broken_operator_gets_random_weights(fault):
    source = model(*BROKEN[fault])
    assert tensors(chef.build(chef.recover(source, weights="random")))["y"].shape == tensors(source)["y"].shape
