from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import chef
from chef.errors import ChefWarning, Invalid, Unsupported
from tests.drawn import specimens
from tests.ops.elementwise_cases import check_drawn
from tests.ops.quantized_cases import QUANTIZED, values
from tests.oracle import assert_matches, assert_same, constant, litert, one_op, tensor

NUMBERS = ("float32", "int32", "int64", *QUANTIZED)
# For each op, the types that LiteRT takes, and those that TFLM does.
KINDS = {
    "Mean": (NUMBERS, ("float32", "int8", "int16")),
    "Sum": ((*NUMBERS, "bool"), ("float32", "int8", "int16")),
    "ReduceMax": ((*NUMBERS, "bool"), ("float32", "int8")),
    "ReduceMin": ((*NUMBERS, "bool"), ("float32", "int8")),
    "ReduceProd": ((*NUMBERS, "bool"), ()),
    "ReduceAny": (("bool",), ()),
    "ReduceAll": (("bool",), ("bool",)),
}
FEW = settings(max_examples=settings().max_examples // 3)


def reduction(name, kind, shape, axes, quant=(), result_quant=None, **options):
    result = tensor(kind, (), *(result_quant or quant))
    return one_op(name, [tensor(kind, shape, *quant), constant("int32", axes)], result, **options)


@pytest.mark.parametrize(("name", "kind"), [(name, kind) for name, (kinds, _) in KINDS.items() for kind in kinds])
@FEW
@given(data=st.data())
def test_reductions_match_both_oracles(name, kind, data):
    check_drawn(data.draw(specimens(name, kind)), ["litert", "tflm"] if kind in KINDS[name][1] else ["litert"])


@pytest.mark.parametrize(
    ("name", "kind"),
    [*product(("Mean", "Sum", "ReduceProd", "CumSum"), ("int32", "int64")), *product(["ReduceProd"], QUANTIZED)],
)
def test_plain_integers_that_overflow(name, kind):
    assert_matches(reduction(name, kind, (5, 40), [0]), [values(kind, (5, 40))])


@pytest.mark.parametrize(("kind", "zero_point"), [("int8", -100), ("int16", 0)])
@pytest.mark.parametrize(("count", "scale"), [(1, 0.5), (2, 1.7), (5, 0.03)])
def test_products_of_the_whole_quantized_range(kind, zero_point, count, scale):
    # A result scale that leaves most products unsaturated.
    result_quant = (scale**count * (np.iinfo(kind).max / 2) ** (count - 1), zero_point)
    model = reduction("ReduceProd", kind, (count, 200), [0], (scale, zero_point), result_quant)
    assert_matches(model, [values(kind, (count, 200))])


@pytest.mark.parametrize("kind", QUANTIZED)
@pytest.mark.parametrize(
    ("name", "count", "scale"), [("Mean", 2, 1), ("Mean", 6, 1), ("Mean", 49, 0.25), ("Sum", 3, 4)]
)
def test_ties(kind, name, count, scale):
    model = reduction(name, kind, (count, 3000), [0], (1, 0), (scale, 0))
    assert_matches(model, [values(kind, (count, 3000))])


@pytest.mark.parametrize("name", ["Mean", "Sum", "ReduceProd", "ReduceMax", "ReduceMin"])
@pytest.mark.parametrize("kind", ["float32", "int32"])
def test_odd_shapes_and_axes(name, kind):
    for shape, axes in ((2, 0), [1]), ((2, 0), [0]), ((2, 0), [0, 1]), ((), [3]), ((2, 3), []), ((2, 3), 1):
        assert_matches(reduction(name, kind, shape, axes))


@pytest.mark.parametrize("name", ["Mean", "Sum", "ReduceMax"])
def test_quantized_reductions_of_nothing(name):
    assert_matches(reduction(name, "int8", (2, 0), [1], (0.5, 3)))


@pytest.mark.parametrize("name", ["ReduceMax", "ReduceMin"])
@pytest.mark.parametrize("arithmetic", ["litert", "tflm"])
def test_nan_and_infinity(name, arithmetic):
    rows = np.array([[np.nan, 1], [1, np.nan], [np.nan] * 2, [np.inf] * 2, [-np.inf] * 2], np.float32)
    for x in rows, *rows:
        assert_matches(reduction(name, "float32", x.shape, [-1]), [x], arithmetic)


def test_long_float_sums_round_as_in_litert():
    assert_matches(reduction("Sum", "float32", (50_000,), [0]), tolerance=0)
    assert_matches(reduction("Mean", "float32", (3, 20_000), [1]), tolerance=0)


def test_axes_that_only_a_run_knows():
    model = one_op("Mean", [tensor("float32", (2, 3, 4)), tensor("int32", (1,))], tensor())
    runtime = chef.Runtime(model)
    assert_matches(model)
    for axis in 0, 2, -2:
        inputs = [values("float32", (2, 3, 4)), np.array([axis], np.int32)]
        assert_same(runtime.run(inputs), litert(model, inputs))


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        (("Mean", "float32", (2, 3), [2]), Invalid, r"axis 2 is out of range for .*\[2, 3\]"),
        (("Sum", "int8", (2, 3), [1]), Unsupported, "needs one positive quantization scale"),
        (("ReduceMax", "int8", (2, 3), [1], (0.5, 0), (0.25, 0)), Unsupported, "must have scale 0.5"),
        (("ReduceProd", "uint8", (2, 3), [1], (0.5, 0)), Unsupported, "only int8 and int16"),
        (("ReduceProd", "int8", (2, 0), [1], (0.5, 0)), Unsupported, "product of none is undefined"),
        (("ReduceAny", "int32", (2, 3), [1]), Unsupported, "takes bool"),
        (("CumSum", "float32", (2, 3), [0, 1]), Invalid, "must hold one value"),
    ],
)
def test_refusals(arguments, error, message):
    with pytest.raises(error, match=message):
        chef.Runtime(reduction(*arguments))


@pytest.mark.parametrize(
    ("name", "versions"),
    [("Mean", [1, 2, 3]), ("Sum", [1, 2, 1]), ("ReduceProd", [1, 2, 2]), ("ReduceMin", [1, 2, 3])],
)
def test_versions(name, versions):
    assert [next(reduction(name, kind, (2,), [0]).operators()).version for kind in QUANTIZED] == versions


@pytest.mark.parametrize("kind", ["float32", "int32", "int64", "int8"])
@FEW
@given(data=st.data())
def test_cumsum(kind, data):
    check_drawn(
        data.draw(specimens("CumSum", kind)),
        {"float32": ["litert", "tflm"], "int8": ["tflm"]}.get(kind, ["litert"]),
        1e-5,
    )


@pytest.mark.parametrize("exclusive", [False, True])
def test_int8_cumsum_starts_from_a_stored_zero(exclusive):
    model = reduction("CumSum", "int8", (5, 40), 0, (0.1, 30), (0.4, -7), exclusive=exclusive)
    assert_matches(model, [values("int8", (5, 40))], "tflm")


def test_int8_cumsum_warns_that_litert_lacks_it():
    with pytest.warns(ChefWarning, match="LiteRT has no int8 kernel"):
        chef.Runtime(reduction("CumSum", "int8", (3,), 0, (1, 0)))


@pytest.mark.parametrize("name", ["Mean", "Sum", "ReduceProd", "ReduceMax"])
def test_an_int16_zero_point_is_refused_by_litert(name):
    model = one_op(name, [tensor("int16", (2, 3), 0.5, 7), constant("int32", [1])], tensor("int16", (), 0.5, 7))
    with pytest.warns(ChefWarning, match="LiteRT refuses .* zero point is 7"):
        inputs = chef.Runtime(model).draw_inputs()
    with pytest.raises(RuntimeError, match="zero_point"):
        litert(model, inputs)
