"""Values worked by hand from the StableHLO specification. Where it leaves them open, they are those of XLA's CPU."""

import numpy as np
import pytest

import chef
from chef.errors import Invalid, Unsupported
from tests.oracle import assert_same, constant, one_op, tensor

INF, NAN = np.inf, np.nan
LOWEST = -(2**31)


def run(name, operands, result, **options):
    (values,) = chef.run(one_op(f"Stablehlo{name}", operands, result, **options)).values()
    return values


def comparing(direction, order="NOTYPE"):
    direction, order = f"STABLEHLO_COMPARISON_DIRECTION_{direction}", f"STABLEHLO_COMPARISON_TYPE_{order}"
    return {"comparison_direction": direction, "compare_type": order}


@pytest.mark.parametrize(
    ("name", "kind", "operands", "expected"),
    [
        ("Abs", "int32", [[-2, 0, 2, LOWEST]], [2, 0, 2, LOWEST]),
        ("Negate", "uint8", [[0, 1, 128]], [0, 255, 128]),
        ("Cbrt", "float64", [[0, 1, -8, 27]], [0, 1, -2, 3]),
        ("Cbrt", "complex64", [[-8, 8j]], [1 + 3**0.5 * 1j, 3**0.5 + 1j]),
        ("Floor", "float32", [[-0.8166, -0.253, 0.253, 2]], [-1, -1, 0, 2]),
        ("Rsqrt", "float32", [[4, 25, 0, -0.0, -1]], [0.5, 0.2, INF, -INF, NAN]),
        ("Log", "complex128", [[1, -1, 1j]], [0, np.pi * 1j, np.pi / 2 * 1j]),
        ("Exponential", "complex64", [[0, np.pi * 1j]], [1, -1]),
        ("Logistic", "float32", [[0, np.log(3), -200, INF]], [0.5, 0.75, 0, 1]),
        ("Tanh", "float64", [[0, np.log(2), -INF]], [0, 0.6, -1]),
        ("Cosine", "float64", [[0, np.pi / 3, np.pi]], [1, 0.5, -1]),
        ("Subtract", "uint8", [[6, 0], [5, 1]], [1, 255]),
        ("Subtract", "bfloat16", [[256, 256], [-1, -3]], [256, 260]),
        ("Or", "int32", [[1, 2, 3, -8], [5, 6, 7, 1]], [5, 6, 7, -7]),
        ("Divide", "int32", [[17, -17, 17, -17, 5, LOWEST], [3, 3, -3, -3, 0, -1]], [5, -5, -5, 5, -1, LOWEST]),
        ("Divide", "uint8", [[200, 5], [3, 0]], [66, 255]),
        ("Divide", "int64", [[2**62 + 3], [-2]], [-(2**61) - 1]),
        ("Remainder", "int32", [[17, -17, 17, -17, 5, LOWEST], [3, 3, -3, -3, 0, -1]], [2, -2, 2, -2, 5, 0]),
        ("Remainder", "float32", [[7.5, -7.5, 1, 3], [-2, 2, 0, INF]], [1.5, -1.5, NAN, 3]),
        ("Power", "float64", [[-2, -0.0, -36, 5, 4], [2, 2, 1.1, 2, -1]], [4, 0, NAN, 25, 0.25]),
        ("Power", "int8", [[1, -1, -1, 2, 0, 0, 3], [-3, -3, -128, -1, -1, 0, 5]], [1, -1, 1, 0, 0, 1, -13]),
        ("Clamp", "int32", [[5, 10, 15, 9], [3, 13, 23, 5], [10, 15, 20, 1]], [5, 13, 20, 1]),
        ("Clamp", "float32", [0, [-1, 2, 7, NAN], 6], [0, 2, 6, NAN]),
    ],
)
def test_values(name, kind, operands, expected):
    got = run(name, [constant(kind, values) for values in operands], tensor(kind))
    assert_same([got], [constant(kind, expected).values()], 1e-6)


def test_bfloat16_is_added_with_a_warning_that_litert_cannot():
    with pytest.warns(chef.ChefWarning, match="LiteRT has no kernel"):
        sums = run("Add", [constant("bfloat16", [256, 256]), constant("bfloat16", [1, 3])], tensor("bfloat16"))
    assert sums.tolist() == [256, 260]


def test_the_magnitude_of_a_complex_number_is_a_float():
    assert_same([run("Abs", [constant("complex128", [3 - 4j])], tensor("float64"))], [np.array([5.0])])


@pytest.mark.parametrize(
    ("source", "values", "target", "expected"),
    [
        ("int64", [-1, 0, 1], "complex128", [-1, 0, 1]),
        ("complex64", [2j, -1.5 + 1j], "bool", [False, True]),
        ("float32", [-1.9, 1.9, 300, -INF, NAN], "int8", [-1, 1, 127, -128, 0]),
        ("float64", [-1, 2.0**63, 1e30], "uint64", [0, 2**63, 2**64 - 1]),
        ("int32", [-1, 257], "uint8", [255, 1]),
        ("float64", [1 + 2**-11, 1 + 2**-11 + 2**-30], "float16", [1, 1 + 2**-10]),
    ],
)
def test_convert(source, values, target, expected):
    assert run("Convert", [constant(source, values)], tensor(target)).tolist() == expected


@pytest.mark.parametrize("kind", ["float16", "float32", "float64"])
def test_the_total_order_has_no_ties_and_no_gaps(kind):
    rising = [-NAN, -INF, -2, -1, -0.0, 0, 1, INF, NAN]
    lhs, rhs = (constant(kind, values) for values in np.meshgrid(rising, rising, indexing="ij"))
    for direction, expected in (("GE", np.tri(9)), ("EQ", np.eye(9))):
        got = run("Compare", [lhs, rhs], tensor("bool"), **comparing(direction, "FLOAT_TOTAL_ORDER"))
        np.testing.assert_array_equal(got, expected)


@pytest.mark.parametrize(
    ("kind", "lhs", "rhs", "direction", "expected"),
    [
        ("float32", [1, 3, NAN, -0.0], [1.1, 2.9, NAN, 0], "LT", [True, False, False, False]),
        ("float32", [NAN, -0.0], [NAN, 0], "NE", [True, False]),
        ("bool", [False, True, True], [True, False, True], "GT", [False, True, False]),
        ("complex64", [1 + 9j, 2 + 1j, 2 + 3j], [2, 2 + 2j, 2 + 2j], "LE", [True, True, False]),
    ],
)
def test_compare(kind, lhs, rhs, direction, expected):
    operands = [constant(kind, lhs), constant(kind, rhs)]
    assert run("Compare", operands, tensor("bool"), **comparing(direction)).tolist() == expected


def test_quantized_operands_count_as_real_numbers():
    a, b = (
        constant("int8", [12, 14, 16, 120], 0.5, 10),
        constant("int8", [-2, -2, 8, -8], 0.25, -4),
    )  # 1 2 3 55; .5 .5 3 -1
    # The differences 0.5 and 1.5 are ties, which go to the even sum with the zero point.
    assert run("Subtract", [a, b], tensor("int8", (), 1, 75)).tolist() == [76, 76, 75, 127]
    assert run("Compare", [a, b], tensor("bool"), **comparing("EQ")).tolist() == [False, False, True, False]
    assert run("Rsqrt", [b], tensor("int8", (), 0.125, 5)).tolist() == [16, 16, 10, 0]
    condition = constant("bool", [True, False, False, True])
    assert run("Select", [condition, a, b], tensor("int8", (), 0.125, 1)).tolist() == [9, 5, 25, 127]


@pytest.mark.parametrize(
    ("name", "operands", "result", "options", "error", "text"),
    [
        ("Subtract", [tensor(shape=[2, 3]), tensor(shape=[3])], "float32", {}, Invalid, "must have the same shape"),
        ("Clamp", [tensor(shape=[1]), tensor(shape=[3]), tensor()], "float32", {}, Invalid, "must be a scalar, or"),
        (
            "Select",
            [tensor("bool", [2]), *(tensor(shape=[2, 2]) for _ in "ab")],
            "float32",
            {},
            Invalid,
            "a scalar, or",
        ),
        ("Compare", [tensor("uint8"), tensor("uint8")], "bool", comparing("LT", "SIGNED"), Invalid, "or UNSIGNED"),
        ("Tanh", [tensor("int8")], "int8", {}, Unsupported, "needs one positive quantization scale"),
        ("Tanh", [tensor("int8", [2], [1, 2])], "int8", {}, Unsupported, "needs one positive quantization scale"),
        ("Convert", [tensor("int8", (), 0.5)], "float32", {}, Unsupported, "converts no quantized values"),
        ("Remainder", [tensor("complex64"), tensor("complex64")], "complex64", {}, Unsupported, "there is no kernel"),
    ],
)
def test_refusals(name, operands, result, options, error, text):
    with pytest.raises(error, match=text):
        run(name, operands, tensor(result), **options)
