"""Each case of recipes/workloads prepares the expected workloads, and gives the values of an independent oracle."""

import numpy as np
import pytest

import chef
from chef.model.types import INT8
from tests.oracle import assert_same, litert, litert_runs
from tests.suites.layers import LAYERS, SINGLES
from tests.suites.shipped import WORKLOADS, cases, needs_gpu, real, results

CASES = cases(WORKLOADS)
TO_NHWC, TO_NCHW = (0, 2, 3, 1), (0, 3, 1, 2)
# Weights and results are each rounded to 11 bits.
FLOAT16_SHARE = 2e-3

pytestmark = [
    pytest.mark.filterwarnings("ignore:.*LiteRT refuses"),
    pytest.mark.filterwarnings("error:.*tests little"),
]


def layer_of(case):
    return case.id.partition(f"-{case.params['precision']}")[0]


def variants(layer):
    return [case for case in CASES.values() if case.id not in SINGLES and layer_of(case) == layer]


def data(tensors):
    """Without axes, sizes and absent operands."""
    return [tensor for tensor in tensors if tensor and (tensor.type.is_float or tensor.is_quantized)]


def assert_prepares(workloads, layers):
    for workload, layer in zip(workloads, layers, strict=True):
        shapes = ([tensor.shape for tensor in data(side)] for side in (workload.inputs, workload.outputs))
        assert (workload.op, *shapes, {name: workload.options[name] for name in layer.options}) == layer


def types_of(tensors):
    return [tensor.type.lower() for tensor in data(tensors)]


def expected_types(op, precision, count):
    """Of the operands and then the results."""
    if precision.startswith("float"):
        return [precision] * count
    if op in ("Conv2D", "DepthwiseConv2D", "FullyConnected"):
        return [precision, *(["int8", "int64"] if precision == "int16" else [precision, "int32"]), precision]
    if (op, precision) == ("PRelu", "int16"):
        return ["int16", "int8", "int16"]
    if op == "LSTM":  # 8x8_16: 8-bit activations and weights, and a 16-bit cell
        return [*["int8"] * 9, *["int32"] * 4, "int8", "int32", "int8", *["int16"] * 5, "int8"]
    if op == "BasicLSTM":
        return ["uint8", "uint8", "uint8", "int32", "int16", "uint8", "int16", "uint8", "int16"]
    return [precision] * count


def test_every_case_has_an_expectation():
    assert {case.id for layer in LAYERS for case in variants(layer)} | SINGLES.keys() == CASES.keys()
    assert all(map(variants, LAYERS))


@pytest.mark.parametrize("layer", LAYERS)
def test_shapes_types_and_options(layer):
    for case in variants(layer):
        workloads = chef.Runtime(case.build()).workloads
        for workload in workloads:
            found = types_of([*workload.inputs, *workload.outputs])
            assert found == expected_types(workload.op, case.params["precision"], len(found)), case.id
        if case.params.get("layout") == "NCHW":
            first, *workloads, last = workloads
            assert (first.op, last.op) == ("Transpose", "Transpose")
            assert first.inputs[0].shape == (2, 3, 6, 8)
            assert last.outputs[0].shape == tuple(LAYERS[layer][-1].outputs[0][axis] for axis in TO_NCHW)
        assert_prepares(workloads, LAYERS[layer])


@pytest.mark.parametrize("name", SINGLES)
def test_shapes_types_and_options_of_single_cases(name):
    layers, *ends = SINGLES[name]
    [workload] = chef.Runtime(CASES[name].build()).workloads
    assert_prepares([workload], layers)
    assert types_of([workload.inputs[0], *workload.outputs]) == ends


def oracle(case, fixture):
    """LiteRT's outputs for each sample. It has few float16 kernels and no NCHW, so it gets the float32, NHWC form."""
    is_nchw, is_half = case.params.get("layout") == "NCHW", case.params["precision"] == "float16"
    plain = CASES[case.id.replace("float16", "float32").replace("NCHW", "NHWC")].build()
    if is_nchw and fixture.model.subgraphs[0].inputs[0].is_quantized:
        # Calibration saw the values in another order, so only this model has these scales.
        plain = chef.extract(fixture.model, inputs=["x.nhwc"], outputs=["y.nhwc"])

    def converted(values, axes, dtype):
        return [(x.transpose(axes) if is_nchw else x).astype(dtype if is_half else x.dtype) for x in values]

    runs = litert_runs(plain, [converted(sample.inputs.values(), TO_NHWC, np.float32) for sample in fixture.samples])
    return [converted(outputs, TO_NCHW, np.float16) for outputs in runs]


@pytest.mark.parametrize("layer", LAYERS)
def test_values(layer):
    for case in variants(layer):
        fixture = chef.fixture(case, samples=3)
        for sample, expected in zip(fixture.samples, oracle(case, fixture), strict=True):
            assert_same(sample.outputs, expected, FLOAT16_SHARE if case.params["precision"] == "float16" else 1e-5)


def test_batch_norm_follows_its_formula():
    """LiteRT sees only the Mul and Add that chef made of it."""
    scale, offset, mean, variance = np.array([[2, -1, 0.5], [1, 0, -1], [0.5, 1, -2], [4, 0.25, 1]])
    for case in variants("image-BatchNorm"):
        fixture = chef.fixture(case)
        graph, axis = fixture.model.subgraphs[0], case.params["layout"].index("C")
        x = np.moveaxis(real(fixture.inputs["x"], graph.inputs[0]), axis, -1)
        y = np.moveaxis(real(fixture.outputs["y"], graph.outputs[0]), axis, -1)
        # Two constants and two results are each rounded to a step.
        share = {"float32": 1e-6, "float16": FLOAT16_SHARE, "int16": 4 / 2**15}.get(case.params["precision"], 4 / 2**8)
        assert_same([y], [scale * (x - mean) / np.sqrt(variance + 0.05) + offset], share)


@pytest.mark.parametrize("name", ["cast-float16-to-float32", "cast-float32-to-float16", "fast-math"])
def test_values_of_single_cases(name):
    fixture = chef.fixture(CASES[name])
    assert_same(fixture.outputs, litert(fixture.model, fixture.inputs), 1e-5 * (name == "fast-math"))


def test_int16_space_to_depth_moves_values_as_float32_does():
    fixture = chef.fixture(CASES["space-to-depth-int16"])
    [expected] = litert(CASES["image-SpaceToDepth-float32-NHWC"].build(), [fixture.inputs["x"].astype(np.float32)])
    assert_same(fixture.outputs, [expected.astype(np.int16)])


def test_uint8_under_per_channel_int8_weights_on_a_runtime_that_is_prepared_once():
    """LiteRT runs the same model with its uint8 values and zero points moved down by 128."""
    runtime, signed = chef.Runtime(CASES["mixed-signs"].build()), CASES["mixed-signs"].build()
    [workload] = runtime.workloads
    assert types_of(workload.inputs) == ["uint8", "int8", "int32"]
    assert len(set(workload.inputs[1].quant.scale)) == 3
    for tensor in (*signed.subgraphs[0].inputs, *signed.subgraphs[0].outputs):
        tensor.type, tensor.quant = INT8, tensor.quant._replace(zero_point=(tensor.zero_point - 128,))
    kernel = workload.run
    for sample in range(2):
        x = runtime.draw_inputs(sample=sample)["x"]
        [y] = litert(signed, [(x.astype(int) - 128).astype(np.int8)])
        assert_same(runtime.run([x]), [(y.astype(int) + 128).astype(np.uint8)])
    assert runtime.workloads == [workload] and workload.run is kernel and not workload.is_deferred


@pytest.mark.parametrize("layer", [layer for layer in LAYERS if layer.startswith("split-")])
def test_the_parts_of_a_split_are_views_of_the_input(layer):
    """A trace has the very arrays that the consumers get."""
    for case in variants(layer):
        runtime = chef.Runtime(case.build())
        inputs = runtime.draw_inputs()
        trace = runtime.trace(inputs)
        for part in runtime.workloads[0].outputs:
            assert np.shares_memory(trace[part.name], inputs["x"]), case.id


@needs_gpu
def test_fast_math_is_the_gpu_at_reduced_precision():
    def status(backend, **settings):
        return results(WORKLOADS / "fast-math.yaml", backend, backends=(backend,), **settings)["fast-math"].status

    assert [status("gpu"), status("gpu-fp16"), status("gpu-fp16", tolerance=1e-4)] == ["passed", "passed", "failed"]
