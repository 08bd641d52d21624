"""The activations, and the other functions of one number."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import chef
from chef.errors import Invalid, Unsupported
from tests.ops.elementwise_cases import (
    BOTH,
    EDGES,
    between_casts,
    check,
    every,
    model_for,
    operand_pairs,
    pairs,
    run,
    warnings_of,
)
from tests.ops.quantized_cases import quantizations, values
from tests.oracle import assert_matches, litert, one_op, tensor

pytestmark = pytest.mark.filterwarnings("ignore::chef.errors.ChefWarning")
FEW = settings(max_examples=settings().max_examples // 8)

LITERT_ONLY = ("ReLUN1To1", "ReLU0To1", "Gelu", "Sign")
FLOAT_OPS = (
    *("Abs", "Ceil", "Cos", "Exp", "Floor", "Log", "Neg", "Round", "Rsqrt", "Sin", "Sqrt", "Square"),
    *("ReLU", "ReLU6", "LeakyRelu", "ELU", "HardSwish", "Logistic", "Tanh", *LITERT_ONLY),
)
# For each op, the quantized types that LiteRT takes, and those that TFLM does.
ALL, SIGNED, EIGHT = ("int8", "uint8", "int16"), ("int8", "int16"), ("int8", "uint8")
KINDS = {
    "Abs": (SIGNED, SIGNED),
    "Exp": (SIGNED, ()),
    "Log": (SIGNED, ()),
    "Sqrt": (SIGNED, ()),
    "Rsqrt": (SIGNED, SIGNED),
    "Neg": (SIGNED, ()),
    "ReLU": (ALL, SIGNED),
    "ReLU6": (ALL, SIGNED),
    "ReLUN1To1": (EIGHT, ()),
    "ReLU0To1": (EIGHT, ()),
    "LeakyRelu": (ALL, SIGNED),
    "ELU": (("int8",), ("int8",)),
    "Gelu": (ALL, ()),
    "HardSwish": (EIGHT, ("int8",)),
    "Logistic": (ALL, SIGNED),
    "Tanh": (ALL, SIGNED),
}
FIXED_RESULTS = {
    "Logistic": {"int8": (2**-8, -128), "uint8": (2**-8, 0), "int16": (2**-15, 0)},
    "Tanh": {"int8": (2**-7, 0), "uint8": (2**-7, 128), "int16": (2**-15, 0)},
}
OPTIONS = {
    "LeakyRelu": [{"alpha": 0.25}, {"alpha": 0.1}, {"alpha": -0.5}, {"alpha": 1.7}],
    "Gelu": [{"approximate": False}, {"approximate": True}],
}


@pytest.mark.parametrize("name", FLOAT_OPS)
def test_floats(name):
    x = np.concatenate([EDGES, values("float32", 500)])
    for options in OPTIONS.get(name, [{}]):
        model = model_for(name, [x], **options)
        # Each value is held to its own size, which the largest would otherwise hide.
        np.testing.assert_allclose(run(model, x), litert(model, [x])[0], rtol=1e-5, atol=1e-6)
        if name not in LITERT_ONLY:
            assert_matches(model, arithmetic="tflm")


@pytest.mark.parametrize("name", ["Floor", "Round", "Neg", "Logistic", "Tanh"])
def test_bfloat16(name):
    assert_matches(between_casts(name, "bfloat16", [(200,)]), tolerance=2**-7 if name in FIXED_RESULTS else 0)


@pytest.mark.parametrize("name", ["Sin", "Cos", "Floor", "Round", "Neg", "Gelu", "Logistic", "Tanh"])
def test_float16(name):
    check(name, [values("float16", 200)], tolerance=1e-3)


@pytest.mark.parametrize(
    ("name", "kind"),
    [("Abs", "int16"), ("Abs", "int32"), ("Sign", "int32"), ("Sign", "float64"), ("Neg", "int32"), ("Neg", "int64")],
)
def test_plain_types(name, kind):
    check(name, [np.r_[values(kind, 50), 0, -32768].astype(kind)])


def check_every_value(name, kind, quant, result_quant, options):
    x = every(kind)
    x = x[x >= quant[1]] if name in ("Sqrt", "Rsqrt") else x
    quants = [quant, FIXED_RESULTS.get(name, {}).get(kind, result_quant)]
    check(name, [x], quants, BOTH if kind in KINDS[name][1] else ["litert"], **options)


@pytest.mark.parametrize(("name", "kind"), [(name, kind) for name, (kinds, _) in KINDS.items() for kind in kinds])
class TestEveryQuantizedValue:
    def test_on_ties(self, name, kind):
        zero, unit = 128 if kind == "uint8" else 0, 2**-12 if kind == "int16" else 2**-4
        for scale, result_scale in (1, 1), (1, 2), (2, 0.5):
            for options in OPTIONS.get(name, [{}]):
                check_every_value(name, kind, (scale * unit, zero), (result_scale * unit, zero), options)

    @FEW
    @given(data=st.data())
    def test_with_any_quantization(self, name, kind, data):
        (scale, zero), (result_scale, result_zero) = (data.draw(quantizations(kind)) for _ in range(2))
        unit = 2**-9 if kind == "int16" else 2**-2
        result_scale = max(result_scale, scale / 100)  # for HardSwish
        options = data.draw(st.sampled_from(OPTIONS.get(name, [{}])))
        check_every_value(name, kind, (scale * unit, zero), (result_scale * unit, result_zero), options)


@pytest.mark.parametrize("name", ["Abs", "ReLU", "ReLU6", "LeakyRelu", "Rsqrt"])
def test_multipliers_are_formed_in_float64(name):
    for scale, result_scale in (2**-15, 1 / 1536), (0.0013, 0.0017), (0.0007, 0.0011):
        check_every_value(name, "int16", (scale, 0), (result_scale, 0), OPTIONS.get(name, [{}])[-1])


def test_hard_swish_forms_its_multipliers_otherwise_in_tflm():
    x = every("int8")
    model = model_for("HardSwish", [x], [(0.0227, 0), (0.0413, -100)])
    assert not np.array_equal(*(assert_matches(model, [x], arithmetic) for arithmetic in BOTH))


@pytest.mark.parametrize("scales", [(0.0033, 1.1), (0.0033, 2.2), (0.001, 300), (1e-7, 1e-7), (3e-9, 1e-8)])
def test_hard_swish_shifts_past_its_16_bits(scales):
    check("HardSwish", [every("int8")], [(scale, 3) for scale in scales], BOTH)


def test_a_table_entry_past_int32_saturates():
    check_every_value("Exp", "int8", (0.9, 0), (0.01, -100), {})


@pytest.mark.parametrize(("kind", "arithmetics"), [("int8", BOTH), ("uint8", ["litert"]), ("int16", ["litert"])])
@FEW
@given(data=st.data())
def test_prelu_on_every_pair(kind, arithmetics, data):
    inputs = pairs(np.unique(operand_pairs(kind)[0]), every("int8" if kind == "int16" else kind))
    quants = [data.draw(quantizations(each)) for each in (kind, inputs[1].dtype.name, kind)]
    check("PRelu", inputs, quants, arithmetics)


@pytest.mark.parametrize("alpha_shape", [(3,), (1, 1, 3), (4, 1, 1), (2, 4, 5, 3), ()])
def test_prelu_broadcasts_alpha(alpha_shape):
    check("PRelu", [values("float32", (2, 4, 5, 3)), values("float32", alpha_shape, 1)], arithmetics=BOTH)


@pytest.mark.parametrize("name", ["Log", "Sqrt", "Rsqrt"])
def test_seeded_inputs_are_in_the_domain(name):
    assert np.isfinite(assert_matches(one_op(name, [tensor("float32", (200,))], tensor()))).all()
    assert_matches(one_op(name, [tensor("int8", (200,), 0.1, 20)], tensor("int8", (), 0.05, -3)))


@pytest.mark.parametrize("name", ["Sqrt", "Rsqrt"])
def test_quantized_root_of_a_negative_is_an_error(name):
    x = np.array([9, 4], "int8")
    with pytest.raises(Invalid, match="negative value"):
        run(model_for(name, [x], [(0.5, 5)] * 2), x)


@pytest.mark.parametrize(
    ("name", "kind", "quants", "arithmetic", "words"),
    [
        ("Neg", "int8", [(0.5, 3), (0.5, 3)], "litert", "not its zero point 3"),
        ("Neg", "int8", [(0.5, 0), (0.25, 0)], "litert", "not rescaled"),
        ("ReLU", "int16", [(0.5, 3), (0.5, 0)], "litert", "expect 0 for int16"),
        ("ReLU6", "int8", [(0.5, 0), (0.25, 0)], "tflm", "keeps the scale"),
        ("Logistic", "int8", [(0.5, 0), (0.25, 0)], "litert", "refuses any but 1/256"),
        ("Tanh", "int8", [(0.5, 0), (0.25, 0)], "tflm", "scale 1/128"),
    ],
)
def test_warnings(name, kind, quants, arithmetic, words):
    assert words in warnings_of(model_for(name, [every(kind)], quants), arithmetic)


@pytest.mark.parametrize(
    ("name", "kind", "scales", "words"),
    [
        ("Sin", "int8", (0.5, 0.5), "no kernel"),
        ("ReLU", "int8", (None, None), "quantization scale"),
        ("Tanh", "int16", (0.5, 0.5), "1/32768"),
        ("HardSwish", "int8", (1, 2**-8), "less than 128 times"),
    ],
)
def test_forms_without_a_kernel(name, kind, scales, words):
    with pytest.raises(Unsupported, match=words):
        chef.Runtime(model_for(name, [every(kind)], [(scale,) for scale in scales]))


@pytest.mark.parametrize(
    ("name", "kind", "scale", "version"),
    [
        ("Abs", "int16", 0.5, 3),
        ("Abs", "int16", None, 4),
        ("Abs", "int32", None, 5),
        ("Exp", "int16", 0.5, 2),
        ("Rsqrt", "int16", 0.5, 3),
        ("ReLU", "uint8", 0.5, 2),
        ("ReLU6", "uint8", 0.5, 1),
        ("Gelu", "float16", None, 3),
        ("Tanh", "int16", 0.5, 3),
    ],
)
def test_versions(name, kind, scale, version):
    assert model_for(name, [np.ones(2, kind)], [(scale,)] * 2).subgraphs[0].operators[0].version == version
