"""The XNNPACK delegate's placement, values and failures, against the wheel's default interpreter."""

import platform
import sys
import warnings
from contextlib import suppress
from itertools import islice, product

import numpy as np
import pytest
from ai_edge_litert.interpreter import Interpreter

import chef
from chef.analysis import rules
from chef.arithmetics.registry import arithmetic_named
from chef.arithmetics.xnnpack.placement import RULES, is_delegated
from chef.fuzzing.generating.cases import Generator
from chef.fuzzing.generating.forms import Menu
from chef.model import Blocks, Model, Quantization, Subgraph
from chef.model.types import TensorType
from chef.ops import registry
from tests.arithmetics.emulated import Emulated
from tests.oracle import assert_same, constant, one_op, tensor

XNNPACK = arithmetic_named("xnnpack")
BYTES = ("int8", "uint8")
ZERO_POINTS = {"int8": -3, "uint8": 125}  # odd, so that it matters whether they are added before a tie is rounded
WINDOWS = {"stride_h": 1, "stride_w": 1, "padding": "SAME"}
WEIGHTED = ("Conv2D", "DepthwiseConv2D", "TransposeConv", "FullyConnected", "BatchMatMul")
SCALES = [0.01, 0.02, 0.03, 0.04]

pytestmark = pytest.mark.skipif(platform.machine().lower() not in ("x86_64", "amd64"), reason="the wheel is for x86-64")


def loaded(model):
    interpreter = Interpreter(model_content=bytes(model))
    interpreter.allocate_tensors()
    return interpreter


def wheel_delegates(model):
    """Its last operator. The delegate's nodes come after those that they replace."""
    graph, nodes = model.subgraphs[0], loaded(model)._interpreter
    producers = {int(index): node for node in range(nodes.NumNodes()) for index in nodes.NodeOutputs(node)}
    result = next(t for t in graph.operators[-1].outputs if t in graph.outputs)
    return nodes.NodeName(producers[graph.tensors.index(result)]) == "DELEGATE"


def wheel(model, inputs):
    interpreter = loaded(model)
    for detail, value in zip(interpreter.get_input_details(), inputs, strict=True):
        interpreter.set_tensor(detail["index"], value)
    interpreter.invoke()
    return [interpreter.get_tensor(detail["index"]) for detail in interpreter.get_output_details()]


def computed(model, inputs, arithmetic="xnnpack", fast=True):
    with warnings.catch_warnings(action="ignore"):
        return list(chef.Runtime(model, arithmetic=arithmetic, fast=fast).run(inputs).values())


def node(model):
    op = rules.bind(model.subgraphs[0].operators[-1], model)
    op.arithmetic = XNNPACK
    with suppress(rules.NotKnown):
        rules.infer(op)
    return op


def codes(model):
    return set(node(model).warnings.values())


def values(kind, shape, reach=None, seed=0):
    rng = np.random.default_rng(seed)
    if kind == "float32":
        return rng.normal(size=shape).astype(kind)
    (low, high), zero = TensorType(kind.upper()).range, ZERO_POINTS.get(kind, 0)
    low, high = (zero - reach, zero + reach) if reach else (low, high)
    return rng.integers(low, high + 1, shape).astype("uint8" if kind == "uint8" else "int8")


def inputs_of(model, reach=None):
    return [values(str(t.type), t.shape, reach, seed) for seed, t in enumerate(model.subgraphs[0].inputs)]


def data(kind, shape=(), scale=1.0):
    return tensor(kind, shape) if kind == "float32" else tensor(kind, shape, scale, ZERO_POINTS[kind])


def chained(*models):
    operators = [operator for model in models for operator in model.operators()]
    tensors = list(
        dict.fromkeys(t for o in operators for used in o.tensors() for t in (used, *used.block_parameters()))
    )
    for number, each in enumerate(tensors):
        each.name = f"t{number}"
    results = {t for operator in operators for t in operator.outputs}
    fed = [t for t in tensors if t not in results and not t.is_constant]
    return Model([Subgraph(tensors, operators, fed, operators[-1].outputs)])


def layer(name, kind, scales=0.01, result_scale=1.0, weights=None, zero_point=None, bias=(), window=2, **options):
    """Of 4 channels, from an input of scale 0.1. `bias` may be the scales that it is to have."""
    weights = weights or ("uint8" if kind == "uint8" else "int8")
    zero_point = (ZERO_POINTS["uint8"] if weights == "uint8" else 0) if zero_point is None else zero_point
    shapes = {"DepthwiseConv2D": ((1, window, window, 4), 3), "FullyConnected": ((4, 4), 0), "BatchMatMul": ((4, 4), 1)}
    shape, axis = shapes.get(name, ((4, window, window, 4), 0))
    stored = values(weights, shape, 3 if weights in BYTES else None)
    x, matrix = (
        data(kind, (2, 9, 9, 4), 0.1),
        constant(weights, stored, scales, zero_point, axis * (np.size(scales) > 1)),
    )
    offsets = constant("float32", [1, -2, 3, 0])
    if kind != "float32":
        offsets = constant("int32", [1, -2, 3, 0], np.multiply(0.1, scales) if bias == () else bias)
    operands = {"TransposeConv": [constant("int32", x.shape), matrix, x, offsets], "BatchMatMul": [x, matrix]}
    if name.endswith(("Conv", "Conv2D")):
        options = WINDOWS | ({"depth_multiplier": 1} if name == "DepthwiseConv2D" else {}) | options
    return one_op(name, operands.get(name, [x, matrix, offsets]), data(kind, (), result_scale), **options)


def binary(name, kind, first, second, result, **options):
    return one_op(name, [data(kind, (64, 1), first), data(kind, (1, 64), second)], data(kind, (), result), **options)


def unary(name, kind, scale, result_scale, **options):
    return one_op(name, [data(kind, (2000,), scale)], data(kind, (), result_scale), **options)


def square(x):
    return one_op("Mul", [x, x], data("int8", (), 1 / 6))


def in_blocks(scales, zero_points=None):
    matrix = constant("int4", values("int4", (4, 64)))
    matrix.quant = Quantization(blocks=Blocks(constant("float16", scales), zero_points, 32))
    return chained(one_op("FullyConnected", [tensor(shape=(3, 64)), matrix, None], tensor()))


def with_varying(model, position):
    operand = model.subgraphs[0].operators[0].inputs[position]
    operand.buffer = None
    model.subgraphs[0].inputs.append(operand)
    return model


def ties():
    """By name, a model in which many results lie on a tie, and how far its inputs may be from their zero point."""
    for kind in BYTES:
        for name in WEIGHTED[: 5 if kind == "int8" else 4]:
            # The multiplier is 1/4 in float32, and not in float64.
            yield f"{name}-{kind}", layer(name, kind, 0.3, np.float32(0.1) * np.float32(0.3) * 4), 9
        for name in "Add", "Sub", "Mul":
            yield f"{name}-{kind}", binary(name, kind, 0.5, 0.25, 1), 30
        yield f"LeakyRelu-{kind}", unary("LeakyRelu", kind, 0.5, 1, alpha=0.3), None
        yield f"Quantize-{kind}", unary("Quantize", kind, 0.37, 1), None
        for name in "Mean", "Sum":
            operands = [data(kind, (400, 6), 1), constant("int32", [-1])]
            yield f"{name}-{kind}", one_op(name, operands, data(kind, (), 1 if name == "Mean" else 4)), 40
        for flag in {}, {"align_corners": True}, {"half_pixel_centers": True}:
            operands = [data(kind, (1, 5, 7, 3)), constant("int32", [20, 11])]
            yield f"ResizeBilinear-{kind}-{[*flag]}", one_op("ResizeBilinear", operands, data(kind), **flag), None
        # 6 is 1.5 steps.
        pool = {**WINDOWS, "filter_height": 2, "filter_width": 2, "fused_activation_function": "RELU6"}
        yield f"MaxPool2D-{kind}", one_op("MaxPool2D", [data(kind, (1, 9, 9, 2), 4)], data(kind, (), 4), **pool), 4
    yield "ELU", unary("ELU", "int8", 0.5, 1), None
    yield "square", square(data("int8", (2000,), 0.25)), 30
    for weights in "int4", "int2":
        yield weights, layer("FullyConnected", "int8", [0.5] * 4, 0.1, weights), 9


def hybrids():
    for name in "Conv2D", "TransposeConv", "FullyConnected", "BatchMatMul":
        yield name, layer(name, "float32")
        yield f"{name}-by-channel", layer(name, "float32", SCALES)
    yield "Conv2D-by-pixel", layer("Conv2D", "float32", SCALES, window=1)
    yield "Conv2D-strided-pixel", layer("Conv2D", "float32", SCALES, window=1, stride_w=2)
    for weights in "int4", "int2":
        yield weights, layer("FullyConnected", "float32", SCALES, weights=weights)
    yield "blocks", in_blocks(np.random.default_rng(0).uniform(0.01, 0.1, (4, 2)))


def named(cases):
    return [pytest.param(*rest, id=name) for name, *rest in cases]


@pytest.mark.parametrize(("model", "reach"), named(ties()))
def test_ties_round_as_in_the_delegate_and_not_as_in_the_reference(model, reach):
    inputs = inputs_of(model, reach)
    want = wheel(model, inputs)
    assert wheel_delegates(model)
    assert_same(computed(model, inputs), want)
    assert_same(computed(model, inputs, fast=False), want)
    assert not np.array_equal(computed(model, inputs, "litert"), want)


@pytest.mark.parametrize(("name", "kind"), [*product(("Logistic", "Tanh"), BYTES)])
def test_a_table_may_have_any_result_scale(name, kind):
    model = unary(name, kind, 0.03, 0.011)
    assert_same(computed(model, inputs_of(model)), wheel(model, inputs_of(model)))


@pytest.mark.parametrize("kind", BYTES)
def test_quantize_multiplies_by_the_inverse_and_saturates(kind):
    x = np.float32([*(np.arange(-90, 90) + 0.5) * 0.3, np.nan, np.inf, -np.inf, 3e38, -1e10])
    model = one_op("Quantize", [tensor(shape=x.shape)], data(kind, (), 0.3))
    assert_same(computed(model, [x]), wheel(model, [x]))


@pytest.mark.parametrize("model", named(hybrids()))
def test_hybrid_ops_quantize_their_input_as_the_delegate_does(model):
    assert wheel_delegates(model)
    assert_same(computed(model, inputs_of(model)), wheel(model, inputs_of(model)), 1e-6)


@pytest.mark.parametrize("name", ["Add", "Sub", "Mul", "Div", "ReduceMax", "ReduceMin"])
def test_floats_stay_infinite(name):
    x = np.float32([[np.inf], [-np.inf], [3]])
    second = constant("int32", [1]) if name.startswith("Reduce") else constant("float32", [2])
    model = one_op(name, [tensor(shape=x.shape), second], tensor())
    np.testing.assert_array_equal(computed(model, [x]), wheel(model, [x]))


def borders():
    for name in "Add", "Sub":
        for ratio in 2.0**-10, 0.00097, 255, 256:
            yield f"{name}-{ratio}", binary(name, "int8", 1, ratio, 1), 2.0**-10 <= ratio < 256
    for ratio in 2.0**-16, 1.5e-5, 255, 256:
        yield f"Mul-{ratio}", binary("Mul", "uint8", 1, ratio, 1), 2.0**-16 <= ratio < 256
    for ratio in 2.0**-8, 0.0039, 128, 129:
        yield f"Quantize-{ratio}", unary("Quantize", "int8", ratio, 1), 2.0**-8 <= ratio <= 128
    for alpha, is_taken in (0, False), (0.0039, False), (2.0**-8, True), (128, True), (-128, False), (-127, True):
        yield f"LeakyRelu-{alpha}", unary("LeakyRelu", "int8", 1, 1, alpha=alpha), is_taken
    for name in "Conv2D", "FullyConnected":
        yield f"{name}-varying-weights", with_varying(layer(name, "int8"), 1), False
        yield f"{name}-varying-bias", with_varying(layer(name, "float32"), 2), False
        yield f"{name}-bias-without-scale", layer(name, "int8", result_scale=1, bias=None), False
    yield "filter-with-scale-0", layer("Conv2D", "int8", [0, 1, 1, 1]), False
    yield "weights-with-zero-point", layer("FullyConnected", "int8", zero_point=1), False
    yield "int2-with-one-scale", layer("FullyConnected", "int8", weights="int2"), False
    yield "int4-filter", layer("Conv2D", "int8", weights="int4"), False
    yield "hybrid-depthwise", layer("DepthwiseConv2D", "float32", SCALES), False
    yield "varying-rhs", with_varying(layer("BatchMatMul", "int8"), 1), True
    yield "rhs-by-channel", layer("BatchMatMul", "int8", SCALES), False
    for kind, scale, is_taken in ("float16", None, True), ("int8", 0.5, True), ("uint8", 0.5, False):
        matrix = tensor(shape=(2, 4))
        unpacking = one_op("Dequantize", [constant(kind, np.ones((2, 4)), scale)], matrix)
        dense = one_op("FullyConnected", [tensor(shape=(1, 4)), matrix, None], tensor())
        yield f"dequantized-{kind}", chained(unpacking, dense), is_taken
    unranked = layer("Conv2D", "int8")
    unranked.subgraphs[0].outputs[0].shape, unranked.subgraphs[0].outputs[0].has_rank = (), False
    yield "unranked-result", unranked, False


@pytest.mark.parametrize(("model", "is_taken"), named(borders()))
def test_placement_at_the_borders(model, is_taken):
    assert is_delegated(node(model)) == wheel_delegates(model) == is_taken


def drawn(ops, precisions, count, seed=0):
    """Less those that the wheel is known to fail on."""
    for specimen in islice(Generator(Menu(ops, precisions), seed).specimens(range(1, 2)), count):
        if codes(specimen.model).isdisjoint({"refused", "miscomputed"}):
            yield specimen.name, specimen.model, list(specimen.samples[0].inputs.values())


def check_drawn(ops, precisions, count):
    seen = set()
    for name, model, inputs in drawn(ops, precisions, count):
        seen.add(is_taken := is_delegated(node(model)))
        assert is_taken == wheel_delegates(model), name
        if is_taken:
            assert_same(computed(model, inputs), wheel(model, inputs))
    assert seen == {False, True}


def test_drawn_cases():
    check_drawn(sorted(RULES), BYTES, 70)


@pytest.mark.slow
@pytest.mark.parametrize("precisions", [BYTES, ["float32"], ["int8-weights"]])
def test_many_drawn_cases(precisions):
    check_drawn(WEIGHTED if precisions == ["int8-weights"] else sorted(RULES), precisions, 500)


@pytest.mark.emulated
def test_a_cpu_without_vnni_gives_the_same():
    cases = [(model, inputs_of(model, reach)) for _, model, reach in ties()]
    cases += [(model, inputs_of(model)) for _, model in hybrids()]
    cases += [case[1:] for case in drawn(WEIGHTED, [*BYTES, "int8-weights"], 200) if is_delegated(node(case[1]))]
    with Emulated("qemu-x86_64-static", "-cpu", "Haswell", sys.executable) as haswell:
        for model, inputs in cases:
            assert_same(computed(model, inputs), haswell.run(model, [inputs])[0])


def failures():
    for name in WEIGHTED:
        yield f"{name}-multiplier", layer(name, "int8", 1, 0.1 / 256)
    for name in "Conv2D", "DepthwiseConv2D":
        yield f"{name}-zero-point", layer(name, "int8", zero_point=1)
    for name in WEIGHTED[:3]:
        yield f"{name}-one-bias-scale", layer(name, "int8", SCALES, bias=0.1)
        yield f"{name}-bias-scales", layer(name, "int8", bias=SCALES)
    yield "depth-multiplier", layer("DepthwiseConv2D", "int8", depth_multiplier=2)
    yield "hybrid-zero-point", layer("FullyConnected", "float32", zero_point=1)
    yield "scale-0", layer("FullyConnected", "float32", [0, 1, 1, 1])
    yield "block-scale-0", in_blocks(np.zeros((4, 2)))
    operands = [tensor(shape=(9,)), constant("float32", np.ones((2, 4))), None]
    yield "partial-row", one_op("FullyConnected", operands, tensor(shape=(2, 2)))
    yield "empty-rows", one_op("BatchMatMul", [tensor(shape=(2, 0)), tensor(shape=(0, 2))], tensor())
    yield "other-scale", one_op("Transpose", [data("int8", (2, 3)), constant("int32", [1, 0])], data("int8", (), 2))
    yield "rank-7", one_op("Softmax", [tensor(shape=(1,) * 7)], tensor(), beta=1.0)
    yield "float16-constant-as-output", one_op("Dequantize", [constant("float16", [1, 2])], tensor())
    yield "int8-constant-as-output", one_op("Dequantize", [constant("int8", [1, 2], 0.5)], tensor())
    sparse = {"operands": {"w": {"values": [[1, 0], [0, 2]], "make_sparse": True}}}
    yield "dense-output", chef.build(sparse | {"operations": [{"type": "Densify", "inputs": ["w"], "output": "y"}]})
    yield "scalar", one_op("Mean", [data("int8"), constant("int32", [-1])], data("int8"))


@pytest.mark.parametrize("model", named(failures()))
def test_a_failure_of_the_delegate_is_foretold(model):
    assert any(message.startswith("XNNPACK takes it and then fails") for message in node(model).warnings)
    with pytest.raises(RuntimeError, match="XNNP"):
        wheel(model, inputs_of(model))


def wrong_values():
    yield "unsigned-int4", layer("FullyConnected", "float32", SCALES, weights="int4", zero_point=8)
    yield "block-zero-points", in_blocks(np.ones((4, 2)), constant("int32", np.ones((4, 2))))
    yield "varying-hybrid-rhs", with_varying(layer("BatchMatMul", "float32"), 1)
    operands = [data("int8", (2,)), constant("int8", [[1]], 1)]
    yield "lost-axes", one_op("Add", operands, data("int8"), fused_activation_function="RELU")
    yield (
        "end-of-0",
        one_op("StridedSlice", [tensor(shape=(2,)), *(constant("int32", [n]) for n in (0, 0, 1))], tensor()),
    )


@pytest.mark.parametrize("model", named(wrong_values()))
def test_wrong_values_are_foretold(model):
    assert "miscomputed" in codes(model)
    with pytest.raises(AssertionError):
        assert_same(computed(model, inputs_of(model)), wheel(model, inputs_of(model)), 0.05)


def test_the_limits_of_other_kernels_hold_only_where_the_delegate_leaves_an_operator():
    model = one_op("BatchMatMul", [tensor(shape=(1, 1, 1, 1, 2, 2))] * 2, tensor())
    assert not codes(model)
    assert_same(computed(model, inputs_of(model)), wheel(model, inputs_of(model)))
    wide = tensor("int16", (1, 1, 1, 1, 2, 2), 1)
    assert codes(one_op("BatchMatMul", [wide, wide], tensor("int16", (), 1))) == {"refused"}


def test_a_square_is_inexact_only_after_an_operator_that_it_may_join():
    x = data("int8", (256,), 0.25)
    assert not codes(square(x))
    joined = chained(one_op("Quantize", [tensor("int8", (256,), 0.25)], x), square(x))
    assert codes(joined) == {"inexact"}
    [got], [want] = computed(joined, inputs_of(joined)), wheel(joined, inputs_of(joined))
    assert np.abs(got.astype(int) - want).max() == 1


@pytest.mark.parametrize(
    ("model", "parameters"),
    [
        (
            binary("Sub", "int8", 0.5, 0.25, 1),
            {"input1_multiplier": 2**20, "input2_multiplier": -(2**19), "output_shift": -21},
        ),
        (
            binary("Mul", "int8", 0.5, 0.25, 4, fused_activation_function="RELU6"),
            {"requantization_scale": 1 / 32, "activation_max": -2},
        ),
        (unary("LeakyRelu", "int8", 0.5, 1, alpha=0.25), {"positive_multiplier": 128, "negative_multiplier": 32}),
        (unary("Quantize", "int8", 0.75, 1), {"output_multiplier": 192, "output_shift": -8}),
        (unary("ELU", "int8", 1, 0.25), {"inverse_output_scale": 4}),
        (
            one_op("Mean", [data("int8", (4,)), constant("int32", [0])], data("int8", (), 2)),
            {"requantization_scale": 1 / 8, "requantization_offset": -1.5},
        ),
        (layer("Conv2D", "int8", 0.5, 0.1), {"requantization_scale": [0.5] * 4}),
    ],
)
def test_a_kernels_parameters_are_those_of_its_formula(model, parameters):
    stated = XNNPACK.kernel_parameters(node(model))
    assert {name: np.asarray(stated[name]).tolist() for name in parameters} == parameters


def test_every_rule_is_for_an_op_and_is_put_in_words():
    for name in RULES:
        assert registry.by_full_name(name).stock_name == name
        assert XNNPACK.notes(name)[0].startswith("The delegate takes it")
