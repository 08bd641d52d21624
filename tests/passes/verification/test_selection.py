"""chef's own passes leave out what moves a result, and make only exact rewrites where no run can tell."""

import json

import numpy as np
import pytest
from click.testing import CliRunner

import chef
from chef import limits
from chef.cli.main import main
from chef.passes import pipeline
from chef.passes.verification import selection
from tests.oracle import assert_same, litert
from tests.passes.rewriting import build, conv, floats, op, optimized, reasons, types
from tests.suites.shipped import results

X = {"x": {"shape": [1, 32]}}


def product(x, y, first=3.3, second=0.7):
    """Two Muls, which merge-factors makes one."""
    return op("Mul", [x, first], f"{y}.half"), op("Mul", [f"{y}.half", second], y)


def wave(x, y):
    """The same before a Sin, with factors that make its argument's last bit worth over 1e-3."""
    return *product(x, f"{y}.angle", 1234.567, 7.654321), op("Sin", [f"{y}.angle"], y)


def clamped(x, y):
    return op("Sub", [x, 0.5], f"{y}.raw"), op("ReLU", [f"{y}.raw"], y)


def custom(inputs, output):
    return {"type": "Custom", "custom_code": "Mine", "inputs": inputs, "output": output}


def recipe(*operations, operands=None, **fields):
    return {"operands": X | (operands or {}), "operations": list(operations), **fields}


def with_custom(*operations, operands=None, **fields):
    return chef.build(recipe(*operations, operands={"c": X["x"], **(operands or {})}, **fields))


def names(model):
    return [operator.outputs[0].name for operator in model.operators() if operator.outputs]


CENTRED = recipe(
    op("Sub", ["x", 450], "centred"),
    op("Mul", ["centred", 30], "scaled"),
    op("FullyConnected", ["scaled", floats(4, 32), None], "h"),
    op("ReLU", ["h"], "y"),
    test={"inputs": {"x": {"uniform": [449.99, 450.01]}}},
)


@pytest.fixture
def command(tmp_path):
    def run(source, *arguments):
        path = tmp_path / ("in.json" if isinstance(source, dict) else "in.tflite")
        path.write_bytes(json.dumps(source).encode() if isinstance(source, dict) else bytes(source))
        done = CliRunner().invoke(main, ["optimize", str(path), "-o", str(tmp_path / "out.tflite"), *arguments])
        assert done.exit_code == 0, done.output
        lines = done.stdout.replace(f"{tmp_path / 'out.tflite'}: ", "").splitlines()
        return chef.load(tmp_path / "out.tflite"), lines

    return run


def test_the_command_reports_and_explains(command):
    model = build(conv(), op("ReLU", ["h"], "a"), op("Mul", ["a", 2], "y"))
    assert not any("left by" in line for line in command(model)[1])
    result, lines = command(model, "--explain", "--passes", "fold-affine, fuse-activation")
    assert lines == [
        'fuse-activation: removed ReLU "a"; wrote Conv2D "a"',
        'left by fold-affine: Mul "y": Conv2D "a" applies RELU in between',
        "3 operators -> 2; the same outputs on 3 seeded runs",
    ]
    assert types(result) == ["Conv2D", "Mul"]
    assert command(result)[1] == ["2 operators -> 2; nothing is changed"]


def test_test_inputs_decide_and_the_other_rewrites_are_made(command):
    result, lines = command(CENTRED, "--explain")
    assert types(result) == ["Sub", "FullyConnected"]
    assert lines[-2].startswith('left by fold-affine: FullyConnected "y": it would change the results: output "y"')
    assert lines[-2].endswith("on the test inputs")
    assert lines[-1] == (
        "4 operators -> 2; the same outputs on 3 runs of the test inputs and 3 seeded runs; "
        "left out 1 rewrite that would change the results"
    )
    inputs = {"x": np.linspace(449.99, 450.01, 32, dtype=np.float32)[None]}
    assert_same(litert(result, inputs), litert(chef.build(CENTRED), inputs), pipeline.TOLERANCE)
    assert types(chef.optimize(chef.build(CENTRED))) == ["FullyConnected"]  # a model has no test inputs


def test_every_form_of_the_source_gives_the_commands_model(command, tmp_path):
    source = recipe(*wave("x", "y"), *product("x", "z"), op("Add", ["x", floats(32)], "w"))
    result, _ = command(source, "--seed", "5")
    assert names(result) == ["y.angle.half", "y.angle", "y", "z", "w"]
    (model := chef.build(source, seed=5)).save(tmp_path / "model.tflite")
    for form in (
        source,
        tmp_path / "in.json",
        chef.cases(source)[0].recipe,
        model,
        bytes(model),
        tmp_path / "model.tflite",
    ):
        assert bytes(chef.optimize(form, seed=5)) == bytes(result)
    assert bytes(chef.optimize(CENTRED)) == bytes(command(CENTRED)[0])


@pytest.mark.parametrize("target", pipeline.TARGETS)
@pytest.mark.parametrize("after", [(), (op("Mul", ["y", 1e-9], "tiny"),)])
def test_an_error_that_is_magnified_later(target, after):
    model = chef.build(recipe(*wave("x", "y"), *after, op("Add", ["x", 1], "h"), op("Tanh", ["h"], "z")))
    result = chef.optimize(model, target=target)
    assert ("Tanh" in types(result)) == (target == "tflite")
    assert_same(list(chef.run(result).values()), list(chef.run(model).values()), 0)


def test_each_of_many_rewrites_is_judged_by_itself():
    chains = [step for n in range(6) for step in (*wave("x", f"y{n}"), *product("x", f"z{n}"))]
    result, report = optimized(chef.build(recipe(*chains)), ["merge-factors"])
    assert [name for name in names(result) if name.endswith("half")] == [f"y{n}.angle.half" for n in range(6)]
    assert "left out 6 rewrites" in report.verification


def test_the_search_ends_with_exact_rewrites(monkeypatch):
    monkeypatch.setattr(selection, "_BUDGET", 0)
    result, report = optimized(chef.build(recipe(*wave("x", "y"), *product("x", "z"), *clamped("x", "w"))))
    assert types(result) == ["Mul", "Mul", "Sin", "Mul", "Mul", "Sub"]
    assert report.verification.endswith("the search for them was ended")


def test_small_moves_do_not_add_up():
    """0.16667 is 2e-5 more than a sixth, and each HardSwish drops that."""
    steps = []
    for n in range(8):
        x = f"y{n - 1}" if n else "x"
        steps += op("Add", [x, 3], f"g{n}", activation="RELU6"), op("Mul", [x, f"g{n}"], f"p{n}")
        steps += (op("Mul", [f"p{n}", 0.16667], f"y{n}"),)
    result, _ = optimized(chef.build(recipe(*steps)))
    assert types(result).count("HardSwish") == 2


@pytest.mark.parametrize(
    ("steps", "value"),
    [
        ((op("Abs", ["x"], "h"), op("Mul", ["h", 1], "y")), float("inf")),  # Mul makes it the largest float
        ((op("Maximum", ["x", 0], "h"), op("Minimum", ["h", 6], "y")), float("nan")),
        (product("x", "y", 1e9, 1e-9), 1e35),
    ],
)
def test_infinities_and_nan_of_the_test_inputs_stay(steps, value):
    source = recipe(*steps, test={"inputs": {"x": {"values": [value] + [1] * 31}}})
    assert len(types(chef.optimize(chef.build(source)))) == 1
    assert len(types(chef.optimize(source))) == 2


def test_an_output_that_is_always_nan_verifies_nothing():
    steps = *product("x", "h"), op("Add", ["h", {"values": [float("nan")]}], "y"), *product("x", "z")
    result, report = pipeline.optimize(chef.build(recipe(*steps)))
    assert names(result) == ["h.half", "h", "y", "z"]
    assert report.verification.endswith('"y" has no finite value in any run')


def test_each_signature_is_verified():
    graphs = {"other": recipe(*wave("x", "y"), *product("x", "z"))}
    signatures = {"second": {"graph": "other", "inputs": {"x": "x"}, "outputs": {"y": "y", "z": "z"}}}
    result, report = pipeline.optimize(chef.build(recipe(op("Abs", ["x"], "a"), graphs=graphs, signatures=signatures)))
    assert names(result) == ["a", "y.angle.half", "y.angle", "y", "z"]
    assert 'output "y" of signature second' in reasons(report)


def test_before_an_unknown_op_rewrites_are_verified_and_after_it_they_are_exact(command):
    after = *product("c", "p"), op("Add", ["p", 0], "same"), op("Reshape", ["same", [32]], "r"), *clamped("r", "out")
    model = with_custom(*wave("x", "y"), *product("x", "z"), custom(["y", "z"], "c"), *after)
    result, lines = command(model, "--explain")
    assert names(result) == ["y.angle.half", "y.angle", "y", "z", "c", "p.half", "p", "same", "r", "out"]
    assert bytes(chef.optimize(model)) == bytes(result)
    cause = 'Mine "c": chef has no kernel for it'
    assert f'left by merge-factors: Mul "p": it is not exact, and cannot be verified: {cause}' in lines
    assert f"verified in part on 3 seeded runs, with only exact rewrites in the rest: {cause}; left out 1" in lines[-1]


@pytest.mark.parametrize(
    "rest",
    [
        (custom(["h"], "c"), op("Sin", ["c"], "y")),
        (custom(["x"], "c"), op("Add", ["h", "c"], "sum"), op("Sin", ["sum"], "y")),
        (op("Reshape", ["h", [1, 32]], "same"), custom(["same"], "c")),
    ],
)
def test_a_large_value_that_goes_on_unseen_keeps_its_last_bits(rest):
    assert "h.half" in names(result := chef.optimize(with_custom(*product("x", "h", 1234.567, 7.654321), *rest)))
    assert "Reshape" not in types(result)
    assert "h.half" not in names(chef.optimize(with_custom(*product("x", "h"), *rest)))


def test_exact_rewrites_may_do_away_with_what_goes_on_unseen():
    steps = op("Reshape", ["x", [4, 8]], "a"), custom(["x"], "shape"), op("Reshape", ["a", "shape"], "y")
    model = chef.build(recipe(*steps, operands={"shape": {"shape": [1], "type": "int32"}, "y": {"shape": [32]}}))
    assert names(chef.optimize(model)) == ["shape", "y"]


def test_a_form_without_a_kernel_is_like_an_unknown_op():
    operands = {"n": {"shape": [2], "type": "int64"}}
    model = chef.build(recipe(*product("x", "z"), op("Sin", ["n"], "s"), operands=operands, check="off"))
    result, report = pipeline.optimize(model)
    assert names(result) == ["z", "s"]
    assert report.verification.startswith("verified in part")


def branching(before, otherwise):
    """An If whose condition no seeded input makes false."""
    graphs = {"yes": recipe(*product("x", "y")), "no": recipe(*otherwise)}
    condition = op("ReduceMax", ["x", [0, 1]], "top"), op("Less", ["top", 1000], "usual")
    choice = op("If", ["usual", "h"], "out", **{"then": "yes", "else": "no"})
    return chef.build(recipe(*before, *condition, choice, graphs=graphs))


def test_a_branch_that_no_run_reaches_gets_exact_rewrites(monkeypatch):
    monkeypatch.setattr("chef.passes.engine.rewriter.rounds", lambda operator: False)  # the Less would end all rounding
    result, report = optimized(branching(product("x", "h"), (*product("x", "p"), *clamped("p", "y"))))
    assert [len(graph.operators) for graph in result.subgraphs] == [4, 1, 3]
    assert report.verification.endswith('no run reaches graph "no"')
    large = branching(product("x", "h", 1234.567, 7.654321), [op("Sin", ["x"], "y")])
    assert "h.half" in names(chef.optimize(large))


def test_a_graph_that_is_also_called_after_an_unknown_op_is_not_verified():
    def call(x, y):
        return op("If", ["flag", x], y, **{"then": "step", "else": "step"})

    fields = {"operands": {"flag": {"shape": [1], "type": "bool"}}, "graphs": {"step": recipe(*product("x", "y"))}}
    assert "y.half" not in names(chef.optimize(with_custom(call("x", "a"), custom(["a"], "c"), **fields)))
    assert "y.half" in names(chef.optimize(with_custom(call("x", "a"), custom(["a"], "c"), call("c", "b"), **fields)))


def stored(value):
    return op("VarHandle", [], "handle", shared_name="v"), op("AssignVariable", ["handle", value], [])


def test_what_is_stored_for_later_runs_is_verified():
    model = chef.build(recipe(*wave("x", "h"), *stored("h"), *product("x", "y")))
    assert names(chef.optimize(model)) == ["h.angle.half", "h.angle", "h", "handle", "y"]


def test_state_that_an_unknown_op_feeds_is_unknown():
    read = op("ReadVariable", ["handle"], "old"), *product("old", "y")
    steps = *stored("x"), custom(["x"], "c"), op("AssignVariable", ["handle", "c"], []), *read, *product("x", "z")
    assert names(chef.optimize(with_custom(*steps, operands={"old": X["x"]}))) == [
        "handle",
        "c",
        "old",
        "y.half",
        "y",
        "z",
    ]


def test_a_model_that_is_too_large_to_run_gets_exact_rewrites(command, monkeypatch):
    model = chef.build(recipe(*product("x", "h"), *clamped("h", "y")))
    monkeypatch.setenv(limits.TENSOR_BYTES_VARIABLE, "200")
    result, lines = command(model)
    assert names(result) == ["h.half", "h", "y"]
    assert lines[-1].startswith("4 operators -> 3; not verified, so only exact rewrites are made: the model with all")


def test_seeded_runs_do_not_stand_in_for_test_inputs_that_fail():
    steps = *product("x", "h"), op("Gather", ["h", "index"], "y", axis=1)
    source = recipe(*steps, operands={"index": {"shape": [1], "type": "int32"}})
    assert names(chef.optimize(source)) == ["h", "y"]
    assert names(chef.optimize(source | {"test": {"inputs": {"index": {"values": [99]}}}})) == ["h.half", "h", "y"]


class DropRelu(chef.NodeTransform):
    matches = ("ReLU",)

    def transform(self, node):
        return self.bypass(node, node.inputs[0])


@pytest.mark.parametrize("precision", ["float32", "int8"])
def test_a_fault_in_an_exact_pass_is_left_out(precision, monkeypatch):
    monkeypatch.setitem(pipeline.PASSES, "fuse-activation", DropRelu)
    quant = {"quant": {"min": -9, "max": 9}} if precision == "int8" else {}
    source = recipe(
        *clamped("x", "y"), precision=precision, operands=dict.fromkeys(["y.raw", "y"] * bool(quant), quant)
    )
    assert types(chef.optimize(source)) == ["Sub", "ReLU"]


@pytest.mark.parametrize("passes", [[DropRelu, "merge-factors"], ["merge-factors", DropRelu]])
def test_a_users_pass_is_applied_and_chefs_are_verified_beside_it(passes):
    steps = *wave("x", "y"), op("Mul", ["x", 3], "a"), op("ReLU", ["a"], "b"), op("Mul", ["b", 5], "z")
    result = chef.optimize(recipe(*steps), passes)
    assert names(result) == ["y.angle.half", "y.angle", "y", "z"]
    assert chef.run(result, {"x": np.full((1, 32), -1, np.float32)})["z"].max() == -15


def test_what_follows_an_op_that_a_users_pass_lowers_is_verified():
    class Lower(chef.NodeTransform):
        matches = ("Mine",)

        def transform(self, node):
            return self.replace(node, "Abs", node.inputs)

    model = with_custom(custom(["x"], "c"), *product("c", "y"))
    assert types(chef.optimize(model, ["merge-factors", Lower])) == ["Abs", "Mul"]


def test_a_users_pass_that_undoes_one_of_chefs_is_stopped():
    class Unfuse(chef.NodeTransform):
        matches = ("Sub",)

        def transform(self, node):
            if node.activation == "NONE":
                return False
            [result] = node.outputs
            node.outputs = [self.graph.tensor(result, "raw")]
            self.graph.edit(node, fused_activation_function="NONE")
            self.graph.insert("ReLU", node.outputs, result)
            return True

    with pytest.raises(chef.ChefError, match="fuse-activation and unfuse still change"):
        chef.optimize(recipe(*clamped("x", "y")), ["fuse-activation", Unfuse])


def test_chef_test_fails_where_the_optimizer_would_leave_a_rewrite_out(tmp_path):
    (tmp_path / "wave.json").write_text(json.dumps(recipe(*wave("x", "y"), test={"optimize": {}})))
    [result] = results(tmp_path / "wave.json", "optimize").values()
    assert result.status == "failed" and result.failure.kind == "values"
