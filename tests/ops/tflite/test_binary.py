"""The functions of two numbers that never rescale, comparisons, and selection."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import chef
from chef.errors import Invalid
from tests.drawn import specimens
from tests.ops.elementwise_cases import (
    BOTH,
    EDGES,
    between_casts,
    check,
    check_drawn,
    model_for,
    operand_pairs,
    pairs,
    run,
    warnings_of,
)
from tests.ops.quantized_cases import quantizations, values
from tests.oracle import assert_matches, litert, one_op, tensor

FEW = settings(max_examples=settings().max_examples // 8)
NARROW = ("int8", "uint8", "int16", "uint16", "int32", "uint32")
INTEGERS = (*NARROW, "int64", "uint64", "bool")
ORDERED = ("float32", "float16", "int16", "int32", "int64")
STABLEHLO = ("StablehloAdd", "StablehloMultiply", "StablehloMaximum", "StablehloMinimum")
COMPARISONS = ("Equal", "NotEqual", "Less", "LessEqual", "Greater", "GreaterEqual")
BROADCASTING = {
    **dict.fromkeys(("Maximum", "Minimum"), (*ORDERED, "int8", "uint8")),
    **dict.fromkeys(("BitwiseXor", "RightShift"), NARROW),
    **dict.fromkeys(("LogicalAnd", "LogicalOr"), ("bool",)),
    **dict.fromkeys(COMPARISONS, ORDERED),
    "Equal": (*ORDERED, "bool"),
    "NotEqual": ("float32", "float16", "int32", "int64", "bool"),
    "FloorDiv": ("float32", "int8", "int16", "int32"),
    "FloorMod": ("float32", "int8", "int16", "int32", "int64"),
    "Pow": ("float32", "int32"),
}
KINDS = BROADCASTING | {
    **dict.fromkeys(STABLEHLO, ("float32", "float16", "float64", *INTEGERS)),
    "StablehloAnd": INTEGERS,
    "StablehloShiftLeft": ("int8", "int16", "int32"),
    "Atan2": ("float32", "float16", "float64"),
}
IN_TFLM = {
    **dict.fromkeys(("Maximum", "Minimum"), ("float32", "int8", "int16", "int32", "int64")),
    **dict.fromkeys(COMPARISONS, ("float32", "int32", "int64", "bool")),
    **dict.fromkeys(("FloorDiv", "FloorMod", "LogicalAnd", "LogicalOr"), ("float32", "bool")),
}


def arithmetics(name, kind):
    return BOTH if kind in IN_TFLM.get(name, ()) else ["litert"]


def tolerance(name, kind):
    return 0 if name not in ("Pow", "Atan2") else 1e-3 if kind == "float16" else 1e-6


@pytest.mark.parametrize("name", KINDS)
def test_every_type_on_seeded_inputs(name):
    for kind in KINDS[name]:
        operands = [tensor(kind, (20, 30)) for _ in range(2)]
        model = one_op(name, operands, tensor("bool" if name in COMPARISONS else kind))
        for arithmetic in arithmetics(name, kind):
            assert np.isfinite(assert_matches(model, None, arithmetic, tolerance(name, kind))).all()


@pytest.mark.parametrize("name", BROADCASTING)
@FEW
@given(data=st.data())
def test_broadcasts(name, data):
    kind = data.draw(st.sampled_from(KINDS[name]))
    check_drawn(data.draw(specimens(name, kind)), arithmetics(name, kind), tolerance(name, kind))


@pytest.mark.parametrize(
    ("name", "kind"), [(name, kind) for name, kinds in KINDS.items() for kind in kinds if kind.endswith("int8")]
)
def test_every_plain_8_bit_pair(name, kind):
    a, b = operand_pairs(kind)
    defined = {
        "FloorDiv": (b != 0) & ((a != -128) | (b != -1)),  # LiteRT's 128 wraps or saturates, by its place in the tensor
        "FloorMod": b != 0,
        "StablehloShiftLeft": (b >= 0) & (b < 32),
    }.get(name, ...)
    check(name, [a[defined], b[defined]], arithmetics=arithmetics(name, kind))


@pytest.mark.parametrize("name", [name for name, kinds in KINDS.items() if "float32" in kinds])
def test_infinities_and_nan(name):
    inputs = pairs(EDGES, EDGES[EDGES != 0] if name == "FloorDiv" else EDGES)
    model = model_for(name, inputs, result="bool" if name in COMPARISONS else None)
    np.testing.assert_allclose(run(model, *inputs), litert(model, inputs)[0], rtol=1e-6)


def test_floor_division_of_floats_is_not_rounded_first():
    """1 / 0.1f is just under 10, and rounds to 10 in float32."""
    inputs = [np.array([1], "f4"), np.array([0.1], "f4")]
    assert assert_matches(model_for("FloorDiv", inputs), inputs)[0] == 9


@pytest.mark.parametrize(("name", "result"), [("Maximum", None), ("Atan2", None), ("Less", "bool")])
def test_bfloat16(name, result):
    assert_matches(between_casts(name, "bfloat16", [(200,)] * 2, result), tolerance=0)


@pytest.mark.filterwarnings("ignore::chef.errors.ChefWarning")
@pytest.mark.parametrize("kind", ["int8", "uint8", "int16"])
@pytest.mark.parametrize("name", COMPARISONS)
@FEW
@given(data=st.data(), fineness=st.sampled_from([1, 2**-6]))
def test_every_quantized_pair_compares(name, kind, data, fineness):
    # LiteRT aborts on a scale of 1, and TFLM on all from 1 up.
    drawn = [data.draw(quantizations(kind).filter(lambda quant: quant[0] != 1)) for _ in range(2)]
    quants = [(scale * fineness, zero_point) for scale, zero_point in drawn]
    in_tflm = kind == "int8" and max(quants)[0] < 1
    check(name, operand_pairs(kind), [*quants, ()], BOTH if in_tflm else ["litert"], "bool")


def test_scales_above_1_leave_only_the_sign():
    with pytest.warns(chef.errors.ChefWarning, match="only its sign"):
        check("Less", operand_pairs("int8"), [(2.5, 3), (300, -2), ()], result="bool")


@pytest.mark.parametrize("quant", [(), (1, 0)])
def test_comparisons_on_which_litert_aborts_by_hand(quant):
    a, b = np.array([[-3, 4, 5], [-2, 4, 1]], "int8")
    with pytest.warns(chef.errors.ChefWarning, match="abort"):
        assert run(model_for("Less", [a, b], [quant, quant, ()], "bool"), a, b).tolist() == [True, False, False]


@pytest.mark.parametrize("name", ["Equal", "NotEqual"])
@pytest.mark.parametrize("shapes", [[(20,), (20,)], [(4, 1), (5,)], [(1,), (1,)]])
def test_strings(name, shapes):
    assert_matches(one_op(name, [tensor("string", shape) for shape in shapes], tensor("bool")))


def test_logical_not():
    check("LogicalNot", [values("bool", 9)], arithmetics=BOTH)


def selection(name, kind, shapes):
    return one_op(name, [tensor(*pair) for pair in zip(("bool", kind, kind), shapes)], tensor(kind))


@given(data=st.data(), kind=st.sampled_from([*ORDERED, *INTEGERS, "complex64"]))
def test_select_v2_broadcasts_all_three(data, kind):
    check_drawn(data.draw(specimens("SelectV2", kind)), BOTH if kind in ("float32", "int8", "int16") else ["litert"])


@pytest.mark.parametrize(
    ("condition", "shape"), [((3, 3), (3, 3)), ((3,), (3, 3)), ((), (3, 3)), ((6,), (6, 2, 1, 2)), ((1, 1), (1,))]
)
def test_select_takes_whole_rows(condition, shape):
    assert_matches(selection("Select", "float32", [condition, shape, shape]))


@pytest.mark.parametrize(
    ("name", "shapes", "words"),
    [
        ("Select", [(3,), (2, 3), (2, 3)], "its first dimension"),
        ("Select", [(2, 3), (2, 3), (3,)], "SelectV2 broadcasts"),
        ("SelectV2", [(2,), (2, 3), (2, 3)], "do not broadcast"),
    ],
)
def test_selection_refuses_shapes(name, shapes, words):
    with pytest.raises(Invalid, match=words):
        chef.Runtime(selection(name, "float32", shapes))


@pytest.mark.parametrize(
    ("name", "kind", "second", "words"),
    [
        ("FloorDiv", "float32", [1, 0], "divisor of zero"),
        ("FloorMod", "int32", [1, 0], "divisor of zero"),
        ("Pow", "int32", [1, -1], "negative exponent"),
        ("Atan2", "float32", [1], "same shape"),
        ("StablehloAdd", "float32", [1], "same shape"),
    ],
)
def test_refusals(name, kind, second, words):
    inputs = [np.array([3, 4], kind), np.array(second, kind)]
    with pytest.raises(Invalid, match=words):
        run(model_for(name, inputs), *inputs)


def test_warns_of_quantization_that_is_ignored():
    inputs = [np.ones(2, "int16")] * 2
    assert "not rescaled" in warnings_of(model_for("Maximum", inputs, [(0.5,), (0.25,), (0.5,)]))
    assert not warnings_of(model_for("Maximum", inputs, [(0.5,)] * 3))
    assert "stored values are compared" in warnings_of(model_for("Less", inputs, [(0.5,), (0.25,), ()], "bool"))
    assert "unwritten" in warnings_of(model_for("NotEqual", inputs, result="bool"))


@pytest.mark.parametrize(
    ("name", "kind", "rank", "version"),
    [
        ("Maximum", "int8", 1, 2),
        ("Maximum", "int8", 5, 3),
        ("Minimum", "int16", 5, 4),
        ("FloorDiv", "int32", 1, 1),
        ("FloorDiv", "float32", 1, 2),
        ("Equal", "int16", 1, 5),
        ("NotEqual", "string", 1, 3),
        ("Less", "int16", 1, 3),
        ("Greater", "int16", 1, 1),
    ],
)
def test_versions(name, kind, rank, version):
    model = one_op(name, [tensor(kind, (2,) * rank), tensor(kind, (2,))], tensor(kind))
    assert model.subgraphs[0].operators[0].version == version
