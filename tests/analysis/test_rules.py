"""One operator, without a recipe or a model. Expected values are by hand, or LiteRT's."""

import numpy as np
import pytest

import chef
from chef.analysis.rules import bind, evaluate, infer
from chef.model import Operator, Tensor
from chef.ops.base import NotKnown
from chef.ops.registry import all_chefs, chef_of
from chef.recipe.opening import open_model
from chef.recipe.suites import example_of
from tests import oracle
from tests.ops.stock_runtimes import arithmetic_having
from tests.oracle import constant, tensor


def node(code, *operands):
    return bind(Operator(code, list(operands), [Tensor("y")]))


def test_infer_gives_type_shape_and_quantization_and_changes_nothing():
    op = node("TRANSPOSE", tensor("int8", [2, 3], 0.5, -3), constant("int32", [1, 0]))
    [y] = infer(op)
    assert (str(y), y.scale, y.zero_point) == ('"y" int8[3, 2]', 0.5, -3)
    assert str(op.output()) == '"y" float32[]'


def test_float16_is_computed_in_float32_and_stays_float16():
    op = node("SQRT", tensor("float16", [2]))
    assert str(infer(op)[0]) == '"y" float16[2]'
    oracle.assert_same(evaluate(op, [np.float16([4, 9])]), [np.float16([2, 3])], 0)


def test_a_broken_rule_is_refused():
    with pytest.raises(chef.Invalid, match="do not broadcast"):
        infer(node("ADD", tensor(shape=[2]), tensor(shape=[3])))
    with pytest.raises(chef.Unsupported, match="no kernel"):
        infer(node("SIN", tensor("int32", [2])))


def test_a_shape_that_depends_on_a_run_needs_values():
    op = node("RESHAPE", tensor(shape=[1]), tensor("int32", [2]))
    with pytest.raises(NotKnown):
        infer(op)
    oracle.assert_same(evaluate(op, [np.float32([1, 2]), np.int32([2, -1])]), [np.float32([[1], [2]])], 0)


PURE = [op for op in all_chefs() if op.has_kernel and not op.side_effects and arithmetic_having(op) == "litert"]


@pytest.mark.parametrize("op", PURE, ids=lambda op: op.name)
def test_evaluate_gives_the_values_of_litert(op):
    built = open_model(chef.cases(example_of(op))[0])
    model, graph = built.model, built.model.subgraphs[0]
    inputs = chef.Runtime(model).draw_inputs(built.test_inputs())
    values = {t: t.values() for t in graph.tensors if t.buffer} | dict(zip(graph.inputs, inputs.values()))
    assert op in map(chef_of, graph.operators)
    for operator in graph.operators:
        values.update(zip(operator.outputs, evaluate(bind(operator, model), [*map(values.get, operator.inputs)])))
    oracle.assert_same([values[t] for t in graph.outputs], oracle.litert(model, inputs))


class Buggy(chef.OpChef):
    def shapes(self, op):
        return (op.input().shape[op.options["axis"]],)

    def prepare(self, op):
        return lambda x: x[op.options["index"]]


@pytest.mark.parametrize(
    ("options", "error", "use"),
    [
        ({"axis": 5, "index": 0}, IndexError, chef.build),
        ({"axis": 0, "index": 5}, IndexError, chef.run),
        ({"axis": 0, "index": 0}, TypeError, chef.run),  # a row, where the rule promises a column
    ],
)
def test_a_bug_in_an_op_is_no_error_of_the_input(options, error, use):
    chef.register(Buggy)
    operation = {"type": "Custom", "custom_code": "Buggy", "inputs": ["x"], "output": "y", "options": options}
    with pytest.raises(error) as caught:
        use({"operands": {"x": {"shape": [2, 3]}}, "operations": [operation]})
    assert use is chef.build or caught.value.__notes__ == ["in operator 0 (Buggy)"]
