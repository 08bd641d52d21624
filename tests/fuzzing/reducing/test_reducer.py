import warnings
from itertools import pairwise

import numpy as np
import pytest

import chef
from chef.fuzzing.reducing.reducer import reduce_specimen
from chef.fuzzing.specimen import Specimen
from chef.ops.shrinking import Change
from tests.fuzzing.reducing.common import NET, find, lines, ops, specimen
from tests.testing.common import chain, conv


def having(name, condition=lambda operator: True):
    return lambda candidate: (operator := find(candidate.model, name)) is not None and condition(operator)


def shapes(operator):
    return [tensor and tensor.shape for tensor in operator.inputs]


@pytest.mark.parametrize("threshold", [100, 257])
def test_a_size_ends_at_its_threshold(threshold):
    reduced = reduce_specimen(specimen(NET), having("FullyConnected", lambda op: op.inputs[1].shape[1] >= threshold))
    assert shapes(*reduced.model.operators()) == [(threshold,), (1, threshold), None]
    assert not reduced.model.signatures and not reduced.model.metadata
    assert len(lines(reduced)) <= 8 and max(map(len, lines(reduced))) < 100


def test_the_same_fault_comes_down_to_the_same_recipe():
    fails = having("Conv2D", lambda op: op.inputs[0].shape[3] > 2)
    starts = specimen(NET, precision="uint8"), specimen(conv("int4", stride_w=2, activation="RELU"))
    first, second = (lines(reduce_specimen(start, fails)) for start in starts)
    assert first == second and "int" not in str(first)


def test_a_quantized_fault_ends_in_int8_with_plain_scales():
    fails = having("Conv2D", lambda op: op.inputs[0].is_quantized)
    model = reduce_specimen(specimen(NET, precision="int16"), fails).model
    assert [str(tensor.type) for tensor in find(model, "Conv2D").tensors()] == ["int8", "int8", "int32", "int8"]
    assert {tensor.quant[:2] for tensor in model.tensors()} == {((1,), (0,))}


def test_shapes_flow_through_operators_that_must_stay():
    wanted = ["MaxPool2D", "Reshape", "FullyConnected"]

    def fails(candidate):
        return _is_chain(candidate.model, wanted)

    model = reduce_specimen(specimen(NET), fails).model
    assert ops(model) == wanted and {tensor.size for tensor in model.tensors() if tensor.type.is_float} == {1}


def _is_chain(model, names):
    found = [find(model, name) for name in names]
    return all(found) and all(first.outputs[0] is second.inputs[0] for first, second in pairwise(found))


def test_one_value_is_found_in_a_large_tensor():
    values = np.linspace(0.1, 0.9, 600, dtype="f4").reshape(20, 30)
    values[13, 17] = 777.5
    start = specimen("{operands: {x: {shape: [20, 30]}}, operations: [{type: Abs, inputs: [x], output: y}]}")
    start.inputs = dict.fromkeys(start.inputs, values)
    reduced = reduce_specimen(start, lambda candidate: (candidate.fixture().inputs["x"] == 777.5).any())
    assert reduced.fixture().inputs["x"].tolist() == [777.5]


def test_many_values_that_must_differ_become_a_filler():
    def fails(candidate):
        return any(len(np.unique(values)) >= 300 for values in candidate.inputs.values())

    assert "uniform: [-1, 1]" in "".join(lines(reduce_specimen(specimen(chain("Abs", shape=[500])), fails)))


def test_settings_follow_an_axis_that_goes():
    start = specimen("""
        operands: {x: {shape: [3, 4, 5, 6]}}
        operations: [{type: Pad, inputs: [x, [[1, 1], [2, 0], [3, 9], [0, 4]]], output: y}]""")
    reduced = reduce_specimen(start, having("Pad", lambda op: op.inputs[1].values().max() > 6))
    assert find(reduced.model, "Pad").inputs[1].values().tolist() == [[0, 7]]


def test_variadic_operands_go():
    start = specimen({
        "operands": {name: {"shape": [2, 3]} for name in "abcdefg"},
        "operations": [{"type": "Concatenation", "inputs": [*"abcdefg"], "output": "y", "options": {"axis": 1}}],
    })  # fmt: skip
    reduced = reduce_specimen(start, having("Concatenation", lambda op: len(op.inputs) > 4))
    assert shapes(*reduced.model.operators()) == [(1,)] * 5 and len(lines(reduced)) <= 6


def test_no_candidate_is_undefined():
    start = specimen("""
        operands: {x: {shape: [4]}}
        operations: [{type: Div, inputs: [x, [2, 3, 4, 5]], output: q}, {type: Log, inputs: [q], output: y}]
        test: {inputs: {x: {values: [5, 6, 7, 8]}}}""")

    def fails(candidate):
        with warnings.catch_warnings(action="error"):
            assert all(np.isfinite(y).all() for y in candidate.fixture().outputs.values())
        return _is_chain(candidate.model, ["Div", "Log"])

    assert reduce_specimen(start, fails).fixture().inputs["x"].tolist() == [1]


def test_a_loop_shrinks_with_its_graphs_and_still_ends():
    start = specimen("""
        operands: {i: {type: int32}, x: {shape: [5, 7]}}
        operations: [{type: While, inputs: [i, x], outputs: [n, y], options: {cond: test, body: step}}]
        graphs:
          unused: {operands: {a: {shape: [2]}}, operations: [{type: Abs, inputs: [a], output: b}]}
          test:
            operands: {i: {type: int32}, x: {shape: [5, 7]}}
            operations: [{type: Less, inputs: [i, 3], output: again}]
          step:
            operands: {i: {type: int32}, x: {shape: [5, 7]}}
            operations: [{type: Add, inputs: [i, 1], output: next}, {type: Mul, inputs: [x, 2], output: y}]
        test: {inputs: {i: {values: 0}}}""")
    reduced = reduce_specimen(start, having("While"))
    assert len(reduced.model.subgraphs) == 3 and {tensor.size for tensor in reduced.model.tensors()} == {1}
    assert len(lines(reduced)) <= 15


def test_an_op_helps_with_its_hooks():
    class Squares(chef.OpChef):
        """Its operand has the square of its option as a size, which no generic step can keep."""

        def shapes(self, op):
            if op.input().shape != (op.options["side"] ** 2,):
                raise chef.Invalid("it is no square")
            return op.input().shape

        def prepare(self, op):
            return np.negative

    class Shrinking(Squares):
        def shrink(self, op):
            side = op.options["side"] - 1
            return [Change(shapes={"input": (side**2,)}, options={"side": side})] * (side > 0)

    class Refitting(Squares):
        def refit(self, op, before):
            yield Change(options={"side": int(op.input().size ** 0.5)})

    for kind, size in (Squares, 49), (Shrinking, 9), (Refitting, 9):
        chef.register(kind)
        operation = {"type": kind.__name__, "inputs": ["x"], "output": "y", "options": {"side": 7}}
        start = specimen({"operands": {"x": {"shape": [49]}}, "operations": [operation]})
        reduced = reduce_specimen(start, having(kind.__name__, lambda op: op.inputs[0].size > 4))
        assert shapes(*reduced.model.operators()) == [(size,)]


def test_operators_are_cut_from_a_model_that_chef_cannot_run():
    operations = [
        {"type": "Custom", "custom_code": code, "inputs": [x], "output": y} for code, x, y in ("Axa", "Bab", "Cbc")
    ]
    model = chef.build({"operands": {name: {"shape": [3]} for name in "xabc"}, "operations": operations}, check="off")
    assert ops(reduce_specimen(Specimen(model), having("B")).model) == ["B"]


def test_trials_are_bounded_and_each_step_is_told():
    start, asked, told = specimen(NET), [], []
    before = bytes(start.model)
    reduced = reduce_specimen(start, lambda candidate: asked.append(candidate) or True, told.append, most_trials=3)
    assert len(asked) == 3 and told == asked and reduced is told[-1]
    assert bytes(start.model) == before


@pytest.mark.parametrize("op, passed", [("If", 1), ("While", 1)])
def test_a_call_loses_the_values_that_it_need_not_pass(op, passed):
    def calls(fixture):
        return [each for each in fixture.model.subgraphs[0].operators if each.code == op.upper()]

    cases = (case for case in chef.random_cases(40, ops=op, precisions="float32"))
    wide = next(case for case in cases if len(calls(chef.fixture(case))[0].outputs) > 3)
    (operator,) = calls(chef.fixture(chef.reduce(wide, lambda fixture: bool(calls(fixture)))))
    assert len(operator.outputs) <= passed + 1
