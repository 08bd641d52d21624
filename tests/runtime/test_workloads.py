import sys
import tracemalloc
import warnings

import numpy as np
import pytest

import chef
from chef.errors import Invalid, Unsupported
from chef.ops.registry import find
from tests.oracle import assert_matches, constant, tensor
from tests.runtime.graphs import assert_runs_match, named, outputs, simple


def chain(length, size=2):
    def main(g, x):
        one = constant("float32", 1)
        for _ in range(length):
            x = g.Add(x, one)
        return x

    return simple(main, tensor("float32", (size,)))


def peak_bytes(function):
    tracemalloc.start()
    try:
        function()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def runtime_calls(function):
    """How often functions of the runtime are called, without the kernels."""
    modules = []
    sys.setprofile(lambda frame, event, _: event == "call" and modules.append(frame.f_globals.get("__name__", "")))
    try:
        function()
    finally:
        sys.setprofile(None)
    return sum(name.startswith(("chef.runtime", "chef.analysis")) for name in modules)


@pytest.fixture
def prepared(monkeypatch):
    """`prepared(name)` is a list that grows whenever that op is prepared."""

    def watch(name):
        op, nodes = find(name), []
        prepare = op.prepare
        monkeypatch.setitem(vars(op), "prepare", lambda node: nodes.append(node) or prepare(node))
        return nodes

    return watch


def test_a_workload_shows_its_op_options_and_tensors():
    def main(g, x):
        return g.Add(x, x, out=named("y", "int8", (), 0.25, 1), fused_activation_function="RELU")

    (workload,) = chef.Runtime(simple(main, named("x", "int8", (2, 3), 0.5, -4))).workloads
    assert (workload.op, workload.options["fused_activation_function"]) == ("Add", "RELU")
    tensors = [(t.shape, t.type, t.scale, t.zero_point) for t in workload.inputs + workload.outputs]
    assert tensors == [((2, 3), "INT8", 0.5, -4)] * 2 + [((2, 3), "INT8", 0.25, 1)]
    assert repr(workload).endswith('-> "y" int8[2, 3] (scale 0.25, zero point 1)>')


def test_an_operator_is_prepared_once(prepared):
    additions = prepared("Add")
    runtime = chef.Runtime(chain(2))
    runtime.run(), runtime.reset(), runtime.trace()
    assert len(additions) == 2


@pytest.mark.parametrize("declared", [named("y", "float32", (5,)), named("y", "int32", (2,))], ids=str)
def test_a_declaration_that_disagrees_is_a_warning(declared):
    model = simple(lambda g, x: g.Add(x, x, out=declared), tensor("float32", (2,)))
    with pytest.warns(
        chef.ChefWarning, match=r'operator 0 \(Add\): "y" .* is declared, and the result is float32\[2\]'
    ):
        assert outputs(model, np.array([1, 2], np.float32)) == [[2, 4]]
    assert model.subgraphs[0].outputs[0].shape == declared.shape


def test_declarations_that_agree_or_say_nothing_give_no_warning():
    def main(g, x):
        return g.ReLU(g.ReLU(g.ReLU(x, out=x.like())), out=tensor("float32", (1,), shape_signature=(-1,)))

    with warnings.catch_warnings(action="error"):
        chef.run(simple(main, tensor("float32", (2,))))


@pytest.mark.parametrize(
    ("main", "error", "message"),
    [
        (lambda g, x: g.Delegate(g.ReLU(x)), Unsupported, r"operator 1 \(Delegate\): chef has no kernel"),
        (lambda g, x: g.Delegate(x, named("scratch")), Unsupported, "chef has no kernel"),
        (lambda g, x: g.Tanh(constant("bool", True)), Unsupported, r"operator 0 \(Tanh\): there is no kernel for"),
        (lambda g, x: g.Add(x), Invalid, r"it has 1 input, and Add takes \(input1, input2\)"),
        (lambda g, x: g.Add(x, named("lost")), chef.ChefError, 'uses "lost" .* no input, no constant and no earlier'),
        (lambda g, x: named("lost"), chef.ChefError, 'the list of outputs uses "lost"'),
    ],
)
def test_faults_show_when_the_runtime_is_prepared(main, error, message):
    with pytest.raises(error, match=message):
        chef.Runtime(simple(main, tensor()))


def test_a_fault_in_a_run_names_its_operator():
    model = simple(lambda g, i: g.Gather(g.ReLU(constant("float32", [1, 2])), i), tensor("int32"))
    with pytest.raises(Invalid, match=r"^operator 1 \(Gather\): .*7"):
        chef.run(model, [np.int32(7)])


def test_splits_and_reshapes_are_views():
    def main(g, x):
        flat = g.Reshape(x, constant("int32", [-1]))
        return g.Split(constant("int32", 0), flat, out=["float32"] * 2, num_splits=2)

    x, *results = chef.Runtime(simple(main, tensor("float32", (2, 4)))).trace().values()
    assert [np.shares_memory(x, result) for result in results] == [True] * 3


def test_tensors_are_freed_after_their_last_use():
    runtime, x = chef.Runtime(chain(30, size=2**18)), np.zeros(2**18, np.float32)
    assert peak_bytes(lambda: runtime.run([x])) < 2.5 * x.nbytes


def test_large_results_of_small_constants_are_not_kept():
    def main(g):
        filled = (g.Fill(constant("int32", [2**20]), constant("float32", n), out="float32") for n in range(8))
        return [g.ReduceMax(x, constant("int32", 0)) for x in filled]

    assert peak_bytes(lambda: outputs(simple(main))) < 2.5 * 2**22


def test_ten_thousand_operators():
    assert outputs(chain(10_000), np.array([0, 0.5], np.float32)) == [[10_000, 10_000.5]]


def test_work_is_linear_in_the_graph_and_a_step_is_one_call():
    def calls(length):
        model, x = chain(length), np.zeros(2, np.float32)
        runtime = chef.Runtime(model)
        return np.array([runtime_calls(lambda: chef.run(model)), runtime_calls(lambda: runtime.run([x]))])

    small, medium, large = calls(10), calls(110), calls(210)
    assert (large - medium == medium - small).all()
    assert (large - medium)[1] == 100


def test_a_shape_that_is_computed_from_shapes_is_known_before_a_run():
    def main(g, x):
        return g.Reshape(x, g.Add(g.Shape(x, out="int32", out_type="INT32"), constant("int32", [1, -1])))

    assert chef.Runtime(simple(main, tensor("float32", (2, 3)))).workloads[-1].outputs[0].shape == (3, 2)


def test_shapes_that_only_a_run_can_tell():
    model = simple(lambda g, x: g.ReLU(g.Gather(x, g.Where(x, out="int64"))), tensor("float32", (4,)))
    assert chef.Runtime(model).workloads[-1].outputs[0].shape == (-1,)
    assert_runs_match(model, [[np.array(x, np.float32)] for x in ([1, 0, -2, 3], [0, 0, 5, 0], [4, 0, 6, 7])])


def test_an_operator_is_prepared_again_when_a_value_that_it_asked_for_changes(prepared):
    transposes = prepared("Transpose")
    model = simple(lambda g, x, order: g.Transpose(x, order), tensor("int32", (2, 2)), tensor("int32", (2,)))
    x = np.array([[1, 2], [3, 4]], np.int32)
    assert_runs_match(model, [[x + n, np.array(order, np.int32)] for n, order in enumerate([[1, 0], [1, 0], [0, 1]])])
    assert len(transposes) == 2


def test_weights_that_are_inputs_may_change_in_place():
    model = simple(lambda g, x, w: g.FullyConnected(x, w), tensor("float32", (1, 2)), tensor("float32", (1, 2)))
    runtime, x, w = chef.Runtime(model), np.ones((1, 2), np.float32), np.ones((1, 2), np.float32)
    results = [runtime.run([x, w])]
    w[...] = 5
    results += [runtime.run([x, x]), runtime.run([x, w])]
    assert [result["t2"].item() for result in results] == [2, 2, 10]


def test_float16_is_computed_in_float32_and_rounded_after_each_operator():
    """The oracle is LiteRT on each operator in float32."""

    def dense(kind):
        return lambda g, x: g.FullyConnected(x, constant(kind, np.linspace(-1, 1, 12).astype("f2").reshape(3, 4)))

    def normalized(g, x):
        return g.L2Normalize(x)

    x = want = np.array([[0.1, -2.3, 1.7, 0.9]], np.float16)
    for step in dense("float32"), normalized:
        (want,) = assert_matches(simple(step, tensor("float32", want.shape)), [want.astype(np.float32)])
        want = want.astype(np.float16)
    (got,) = chef.run(
        simple(lambda g, x: normalized(g, dense("float16")(g, x)), tensor("float16", (1, 4))), [x]
    ).values()
    assert (got.dtype, got.tolist()) == (np.float16, want.tolist())


def test_an_epilogue_runs_in_its_operators_workload():
    model = simple(lambda g, x: g.ReLU6(g.Add(x, x)), tensor("float32", (3,)))
    add, relu = model.subgraphs[0].operators
    add.epilogue, add.outputs, model.subgraphs[0].operators = relu, relu.outputs, [add]
    assert outputs(model, np.array([-1, 2, 4], np.float32)) == [[0, 4, 6]]
    assert "Add+ReLU6" in repr(chef.Runtime(model).workloads)


def test_an_unknown_arithmetic():
    with pytest.raises(chef.ChefError, match='unknown arithmetic "tflite"'):
        chef.Runtime(chain(1), arithmetic="tflite")
