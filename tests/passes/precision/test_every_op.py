"""Each recipe of recipes/ops/, in each precision that its op has."""

import warnings
from functools import cache

import numpy as np
import pytest

import chef
from chef.numerics import affine
from chef.recipe.opening import open_model
from chef.recipe.suites import example_of
from chef.testing.backends.builtin import XNNPACK
from chef.testing.cases import BuiltCase
from chef.testing.fixtures.weak_outputs import warn_if_weak
from tests import oracle
from tests.ops.stock_runtimes import RUNS, arithmetic_having
from tests.ops.test_recipes import RUNNABLE

SAMPLES = range(3)
ONLY_IN_TFLM = {
    "AddN-int8",
    "CumSum-int8",
    "SquaredDifference-int16",
    "UnidirectionalSequenceLSTM-int16",
    "ZerosLike-int8",
}
# The ops that other runtimes have in each form. In chef test, a scale that one of them refused would be a mere skip.
_IN_TFLM = """Abs Add AssignVariable AveragePool2D BatchMatMul BroadcastTo Concatenation Conv2D DepthwiseConv2D
    DynamicUpdateSlice ExpandDims FullyConnected If LeakyRelu Logistic Maximum MaxPool2D Mean Minimum Mul Pack Pad PadV2
    PRelu Quantize ReadVariable ReLU ReLU6 Reshape ResizeNearestNeighbor ReverseV2 Rsqrt SelectV2 Shape Slice Softmax
    Split SplitV SquaredDifference Squeeze StridedSlice Sub Sum Tanh Transpose TransposeConv UnidirectionalSequenceLSTM
    Unpack While"""
_IN_TFLM_AS_INT8 = """AddN ArgMax ArgMin BatchToSpaceND CumSum DepthToSpace Div ELU EmbeddingLookup Equal Fill Gather
    GatherNd Greater GreaterEqual HardSwish L2Normalize Less LessEqual LogSoftmax MirrorPad NotEqual ReduceMax ReduceMin
    ResizeBilinear SpaceToBatchND SpaceToDepth SVDF ZerosLike"""
_IN_XNNPACK = """Add AssignVariable Concatenation Conv2D DepthToSpace DepthwiseConv2D FullyConnected LeakyRelu Logistic
    MaxPool2D Mean Mul Pad ReadVariable ReduceMax ReduceMin Reshape ResizeBilinear Slice SpaceToDepth Split Sub Sum Tanh
    Transpose TransposeConv"""
IN_TFLM = {"int8": f"{_IN_TFLM} {_IN_TFLM_AS_INT8}".split(), "int16": _IN_TFLM.split()}
IN_XNNPACK = {
    "int8": f"{_IN_XNNPACK} BatchMatMul Densify ELU Quantize".split(),
    "uint8": _IN_XNNPACK.split(),
    "int8-weights": ["BatchMatMul", "Conv2D", "FullyConnected", "TransposeConv"],
    "float16-weights": ["BatchMatMul", "Conv2D", "DepthwiseConv2D", "FullyConnected", "PRelu", "TransposeConv"],
}
# A `precision` would convert their stored integers, and they have no other form.
ONLY_STORED = {"CIRCULAR_BUFFER", "SignalFilterBank", "SignalPCAN"}
CONSTANT = {"Fill", "ZerosLike"}


def allowed_share(op, precision, result):
    """Of the largest float32 result. A step of 8 bits is 1/128 of it, and the weights of 16x8 have 8 bits too."""
    has_weights = any(role.kind == "weights" for role in op.roles)
    if precision.startswith("float16") or (result.type == "INT16" and not has_weights):
        return 0.005
    return 0.05 if op.side_effects else 0.025  # state carries errors on


def forms(op):
    return [pytest.param(op, name, id=f"{example_of(op).stem}-{name}") for name in op.precisions[1:]]


@cache
def cases_of(op):
    return dict(zip(op.precisions, chef.cases(example_of(op)), strict=True))


def runs(model, samples):
    runtime = chef.Runtime(model)
    return [list(runtime.run(inputs).values()) for inputs in samples]


def stored(values, tensor):
    is_real = values.dtype == np.float32
    return affine.to_stored(values, tensor) if is_real and tensor.is_quantized else values.astype(tensor.type.dtype)


def real(values, tensor, like):
    is_real = like.dtype == np.float32
    return (affine.to_real(values, tensor) if is_real and tensor.is_quantized else values).astype(like.dtype)


def test_the_recipes_list_every_precision_that_their_ops_have():
    listed = {op: [case.id for case in chef.cases(example_of(op))] for op in RUNNABLE}
    wanted = {op: [f"{example_of(op).stem}-{name}" for name in op.precisions] for op in RUNNABLE}
    assert listed == wanted | {op: [op.name] for op in RUNNABLE if op.name in ONLY_STORED}
    assert {op.precisions[0] for op in RUNNABLE} == {"float32"}


def test_no_form_is_lost_that_another_runtime_has():
    known = {form.id for op in RUNNABLE for form in forms(op)}
    listed = {f"{name}-{kind}" for ops in (IN_TFLM, IN_XNNPACK) for kind, names in ops.items() for name in names}
    assert listed - known == set()


@pytest.mark.parametrize(("op", "precision"), [form for op in RUNNABLE for form in forms(op)])
def test_form(op, precision):
    case = cases_of(op)[precision]
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        warnings.filterwarnings("ignore", '.*the expected output "(count|turns)"')  # one number, beside the real result
        warnings.filterwarnings("ignore", ".*TFLM never sets the padding value")
        if case.id in ONLY_IN_TFLM:
            warnings.filterwarnings("ignore", ".*LiteRT (refuses|has no)")
        built = open_model(case)
        check_operators(built, precision)
        check_against_stock_kernels(op, precision, case.id, built)
        check_near_float32(op, precision, built)
        check_others_accept(example_of(op).stem, precision, built)


def check_operators(built, precision):
    added = "DEQUANTIZE" if precision == "float16-weights" else None
    codes = [operator.code for operator in built.model.operators() if operator.code != added]
    assert codes == [operator.code for operator in built.in_float32.model.operators()]
    wanted = precision.removesuffix("-weights")
    assert wanted in {str(tensor.type) for graph in built.model.subgraphs for tensor in graph.tensors}
    for before, after in zip(built.in_float32.model.subgraphs[0].inputs, built.model.subgraphs[0].inputs, strict=True):
        changes = before.type == "FLOAT32" and wanted == precision
        assert str(after.type) == (wanted if changes else str(before.type))


def check_against_stock_kernels(op, precision, name, built):
    arithmetic = "tflm" if name in ONLY_IN_TFLM else arithmetic_having(op)
    fixture = BuiltCase(name, built).fixture(len(SAMPLES), arithmetic=arithmetic or "litert")
    if op.name not in CONSTANT and not op.reads_shapes_only:
        warn_if_weak(fixture)
    if precision != "float16" and arithmetic:
        stock = RUNS[arithmetic]
        for sample, wanted in zip(fixture.samples, stock(built.model, [sample.inputs for sample in fixture.samples])):
            oracle.assert_same(sample.outputs, wanted)


def check_others_accept(name, precision, built):
    if name in IN_XNNPACK.get(precision, ()):  # its backend raises unless XNNPACK takes the whole model
        XNNPACK().run(bytes(built.model), [[*BuiltCase(name, built).fixture().inputs.values()]])
    if name in IN_TFLM.get(precision, ()):
        fixture = BuiltCase(name, built).fixture(arithmetic="tflm")
        oracle.assert_same(fixture.outputs, oracle.tflm(built.model, fixture.inputs))


def check_near_float32(op, precision, built):
    """On the first samples of the calibration, against LiteRT's answers for the float32 form."""
    graph, wide = built.model.subgraphs[0], built.in_float32
    drawing, runtime = chef.Runtime(wide.model), chef.Runtime(built.model)
    samples = [[*drawing.draw_inputs(wide.test_inputs(sample=n), sample=n).values()] for n in SAMPLES]
    given = [[*map(stored, inputs, graph.inputs)] for inputs in samples]
    if graph.outputs[0].type != "BOOL":  # a steep op would magnify the rounding of its inputs; a comparison needs it
        samples = [[*map(real, values, graph.inputs, inputs)] for values, inputs in zip(given, samples)]
    answers = (oracle.litert_runs if arithmetic_having(op) == "litert" else runs)(wide.model, samples)
    for tensor in graph.tensors:
        if tensor.is_variable and tensor.type == "UINT8":  # it starts at a stored 0, where float32 starts at zero
            runtime._machine.variable(tensor)[...] = tensor.zero_point
    results = [runtime.run(inputs).values() for inputs in given]
    for tensor, got, wanted in zip(graph.outputs, zip(*results), zip(*answers), strict=True):
        got, wanted = (np.concatenate([values.ravel() for values in side]) for side in (got, wanted))
        if wanted.dtype.kind in "fc" or tensor.is_quantized:
            error = np.abs(real(got, tensor, wanted).astype(complex) - wanted).max()
            assert error <= allowed_share(op, precision, tensor) * np.abs(wanted.astype(complex)).max()
        else:  # rounding may turn a close comparison into a tie
            assert np.mean(got == wanted) >= 0.95
