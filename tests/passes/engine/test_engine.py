import sys

import numpy as np
import pytest

import chef
from chef.model import Buffer, Metadata, Model, Operator, Subgraph, Tensor
from chef.model.types import INT32
from chef.passes import pipeline
from chef.passes.engine.graph_study import GraphStudy
from tests.oracle import assert_same, litert_runs
from tests.passes.rewriting import build, conv, floats, op, optimized, reasons, types

RELU = op("ReLU", ["h"], "y")


class SquareToMul(chef.NodeTransform):
    matches = ("Square",)

    def transform(self, node):
        return self.replace(node, "MUL", [node.inputs[0]] * 2)


def test_a_users_pass_runs_beside_chefs_own():
    model, report = optimized(build(op("Square", ["x"], "h"), RELU), [SquareToMul, "fuse-activation"])
    [fused] = model.operators()
    assert (fused.code, fused.activation, fused.origins) == ("MUL", "RELU", ("Square", "ReLU"))
    assert list(map(str, report.changes)) == [
        'square-to-mul: removed Square "h"; wrote Mul "h"',
        'fuse-activation: removed ReLU "y"; wrote Mul "y"',
    ]


def test_a_pass_may_assign_to_its_node():
    class SkipNeg(chef.NodeTransform):
        matches = "ABS"

        def transform(self, node):
            if negation := self.producer(node.inputs[0], "NEG"):
                node.inputs[0] = negation.inputs[0]
            return bool(negation)

    model = build(op("Neg", ["x"], "a"), op("Neg", ["a"], "b"), op("Abs", ["b"], "y"))
    assert types(optimized(model, [SkipNeg()])[0]) == ["Abs"]


def test_only_live_operators_and_those_with_side_effects_are_visited():
    seen = []

    class Watch(chef.NodeTransform):
        def transform(self, node):
            seen.append(node.custom_code or node.code)
            return False

    custom = {"type": "Custom", "custom_code": "Log", "inputs": ["a"], "outputs": []}
    model = build(op("Neg", ["x"], "a"), custom, op("Exp", ["x"], "dead"), op("Abs", ["x"], "y"), outputs=["y"])
    assert len(types(chef.optimize(model, [Watch]))) == 4
    assert seen == ["NEG", "Log", "ABS"]
    assert types(chef.optimize(model)) == ["Neg", "Log", "Abs"]


def test_passes_that_undo_each_other_are_stopped():
    class MulToSquare(chef.NodeTransform):
        matches = ("MUL",)

        def transform(self, node):
            return self.replace(node, "SQUARE", node.inputs[:1])

    with pytest.raises(chef.ChefError, match="mul-to-square and square-to-mul still change"):
        chef.optimize(build(op("Square", ["x"], "y")), [SquareToMul, MulToSquare])


@pytest.mark.parametrize("others", [{"outputs": ["y", "h"]}, {}])
def test_a_pass_that_forgets_another_use_is_refused(others):
    class Careless(chef.NodeTransform):
        matches = ("ReLU",)

        def transform(self, node):
            return self.fuse(self.producer(node.inputs[0]), node, fused_activation_function="RELU")

    model = build(conv(), RELU, *([] if others else [op("Abs", ["h"], "z")]), **others)
    with pytest.raises(chef.ChefError, match='careless left nothing to compute "h"'):
        chef.optimize(model, [Careless])


def test_a_pass_that_makes_a_cycle_is_refused():
    class Knot(chef.NodeTransform):
        matches = ("Neg",)

        def transform(self, node):
            if node.inputs == node.outputs:
                return False
            self.graph.set_input(node, 0, node.outputs[0])
            return True

    with pytest.raises(chef.ChefError, match="depends on its own result"):
        chef.optimize(build(op("Neg", ["x"], "y")), [Knot])


@pytest.mark.parametrize(
    "arguments, message",
    [
        ({"passes": ["fuse-activations"]}, 'Did you mean "fuse-activation"'),
        ({"passes": [len]}, "a name or a NodeTransform"),
        ({"target": "gpu"}, "Choose from: tflite, numpy"),
    ],
)
def test_wrong_arguments(arguments, message):
    with pytest.raises(chef.ChefError, match=message):
        chef.optimize(build(conv()), **arguments)


@pytest.mark.parametrize(
    "passes, left",
    [
        (["no-fuse-activation"], ["Conv2D", "ReLU"]),
        (["no-fuse-activation", "no-fold-affine"], ["Conv2D", "Mul", "ReLU"]),
        (["fold-affine", "fuse-activation", "no-fold-affine"], ["Conv2D", "Mul"]),
        ([], ["Conv2D", "Mul", "ReLU"]),
    ],
)
def test_passes_can_be_left_out(passes, left):
    model = build(conv(), op("Mul", ["h", 2], "scaled"), op("ReLU", ["scaled"], "y"))
    assert types(chef.optimize(model, passes)) == left
    with pytest.raises(chef.ChefError, match='Did you mean "fuse-gelu"'):
        chef.optimize(model, ["no-fuse-glu"])


def test_batch_norm_and_relu_end_in_the_convolution():
    norm = op("BatchNorm", ["c", [2, -1], [1, 0], [0.5, 1], [4, 9]], "h")
    pad = op("Pad", ["x", [[0, 0], [0, 1], [0, 1], [0, 0]]], "padded")
    model, _ = optimized(build(pad, conv("padded", "c"), norm, RELU))
    [fused] = model.operators()
    assert fused.origins == ("Pad", "Conv2D", "Mul", "Add", "ReLU")
    assert [tensor.name for tensor in model.subgraphs[0].tensors if not tensor.buffer] == ["x", "y"]


def test_twins_fuse_before_they_are_merged():
    twins = [op("Conv2D", ["x", "w"], name) for name in "ab"]
    model = build(*twins, op("Mul", ["a", 2], "y"), op("Mul", ["b", 3], "z"), operands={"w": floats(2, 2, 2, 2)})
    assert types(optimized(model)[0]) == ["Conv2D", "Conv2D"]


def test_a_buffer_that_two_tensors_share_is_not_changed():
    operands = {"w": {**floats(2, 2, 2, 2), "buffer": "both"}, "v": {"shape": [2, 2, 2, 2], "buffer": "both"}}
    steps = op("Conv2D", ["x", "w"], "h"), op("Mul", ["h", 3], "y"), op("Conv2D", ["x", "v"], "z")
    assert types(optimized(build(*steps, operands=operands))[0]) == ["Conv2D", "Conv2D"]


def test_names_order_and_signatures_survive():
    signature = {"graph": "main", "inputs": {"image": "x"}, "outputs": {"second": "z", "first": "y"}}
    steps = conv(), RELU, op("Abs", ["x"], "a"), op("Mul", ["a", 1], "z")
    model = chef.load(bytes(optimized(build(*steps, outputs=["z", "y"], signatures={"serve": signature}))[0]))
    assert types(model) == ["Conv2D", "Abs"]
    assert list(chef.run(model)) == ["z", "y"]
    assert {name: tensor.name for name, tensor in model.signatures[0].outputs} == {"second": "z", "first": "y"}


@pytest.mark.filterwarnings("ignore:.*has a filler")
def test_stored_values_of_a_graph_input_are_no_constant():
    model = build(conv(), op("Mul", ["h", "k"], "y"), operands={"k": {"values": [1, 1]}}, inputs=["x", "k"])
    assert types(chef.optimize(model)) == ["Conv2D", "Mul"]


def with_metadata(model, *names):
    model.metadata = [Metadata(name, Buffer(b"1.5.0")) for name in names]
    return model


def test_only_metadata_that_became_false_is_dropped():
    names = "mine", "OfflineMemoryAllocation", "min_runtime_version"
    assert len(chef.optimize(with_metadata(build(conv()), *names)).metadata) == 3
    with pytest.warns(chef.ChefWarning, match="OfflineMemoryAllocation"):
        model = chef.optimize(with_metadata(build(conv(), RELU), *names))
    assert [entry.name for entry in model.metadata] == ["mine", "min_runtime_version"]


def test_a_fused_operator_gets_the_version_that_it_needs():
    model = build(op("TransposeConv", [[1, 4, 4, 2], floats(2, 2, 2, 2), "x"], "h"), RELU)
    with pytest.warns(chef.ChefWarning, match="version 4 of TRANSPOSE_CONV"):
        result = chef.optimize(with_metadata(model, "min_runtime_version"))
    assert [operator.version for operator in result.operators()] == [4]
    assert not result.metadata


def test_a_model_with_compressed_weights_is_left():
    with pytest.warns(chef.ChefWarning, match="left as it is"):
        assert len(types(chef.optimize(with_metadata(build(conv(), RELU), "COMPRESSION_METADATA")))) == 2


@pytest.mark.parametrize("weights", [floats(2, 2, 2, 5), {"shape": [2, 2, 2, 2], "bytes": "abcd"}])
def test_invalid_operators_are_left(weights):
    steps = op("Conv2D", ["x", weights, [1, 2]], "c"), op("Mul", ["c", 2], "h"), op("Abs", ["h"], "y")
    model = build(*steps, check="off")
    result, report = pipeline.optimize(model)
    assert bytes(result) == bytes(model)
    assert 'all passes: Conv2D "c"' in reasons(report)


def test_a_tensor_that_is_written_twice_is_left():
    model = build(conv(), RELU, op("Neg", ["y"], "g"), op("Abs", ["g"], "z"), outputs=["z"])
    first, _, negation, last = model.operators()
    negation.outputs = last.inputs = list(first.outputs)
    assert bytes(chef.optimize(model)) == bytes(model)


def test_a_tensor_that_is_read_before_it_is_written_is_left():
    model = build(op("Maximum", ["x", 0], "h"), op("Minimum", ["h", 6], "y"))
    graph = model.subgraphs[0]
    graph.operators[0].outputs[0].shape = (0,)  # so that it has a value from the start
    graph.operators.reverse()
    assert bytes(chef.optimize(model)) == bytes(model)


@pytest.mark.filterwarnings("ignore:.*is declared")
def test_declared_shapes_are_not_trusted():
    model = build(op("Reshape", ["x", [6]], "h"), op("Neg", ["h"], "y"), x=(2, 3))
    next(model.operators()).outputs[0].shape = (2, 3)
    assert types(optimized(model)[0]) == ["Reshape", "Neg"]


def test_reads_of_a_variable_tensor_keep_their_places():
    operands = {"state": {"shape": [1, 2], "is_variable": True}}
    cell = op("RNN", ["x", floats(2, 2), floats(2, 2), floats(2), "state"], "out", activation="TANH")
    steps = op("Mul", ["state", 1], "old"), cell, op("Mul", ["state", 1], "new"), op("Sub", ["new", "old"], "y")
    model = build(*steps, operands=operands, x=(1, 2), outputs=["y"])
    samples = [[np.array([[1, 2]], np.float32)]] * 2
    assert_same(litert_runs(chef.optimize(model), samples)[1], litert_runs(model, samples)[1])
    assert len(types(chef.optimize(model))) == 4


def test_random_operators_are_neither_folded_nor_merged():
    draws = [op("RandomUniform", [[2]], name, seed=1, seed2=2) for name in "ab"]
    model = build(*draws, op("AddN", ["x", "a", "b"], "y"), x=[2])
    assert types(chef.optimize(model)) == ["RandomUniform", "RandomUniform", "AddN"]


def loop(*body, after=()):
    """Two turns of `body`, from x to y."""
    operands = {"i": {"shape": [1], "type": "int32"}, "x": {"shape": [2, 3]}}
    graphs = {
        "test": {"operands": operands, "operations": [op("Less", ["i", 2], "go")], "inputs": ["i", "x"]},
        "step": {"operands": operands, "operations": [op("Add", ["i", 1], "n"), *body], "outputs": ["n", "y"]},
    }
    turns = op("While", [[0], "x"], ["n", "y"], cond="test", body="step")
    return build(turns, *after, x=(2, 3), graphs=graphs)


def test_called_graphs_are_rewritten():
    model, report = optimized(loop(op("Reshape", ["x", [2, 3]], "a"), op("Sub", ["a", 1], "h"), RELU))
    assert types(model) == ["While", "Less", "Add", "Sub"]
    assert str(report.changes[0]).startswith('remove-no-ops: graph "step": ')


@pytest.mark.filterwarnings("ignore::chef.ChefWarning")
def test_shapes_that_change_from_turn_to_turn_are_not_static():
    model = loop(op("Reshape", ["x", [2, -1]], "a"), op("Concatenation", ["a", "a"], "y", axis=0))
    for graph in model.subgraphs:
        for tensor in graph.tensors:
            tensor.shape_signature = ()
    assert "Reshape" in types(optimized(model)[0])


def test_rounding_is_seen_through_a_call():
    body = op("Div", ["x", 10], "a"), op("Mul", ["a", 10], "y")
    assert "Div" not in types(chef.optimize(loop(*body)))
    assert "Div" in types(chef.optimize(loop(*body, after=[op("Floor", ["y"], "whole")])))


def test_rounding_is_seen_after_duplicates_merge():
    scaled = [op("Mul", ["h", 0.1], name) for name in "ab"]
    model = build(conv(), *scaled, op("Neg", ["a"], "y"), op("Floor", ["b"], "z"))
    assert types(chef.optimize(model)) == ["Conv2D", "Mul", "Neg", "Floor"]


def chain(length, codes):
    tensors = [Tensor(f"t{n}", shape=(2, 2)) for n in range(length + 1)]
    swap = Tensor.constant("swap", [1, 0], INT32)
    operators = [
        Operator(code, [x, swap] if code == "TRANSPOSE" else [x], [y])
        for code, x, y in zip(codes * length, tensors, tensors[1:])
    ]
    return Model([Subgraph([*tensors, swap], operators, tensors[:1], tensors[-1:])])


@pytest.mark.parametrize("codes", [["RELU"], ["TRANSPOSE", "TANH", "TRANSPOSE", "ABS"]])
def test_work_is_linear_and_needs_no_recursion(codes, monkeypatch):
    kind, calls = GraphStudy.kind, []
    monkeypatch.setattr(GraphStudy, "kind", lambda *arguments: calls.append(None) or kind(*arguments))
    counts = []
    length = sys.getrecursionlimit() // 40 * 4 + 4
    for model in chain(length, codes), chain(10 * length, codes):
        calls.clear()
        assert "Transpose" not in types(chef.optimize(model))
        counts.append(len(calls))
    assert counts[1] < 11 * counts[0]


def pass_on_abs(transform):
    return type("Mine", (chef.NodeTransform,), {"matches": "Abs", **({"transform": transform} if transform else {})})


NEG_ABS = op("Neg", ["x"], "h"), op("Abs", ["h"], "y")


def test_methods_take_op_types_as_recipes_spell_them():
    def transform(self, node):
        negation = self.sole_producer(node.inputs[0], "Conv2D", "Neg")
        return self.replace(node, "Maximum", [negation.inputs[0], node.inputs[0]])

    assert types(optimized(build(*NEG_ABS), [pass_on_abs(transform)])[0]) == ["Neg", "Maximum"]


@pytest.mark.parametrize(
    ("transform", "message"),
    [
        (None, "the pass mine has no method transform"),
        (lambda self, node: self.producer(node.inputs[0], "Negg"), 'not a builtin operator\nDid you mean "NEG"'),
        (lambda self, node: self.replace(node, "BatchNorm", node.inputs), "not a builtin operator"),
        (lambda self, node: self.replace(node, "Add", node.inputs * 2, activation="RELU"), "fused_activation_function"),
        (
            lambda self, node: self.replace(node, "Add", node.inputs * 2, fused_activation_function="relu"),
            'no value "relu"\nDid you mean "RELU"',
        ),
    ],
)
def test_a_slip_in_a_pass_is_named(transform, message):
    with pytest.raises(chef.ChefError, match=message):
        chef.optimize(build(*NEG_ABS), [pass_on_abs(transform)])


def matching(name):
    return type("Mine", (chef.NodeTransform,), {"matches": name, "transform": lambda self, node: False})


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("Conv2", "Conv2D"),
        ("Rleu", "ReLU"),
        ("Mull", "Mul"),
        ("FULLY_CONECTED", "FullyConnected"),
        ("Concat", "Concatenation"),
        ("AvgPool2D", "AveragePool2D"),
    ],
)
def test_a_misspelt_builtin_in_matches_is_an_error(name, meant):
    with pytest.raises(chef.ChefError, match=f'the pass mine matches "{name}".*\nDid you mean "{meant}"'):
        chef.optimize(build(*NEG_ABS), [matching(("Abs", name))])


@pytest.mark.parametrize("name", ["Softmax", "CONV_2D", "CUSTOM", "AddV2", "Mine", "MyGelu", "MyCustomOp", "FlexSinh"])
def test_other_names_that_the_model_lacks_are_fine(name):
    assert types(chef.optimize(build(*NEG_ABS), [matching(name)])) == ["Neg", "Abs"]


def test_a_custom_op_of_the_model_may_be_named_like_a_builtin():
    custom = {"type": "Custom", "custom_code": "Conv2", "inputs": ["x"], "output": "y"}
    assert types(chef.optimize(build(custom, operands={"y": {"shape": [1]}}), [matching("Conv2")])) == ["Conv2"]
