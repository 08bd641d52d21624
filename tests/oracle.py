"""Expected values from LiteRT's reference kernels and from TensorFlow Lite Micro."""

import numpy as np
import pytest
from ai_edge_litert.interpreter import InterpreterWithCustomOps, OpResolverType
from ai_edge_litert.pywrap_genai_ops import GenAIOpsRegisterer

import chef
from chef.analysis import rules
from chef.model import Model, Operator, Quantization, Subgraph, Tensor
from chef.model.types import TensorType
from chef.ops import registry


def litert(model, inputs):
    """The outputs of one run, as a list."""
    return litert_runs(model, [inputs])[0]


def litert_runs(model, samples, resolver="BUILTIN_REF"):
    """The outputs of several runs of one interpreter, so that state carries over."""
    interpreter = InterpreterWithCustomOps(
        [GenAIOpsRegisterer], model_content=bytes(model), experimental_op_resolver_type=OpResolverType[resolver]
    )
    results = []
    for number, inputs in enumerate(samples):
        pairs = list(zip(interpreter.get_input_details(), _listed(inputs), strict=True))
        resized = [(detail, value) for detail, value in pairs if tuple(detail["shape"]) != value.shape]
        for detail, value in resized:
            interpreter.resize_tensor_input(detail["index"], value.shape)
        if resized or number == 0:
            interpreter.allocate_tensors()
        for detail, value in pairs:
            interpreter.set_tensor(detail["index"], value)
        interpreter.invoke()
        results.append([interpreter.get_tensor(detail["index"]) for detail in interpreter.get_output_details()])
    return results


def tflm(model, inputs):
    return tflm_runs(model, [inputs])[0]


def tflm_runs(model, samples):
    """TFLM infers no shapes, so the model must declare the right ones."""
    runtime = pytest.importorskip("tflite_micro.python.tflite_micro.runtime")
    interpreter = runtime.Interpreter.from_bytes(bytes(model), arena_size=33 << 20)  # so large that it is zeroed
    results = []
    for inputs in samples:
        for index, value in enumerate(_listed(inputs)):
            interpreter.set_input(value, index)
        interpreter.invoke()
        results.append([interpreter.get_output(index) for index in range(len(model.subgraphs[0].outputs))])
    return results


def _listed(inputs):
    return [np.asarray(value) for value in (inputs.values() if isinstance(inputs, dict) else inputs)]


def assert_same(got, want, tolerance=1e-5):
    """Integers are equal; floats differ by at most `tolerance` of the largest expected magnitude."""
    got, want = _listed(got), _listed(want)
    assert len(got) == len(want)
    for actual, expected in zip(got, want):
        assert actual.shape == expected.shape
        if expected.dtype.kind in "OS":
            assert actual.tolist() == expected.tolist()
            continue
        assert actual.dtype == expected.dtype
        if expected.dtype.kind in "fc":
            largest = float(np.abs(expected[np.isfinite(expected)]).max(initial=0))
            np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance * largest + 1e-7)
        else:
            np.testing.assert_array_equal(actual, expected)


def assert_matches(model, inputs=None, arithmetic="litert", tolerance=1e-5):
    """chef gives what the oracle of that arithmetic gives, on seeded inputs unless others are given."""
    runtime = chef.Runtime(model, arithmetic=arithmetic)
    inputs = runtime.draw_inputs() if inputs is None else inputs
    got = runtime.run(inputs)
    assert_same(got, {"litert": litert, "tflm": tflm}[arithmetic](model, inputs), tolerance)
    return list(got.values())


def tensor(kind="float32", shape=(), scale=None, zero_point=0, axis=0, **fields):
    quant = None if scale is None else Quantization.of(scale, zero_point, axis)
    return Tensor("", TensorType(kind.upper()), tuple(shape), quant=quant, **fields)


def constant(kind, values, scale=None, zero_point=0, axis=0):
    quant = None if scale is None else Quantization.of(scale, zero_point, axis)
    return Tensor.constant("", values, TensorType(kind.upper()), quant)


def one_op(name, inputs, outputs, **options):
    """A model of one operator, without a recipe: options have the schema's names and defaults.

    The results get the shapes that chef infers, which LiteRT infers anew and TFLM trusts.
    """
    op = registry.find(name)
    outputs = outputs if isinstance(outputs, list) else [outputs]
    tensors = list(dict.fromkeys(t for t in inputs + outputs if t))
    for number, item in enumerate(tensors):
        item.name = item.name or f"t{number}"
    fed = [t for t in dict.fromkeys(inputs) if t and not t.buffer and not t.is_variable]
    operator = Operator(op.code, inputs, outputs, options if op.table else None, op.table)
    model = Model([Subgraph(tensors, [operator], fed, outputs)])
    try:
        for result, shape in zip(outputs, rules.Rules(rules.bind(operator, model)).shapes()):
            result.shape = tuple(map(abs, shape))
    except (rules.NotKnown, chef.ChefError):
        pass
    rules.assign_versions(model)
    return model
