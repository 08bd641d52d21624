"""Casts, quantization, complex parts and Densify."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import chef
from chef.errors import Invalid, Unsupported
from chef.model.sparsity import compress_rows
from chef.model.types import TensorType
from tests.drawn import inputs_of, specimens
from tests.ops.elementwise_cases import BOTH, EDGES, between_casts, check, every, model_for, run, warnings_of
from tests.ops.quantized_cases import QUANTIZED, quantizations, values
from tests.oracle import assert_matches, assert_same, constant, litert, one_op, tensor

FEW = settings(max_examples=settings().max_examples // 8)
IN_TFLM = ("float32", "int8", "int16", "int32", "uint32", "bool")
CASTABLE = (*IN_TFLM, "float16", "float64", "uint8", "uint16", "int64", "complex64")
# Each side of the ends of the integer types, and what rounds otherwise if it skips float32 on its way to float16.
LIMITS = [sign * 2.0**bits + step for bits in (7, 8, 15, 16, 31, 32, 63) for sign in (1, -1) for step in (-1, -0.5, 0)]
REALS = np.r_[EDGES, LIMITS, 1 + 2**-11 + 2**-30]


def sample(kind):
    if kind == "complex64":
        return np.r_[REALS, 2j, 3 - 4j].astype(kind)
    with np.errstate(over="ignore"):
        return REALS.astype(kind) if kind.startswith("float") else np.append(values(kind, 99), np.zeros(1, kind))


@pytest.mark.parametrize("source", CASTABLE)
def test_casts_between_all_types(source):
    for target in CASTABLE:
        in_tflm = source in IN_TFLM and target in IN_TFLM
        check("Cast", [sample(source)], None, BOTH if in_tflm else ["litert"], target)


@pytest.mark.parametrize("kind", ["bfloat16", "int4", "uint4", "int2"])
def test_casts_through_types_that_numpy_lacks(kind):
    x = np.r_[EDGES, values("float32", 50) * 3].astype("f4")
    model = between_casts("Cast", kind, [x.shape], "float32")
    np.testing.assert_array_equal(run(model, x), litert(model, [x])[0])


@pytest.mark.parametrize("source", ["int4", "uint4", "int2"])
def test_packed_integers_go_to_every_type(source):
    low, high = TensorType(source.upper()).range
    for target in CASTABLE:
        assert_matches(one_op("Cast", [constant(source, range(low, high + 1))], tensor(target)), tolerance=0)


def test_float16_goes_to_packed_integers_as_float32_does():
    x = np.r_[-20:20:0.75]
    want = litert(one_op("Cast", [constant("float32", x)], tensor("int4")), [])
    assert_same(chef.run(one_op("Cast", [constant("float16", x)], tensor("int4"))), want)


@pytest.mark.parametrize(
    ("source", "target", "version"),
    [
        ("float32", "int32", 1),
        ("uint32", "int8", 3),
        ("int8", "float16", 5),
        ("int4", "float32", 6),
        ("float32", "int4", 1),
        ("float8_e5m2", "float32", 9),
        ("int4", "int8", 10),
    ],
)
def test_cast_versions(source, target, version):
    assert one_op("Cast", [tensor(source)], tensor(target)).subgraphs[0].operators[0].version == version


def test_bitcasts_between_all_widths():
    for source, target in product(("uint8", "int16", "float32", "uint32", "int64"), repeat=2):
        parts = np.dtype(target).itemsize // np.dtype(source).itemsize
        check("Bitcast", [values(source, (3, 2, parts) if parts > 1 else (3, 2))], result=target)
    check("Bitcast", [np.array(1.5, "f4")], result="uint8")


def test_bitcasts_of_bfloat16():
    assert_matches(between_casts("Bitcast", "bfloat16", [(50,)], "int16"), tolerance=0)
    assert_matches(between_casts("Bitcast", "int16", [(50,)], "bfloat16"), [np.r_[16000:16050].astype("f4")])


@pytest.mark.parametrize("name", ["Real", "Imag", "ComplexAbs"])
@pytest.mark.parametrize(("kind", "part"), [("complex64", "float32"), ("complex128", "float64")])
def test_complex_parts(name, kind, part):
    check(name, [values(part, (3, 8)).view(kind)], result=part, tolerance=1e-6)


@pytest.mark.parametrize("kind", ["float32", "float16", "int8"])
def test_densify(kind):
    dense = np.array([[0, 3, 0, -1], [0, 0, 0, 0], [7, 0, 0, 0]], kind)
    sparse = constant(kind, dense[dense != 0]).like(shape=dense.shape, sparsity=compress_rows(dense != 0))
    np.testing.assert_array_equal(assert_matches(one_op("Densify", [sparse], tensor(kind)))[0], dense)
    assert "no sparse constant" in warnings_of(one_op("Densify", [constant(kind, dense)], tensor(kind)))


@pytest.mark.parametrize("kind", QUANTIZED)
@FEW
@given(data=st.data())
def test_quantize_and_dequantize(kind, data):
    quant, arithmetics = data.draw(quantizations(kind)), ["litert"] if kind == "uint8" else BOTH
    ties = (np.r_[-600:600, -65540:-65530, 65530:65540] / 2 * quant[0]).astype("f4")
    x = np.concatenate([ties, np.nextafter(ties, np.float32(0)), EDGES])
    check("Quantize", [x], [(), quant], arithmetics, kind)
    check("Dequantize", [every(kind)], [quant, ()], BOTH, "float32")


REQUANTIZED = [
    *(("int8", "int8", BOTH), ("int8", "uint8", BOTH), ("int8", "int16", BOTH), ("int8", "int32", ["tflm"])),
    *(("uint8", "int8", BOTH), ("uint8", "uint8", ["litert"]), ("uint8", "int16", ["litert"])),
    *((source, target, BOTH) for source in ("int16", "int32") for target in ("int8", "int16")),
    ("int16", "int32", BOTH),
]


@pytest.mark.filterwarnings("ignore:.*only TFLM")
@pytest.mark.parametrize(("source", "target", "arithmetics"), REQUANTIZED)
@FEW
@given(data=st.data())
def test_requantize_every_value(source, target, arithmetics, data):
    quants = [data.draw(quantizations("int16" if kind == "int32" else kind)) for kind in (source, target)]
    x = np.r_[-70000:70000:7].astype(source) if source == "int32" else every(source)
    check("Quantize", [x], quants, arithmetics, target)


@pytest.mark.parametrize("kind", ["int8", "uint8"])
@pytest.mark.parametrize("axis", [0, 1, 2])
def test_a_scale_for_each_channel(kind, axis):
    quant = ([0.5, 0.03, 0.11], [3, 0, 90], axis)
    check("Quantize", [values("float32", (3, 3, 3))], [(), quant], result=kind)
    check("Dequantize", [values(kind, (3, 3, 3))], [quant, ()], result="float32")


@pytest.mark.parametrize(("kind", "stored"), [("int4", range(-8, 8)), ("uint4", range(16)), ("int2", range(-2, 2))])
def test_dequantize_packed_values(kind, stored):
    assert_matches(one_op("Dequantize", [constant(kind, stored, 0.3, 1)], tensor()), tolerance=0)


def test_quantize_to_4_bits_by_hand():
    x = np.array([-9, -0.75, 0.25, 1, 9], "f4")
    assert run(model_for("Quantize", [x], [(), (0.5, 1)], "int4"), x).tolist() == [-8, -1, 2, 3, 7]


def test_dequantize_float16():
    check("Dequantize", [values("float16", 50)], result="float32")


@given(specimens("FakeQuant", "float32"))
def test_fake_quant(specimen):
    x = np.r_[inputs_of(specimen)[0].ravel(), values("float32", 300), EDGES].astype("f4")
    check("FakeQuant", [x], **next(specimen.model.operators()).options)


def test_fake_quant_moves_a_range_that_lacks_zero():
    for low, high in (1, 3.5), (-8, -7.5):
        check("FakeQuant", [values("float32", 300)], min=low, max=high, num_bits=5)


@pytest.mark.parametrize(
    ("name", "operand", "result", "error", "words"),
    [
        ("Cast", ("int32", (2,)), ("int4",), Unsupported, "no kernel from"),
        ("Cast", ("float32", (2,)), ("string",), Unsupported, "no kernel from"),
        ("Bitcast", ("uint8", (2, 3)), ("int32",), Invalid, "must be 4"),
        ("Bitcast", ("uint8", ()), ("int16",), Invalid, "must be 2"),
        ("Bitcast", ("uint8", (2,)), ("int4",), Unsupported, "no kernel from"),
        ("Quantize", ("float32", (2,)), ("int8",), Invalid, "quantization scale"),
        ("Quantize", ("float32", (2,)), ("int32", (), 0.5), Unsupported, "no kernel from"),
        ("Dequantize", ("int8", (2,), [1, 2, 3]), (), Invalid, "3 scales"),
        ("FakeQuant", ("float32", (2,)), (), Unsupported, "less than max"),
    ],
)
def test_refusals(name, operand, result, error, words):
    with pytest.raises(error, match=words):
        chef.Runtime(one_op(name, [tensor(*operand)], tensor(*result)))
