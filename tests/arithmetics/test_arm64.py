"""`xnnpack-arm64` without its oracle: answers by hand, and a few that the emulated wheel gave."""

import numpy as np
import pytest

import chef
from chef.analysis import rules
from chef.arithmetics.registry import arithmetic_named
from chef.arithmetics.xnnpack_arm64.instructions import fused_multiply_add
from tests.oracle import constant, one_op, tensor

ARM, X86 = "xnnpack-arm64", "xnnpack"


def on_both(model, *inputs):
    values = [np.array(each, x.type.dtype).reshape(x.shape) for x, each in zip(model.subgraphs[0].inputs, inputs)]
    return [next(iter(chef.run(model, values, arithmetic=name).values())).ravel().tolist() for name in (ARM, X86)]


def node(model, arithmetic=ARM):
    op = rules.bind(model.subgraphs[0].operators[0], model)
    op.arithmetic = arithmetic_named(arithmetic)
    rules.infer(op)
    return op


def codes(model, arithmetic=ARM):
    return set(node(model, arithmetic).warnings.values())


def halving_product():
    return one_op("Mul", [tensor("int8", (4,), 0.5), tensor("int8", (4,), 1)], tensor("int8", (), 1))


def test_a_product_sends_ties_up():
    assert on_both(halving_product(), [1, -1, 3, -3], [1] * 4) == [[1, 0, 2, -1], [0, 0, 2, -2]]


def test_a_product_has_a_fixed_point_multiplier():
    wanted = {"output_multiplier": 1 << 30, "output_shift": 0, "activation_min": -128, "activation_max": 127}
    assert arithmetic_named(ARM).kernel_parameters(node(halving_product())) == wanted


@pytest.mark.parametrize(
    ("kind", "want", "parameter"),
    [("uint8", [1, 2, 3], "output_multiplier"), ("int8", [0, 2, 2], "requantization_scale")],
)
def test_only_uint8_sums_leave_the_float_formula(kind, want, parameter):
    model = one_op("FullyConnected", [tensor(kind, (3, 1), 0.5), constant(kind, [[1]], 1), None], tensor(kind, (), 1))
    assert on_both(model, [1, 3, 5]) == [want, [0, 2, 2]]
    assert parameter in arithmetic_named(ARM).kernel_parameters(node(model))


@pytest.mark.parametrize(("rows", "units", "depth", "want"), [(1, 4, 8, 1), (2, 4, 8, 0), (1, 3, 8, 0), (1, 4, 7, 0)])
def test_ruy_rounds_a_quarter_down(rows, units, depth, want):
    """Two roundings take it to a half, and then to 1."""
    x, weights = tensor("int8", (rows, depth), 0.25), tensor("int8", (units, depth), 1)
    model = one_op("FullyConnected", [x, weights, None], tensor("int8", (), 1))
    arm, x86 = on_both(model, [[1] + [0] * (depth - 1)] * rows, np.ones(weights.shape))
    assert (set(arm), set(x86)) == ({want}, {1})


def test_softmax_has_the_wheels_answers():
    model = one_op("Softmax", [tensor("int8", (2, 3), 1 / 64)], tensor("int8", (), 1 / 256, -128), beta=1.0)
    assert on_both(model, [-3, 4, 96, 89, -21, 83]) == [[-90, -86, 49, -5, -106, -16], [-90, -86, 48, -6, -106, -16]]


def test_hard_swish_sends_ties_up_in_blocks():
    """-3/8 gives -10.5 steps of 1/64."""
    model = one_op("HardSwish", [tensor("int8", (9,), 1 / 32)], tensor("int8", (), 1 / 64))
    assert on_both(model, [-12] * 9) == [[-10] * 8 + [-11], [-11] * 9]


def test_nan_is_quantized_to_the_zero_point():
    model = one_op("Quantize", [tensor(shape=(1,))], tensor("int8", (), 1, 5))
    assert on_both(model, [np.nan]) == [[5], [127]]


@pytest.mark.parametrize(("addend", "last_bit"), [(2.0**-80, 2.0**-23), (0, 0), (-(2.0**-80), 0)])
def test_an_addend_too_small_for_float64_still_breaks_a_tie(addend, last_bit):
    factor = np.float32(1 + 2.0**-12)
    assert float(fused_multiply_add(factor, factor, np.float32(addend))) == 1 + 2.0**-11 + last_bit


@pytest.mark.parametrize(
    "model",
    [
        one_op("Less", [tensor("int8", (4,), 2), tensor("int8", (4,), 0.5)], tensor("bool")),
        one_op("ReLU6", [tensor("uint8", (4,), 1)], tensor("uint8", (), 2.0**-40)),
    ],
    ids=["coarse comparison", "overflow"],
)
def test_what_c_leaves_undefined_is_inexact(model):
    assert codes(model) - codes(model, X86) == {"inexact"}


@pytest.mark.parametrize(
    ("places", "is_asymmetric", "want"),
    [([0, 8], True, {"miscomputed"}), ([0, 8], False, set()), ([0, 7], True, set())],
)
def test_the_lowest_hybrid_weight_harms_only_in_pairs(places, is_asymmetric, want):
    """In uint8, which the delegate leaves."""
    row = np.zeros((1, 16))
    row[0, places] = 128
    operands = [tensor(shape=(1, 16)), constant("uint8", row, 1), None]
    model = one_op("FullyConnected", operands, tensor(), asymmetric_quantize_inputs=is_asymmetric)
    assert (codes(model), codes(model, X86)) == (want, {"miscomputed"})
