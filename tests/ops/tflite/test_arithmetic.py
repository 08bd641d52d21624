import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import chef
from chef.analysis import rules
from chef.errors import Invalid, Unsupported
from chef.numerics.fixed_point import quantize_multiplier
from chef.numerics.multiplier import Multiplier
from chef.ops import registry
from tests.drawn import specimens
from tests.ops.elementwise_cases import (
    BOTH,
    EDGES,
    check,
    check_drawn,
    every,
    model_for,
    operand_pairs,
    pairs,
    run,
    warnings_of,
)
from tests.ops.quantized_cases import quantizations, values
from tests.oracle import assert_same, litert, one_op, tensor

FEW = settings(max_examples=settings().max_examples // 8)
ACTIVATIONS = ("NONE", "RELU", "RELU6", "RELU_N1_TO_1")
QUANTIZED_FORMS = [
    *((name, kind, BOTH) for name in ("Add", "Sub", "Mul") for kind in ("int8", "int16")),
    *((name, "uint8", ["litert"]) for name in ("Add", "Sub", "Mul", "Div")),
    ("Div", "int8", BOTH),
    ("Div", "int16", ["litert"]),
    ("SquaredDifference", "int8", BOTH),
    ("SquaredDifference", "int16", ["tflm"]),
]


def check_every_pair(name, kind, arithmetics, quants, activation):
    a, b = operand_pairs(kind)
    kept = b != quants[1][1] if name == "Div" else slice(None)
    options = {} if name == "SquaredDifference" else {"fused_activation_function": activation}
    options |= {"pot_scale_int16": False} if name in ("Add", "Sub") else {}
    check(name, [a[kept], b[kept]], quants, arithmetics, **options)


@pytest.mark.filterwarnings("ignore::chef.errors.ChefWarning")
@pytest.mark.parametrize(("name", "kind", "arithmetics"), QUANTIZED_FORMS)
class TestEveryQuantizedPair:
    def test_on_ties(self, name, kind, arithmetics):
        zero = 128 if kind == "uint8" else 0
        for scales in (0.5, 0.5, 1), (1 / 16, 1 / 4, 1 / 2), (1 / 8, 1 / 8, 1 / 64):
            check_every_pair(name, kind, arithmetics, [(scale, zero) for scale in scales], "NONE")

    @FEW
    @given(data=st.data(), activation=st.sampled_from(ACTIVATIONS))
    def test_with_any_quantization(self, name, kind, arithmetics, data, activation):
        quants = [data.draw(quantizations(kind)) for _ in range(3)]
        if name == "SquaredDifference":  # LiteRT aborts on a finer result
            quants[2] = (max(quants[2][0], 0.01), quants[2][1])
        check_every_pair(name, kind, arithmetics, quants, activation)


DRAWN_KINDS = {
    "Add": ("float32", "float16", "int8", "int16", "int32", "int64"),
    "Sub": ("float32", "int8", "int32", "int64"),
    "Mul": ("float32", "float16", "int8", "int16", "int32", "int64", "uint32"),
    "Div": ("float32", "int8", "int32"),
    "SquaredDifference": ("int8",),
}


@pytest.mark.filterwarnings("ignore:.*ignored for int32")
@pytest.mark.parametrize(("name", "kind"), [(name, kind) for name, kinds in DRAWN_KINDS.items() for kind in kinds])
@FEW
@given(data=st.data())
def test_broadcasts_and_activations(name, kind, data):
    check_drawn(data.draw(specimens(name, kind)), BOTH if kind in ("float32", "int8", "int32") else ["litert"])


@pytest.mark.parametrize("name", ["Add", "Mul"])
def test_plain_int16_wraps(name):
    check(name, operand_pairs("int16"))


@pytest.mark.parametrize("name", ["Add", "Sub", "Mul", "Div", "SquaredDifference", "AddN"])
def test_infinities_and_nan(name):
    check(name, pairs(EDGES, EDGES), arithmetics=BOTH)


def test_add_n_holds_each_partial_sum_within_the_floats():
    check("AddN", [np.float32([3e38, -np.inf]), np.float32([3e38, 1]), np.float32([-3e38, 3e38])])


def test_float16_saturates_at_its_own_largest_value():
    check("Mul", [np.array([300, -300, 3], "f2"), np.array([300, 300, 3], "f2")])


def test_int32_add_ignores_its_activation_in_tflm_alone():
    with pytest.warns(chef.errors.ChefWarning, match="ignored for int32"):
        check("Add", [np.array([-9, 9], "i4")] * 2, arithmetics=BOTH, fused_activation_function="RELU6")


def test_the_one_int32_quotient_that_overflows_saturates():
    check("Div", [np.array([-(2**31), 7], "i4"), np.array([-1, -2], "i4")])


@pytest.mark.filterwarnings("ignore:.*overflow a shift")
def test_the_multiplier_of_div_is_formed_in_float64():
    inputs = [values("int16", 50_000, 1), values("int16", 50_000, 2) | 1]
    check("Div", inputs, [(0.0123, 0), (0.0371, 0), (0.00007, 0)])


def test_the_lower_bound_wraps_in_uint32():
    check("Mul", [np.array([0, 1, 5], "u4")] * 2, fused_activation_function="RELU_N1_TO_1")


def test_complex_products():
    a, b = (values("float32", (3, 4), seed).view("complex64") for seed in (0, 1))
    check("Mul", [a, b[:1]], tolerance=1e-6)


@pytest.mark.parametrize("name", ["Add", "Sub"])
@pytest.mark.parametrize("scales", [(0.25, 0.25, 0.25), (2**-5, 0.25, 0.25), (0.25, 0.125, 0.25), (0.3, 0.25, 0.5)])
def test_int16_with_powers_of_two(name, scales):
    check(name, operand_pairs("int16"), [(scale, 0) for scale in scales], BOTH, pot_scale_int16=True)


@pytest.mark.parametrize(("result", "zero_point"), [("int8", 0), ("uint8", 128)])
def test_int16_product_in_8_bits(result, zero_point):
    check("Mul", operand_pairs("int16"), [(2**-15, 0), (2**-15, 0), (2**-7, zero_point)], result=result)


def test_int16_product_in_8_bits_warns_that_it_ignores_other_scales():
    with pytest.warns(chef.ChefWarning, match="int8.* counts as 0.03125,"):
        check("Mul", operand_pairs("int16"), [(2**-14, 0), (2**-14, 0), (2**-7, 0)], result="int8")


def test_small_tensors_keep_their_results_when_the_table_takes_over():
    inputs = [values("int8", (5, 7), 0), values("int8", (7,), 1)]
    model = model_for("Sub", inputs, [(0.03, -7), (0.05, 11), (0.06, 3)])
    runtime, want = chef.Runtime(model), litert(model, inputs)
    for _ in range(40):
        assert_same(runtime.run(inputs), want)


@pytest.mark.parametrize("kind", ["float32", "int32"])
def test_sum_of_several(kind):
    check("AddN", [values(kind, (3, 5), seed) // 8 for seed in range(4)], tolerance=1e-6)


@pytest.mark.filterwarnings("ignore::chef.errors.ChefWarning")
@pytest.mark.parametrize("quants", [[(0.5, 0), (1, 0)], [(0.03, -9), (0.07, 4)]])
def test_sum_of_several_in_int8(quants):
    a, b = operand_pairs("int8")
    for inputs in [a, b], [a, b, values("int8", a.shape)]:
        check("AddN", inputs, [quants[0]] * len(inputs) + [quants[1]], ["tflm"])


def test_fused_tanh_is_ignored_with_a_warning():
    with pytest.warns(chef.errors.ChefWarning, match="TANH is ignored"):
        check("Add", [values("float32", 9)] * 2, fused_activation_function="TANH")


@pytest.mark.parametrize(
    ("name", "kind", "shapes", "scales", "words"),
    [
        ("Div", "int8", [4, 4], (0.5, 0.5, 0.5), "overflow a shift"),
        ("Div", "int8", [4, 4], (1, 2**-12, 2**-12), "overflow a shift"),
        ("Div", "int8", [4, 4], (2**-7,) * 3, None),
        ("Add", "int8", [4, 4], (1, 1, 1e-7), "too fine"),
        ("Add", "int16", [4, 4], (0.5, 0.5, 1), "set pot_scale_int16 to false"),
        ("Add", "int16", [4, 1], (0.5, 0.5, 0.5), "cannot broadcast"),
        ("Add", "int16", [4, 1], (0.3, 0.5, 0.5), None),
        ("Add", "int32", [4, 4], (0.5, 0.5, 0.5), "stored values"),
        ("Add", "int8", [(1,) * 9, 2], (0.5, 0.5, 0.5), "more than 8 dimensions"),
        ("SquaredDifference", "int16", [4, 4], (0.5, 0.5, 0.5), "only TFLM"),
    ],
)
def test_warns_where_stock_runtimes_fail(name, kind, shapes, scales, words):
    said = warnings_of(model_for(name, [np.ones(shape, kind) for shape in shapes], [(scale,) for scale in scales]))
    assert words in said if words else not said


@pytest.mark.parametrize(
    ("name", "operands", "error", "words"),
    [
        ("Add", [("float32", (2, 3)), ("float32", (2,))], Invalid, "do not broadcast"),
        ("Add", [("float32", (2,)), ("int32", (2,))], Invalid, "same type"),
        ("Add", [("int8", (2,))] * 2, Unsupported, "quantization scale"),
        ("Sub", [("bool", (2,))] * 2, Unsupported, "no kernel"),
        ("AddN", [("float32", (2,))], Invalid, "at least two"),
        ("AddN", [("float32", (2,)), ("float32", (1,))], Invalid, "same shape"),
    ],
)
def test_refusals(name, operands, error, words):
    with pytest.raises(error, match=words):
        chef.Runtime(one_op(name, [tensor(*operand) for operand in operands], tensor(*operands[0])))


@pytest.mark.parametrize(("kind", "quant", "zero"), [("int32", (), 0), ("int8", (2**-7, 5), 5)])
def test_integer_division_by_zero_is_an_error(kind, quant, zero):
    inputs = [np.array([1, 2], kind), np.array([1, zero], kind)]
    with pytest.raises(Invalid, match="divisor of zero"):
        run(model_for("Div", inputs, [quant] * 3), *inputs)


@pytest.mark.parametrize(
    ("name", "kind", "scale", "rank", "options", "version"),
    [
        ("Add", "float32", None, 1, {}, 1),
        ("Add", "int8", 0.5, 1, {}, 2),
        ("Add", "int16", 0.5, 1, {"pot_scale_int16": False}, 3),
        ("Add", "int16", None, 1, {}, 5),
        ("Add", "float16", None, 1, {}, 6),
        ("Sub", "int8", 0.5, 5, {}, 3),
        ("Sub", "int16", 0.5, 1, {"pot_scale_int16": False}, 5),
        ("Mul", "int8", 0.5, 1, {}, 2),
        ("Mul", "uint8", 1, 1, {}, 3),
        ("Mul", "int16", None, 1, {}, 7),
        ("Div", "float32", None, 5, {}, 2),
    ],
)
def test_versions(name, kind, scale, rank, options, version):
    model = model_for(name, [np.ones((2,) * rank, kind), np.ones(2, kind)], [(scale,)] * 3, **options)
    assert model.subgraphs[0].operators[0].version == version


def parameters_of(name, quants, **options):
    model = model_for(name, [every("int8")] * 2, quants, **options)
    op = registry.find(name)
    return op.kernel_parameters(rules.bind(model.subgraphs[0].operators[0], model))


def test_kernel_parameters_by_hand():
    quants, half = [(0.5, 3), (0.125, -4), (0.25, 10)], 1 << 30
    common = {"input1_offset": -3, "input2_offset": 4, "output_offset": 10, "activation_min": 10, "activation_max": 34}
    assert parameters_of("Mul", quants, fused_activation_function="RELU6") == common | {
        "output_multiplier": half,
        "output_shift": -1,
    }
    for name in "Add", "Sub":
        assert parameters_of(name, quants, fused_activation_function="RELU6") == common | {
            "left_shift": 20,
            "input1_multiplier": half,
            "input1_shift": 0,
            "input2_multiplier": half,
            "input2_shift": -2,
            "output_multiplier": half,
            "output_shift": -17,
        }


@given(real=st.floats(2**-34, 2**8) | st.sampled_from([0.5, 2**-5, 1 - 2**-40]), sign=st.sampled_from([1, -1]))
def test_one_multiplier_is_quantized_as_many_are(real, sign):
    assert Multiplier.of(sign * real) == quantize_multiplier(sign * real)
