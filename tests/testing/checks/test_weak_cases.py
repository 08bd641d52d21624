"""A case passes only if a backend that computes nothing would fail it."""

import pytest

from chef.testing.reports.wording import message_of
from tests.testing.common import backend, chain, cli, int8, one_op, result_on, script, write


def then(recipe, op, *more):
    last = recipe["operations"][-1]["output"]
    step = {"type": op, "inputs": [last, *more], "output": f"{last}_"}
    return recipe | {"operations": [*recipe["operations"], step]}


X = {"shape": [16]}
MENDED = {
    "dead": chain("ReLU", test={"inputs": {"x": {"uniform": [-5, -1]}}}),
    "zero inputs": chain("Cos", test={"inputs": {"x": {"constant": 0}}}),
    "saturated": one_op("Mul", "x", "x", x=int8(1, shape=[16]), y=int8(1 / 8)),
    "empty": then(one_op("Greater", "x", 100, x=X), "Where"),
    "one false": one_op("ReduceAll", "x", 0, x={"type": "bool", "shape": [64]}),
    "vanished": then(then(one_op("Mul", "x", 1e-20, x=X), "Add", list(range(1, 17))), "Softmax"),
    "times zero": then(chain("Abs"), "Mul", 0),
}


@pytest.mark.parametrize("name", MENDED)
def test_other_inputs_or_inner_tensors_mend_a_case(name):
    assert result_on("numpy", MENDED[name]).status == "passed"
    for lazy in backend(output="np.zeros_like(y)", file="zeros.py"), backend(input="np.zeros_like(x)", file="blind.py"):
        assert result_on(lazy, MENDED[name]).status == "failed"


def test_a_failure_says_which_run_it_is_of():
    blind = backend(input="np.zeros_like(x)")
    assert message_of(result_on(blind, MENDED["dead"])).startswith(
        'on other inputs, since the expected output "t0" is 0'
    )
    assert message_of(result_on(blind, MENDED["vanished"])).startswith("with every result as an output, since")


@pytest.mark.parametrize(
    ("recipe", "reason"),
    [
        (one_op("Mul", "x", 0, x=X), "is "),
        (one_op("Abs", "x", x={"shape": [0, 3]}), "is empty"),
        (one_op("Maximum", "x", [1e6 * n for n in range(1, 17)], x=X), "does not depend on the inputs"),
        (one_op("Add", "x", [100, -100] * 8, x=int8(1, shape=[16]), y=int8(1e-3)), "saturated"),
    ],
)
def test_what_stays_weak_is_not_passed(recipe, reason):
    result = result_on("numpy", recipe)
    assert result.status == "weak" and reason in result.note


def test_a_signal_within_the_allowed_steps_is_weak():
    recipe = one_op("Quantize", "x", x=int8(1, shape=[16]), y=int8(127, 40))
    assert result_on(backend(), recipe).status == "passed"
    assert result_on(backend(steps=1), recipe).status == "weak"


def test_a_weak_case_can_still_fail():
    assert result_on(backend(output="y + 1"), one_op("Mul", "x", 0, x=X)).status == "failed"


def test_an_op_that_by_definition_reads_no_values_passes():
    assert result_on("numpy", chain("Shape")).status == "passed"


def test_a_backend_that_cannot_show_inner_tensors_leaves_the_case_weak():
    code = """
        import chef
        class One(chef.Backend):
            def run(self, data, samples):
                if len(outputs := chef.run(data, samples[0])) > 1:
                    raise chef.Unsupported("one output only")
                return [list(outputs.values())]
    """
    script("one.py", code)
    assert result_on("one.py:One", MENDED["times zero"]).status == "weak"


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        (["abs.yaml", "--backend", "exec:sh -c 'exit 77'"], "exit 77' passed nothing: 1 skipped"),
        (["abs.yaml", "--backend", "numpy", "--backend", "compile:sh -c 'exit 77'"], "passed nothing: 1 skipped"),
        (["abs.yaml", "--optimizer", "sh -c 'exit 77' {in} {out}"], "the optimizer passed nothing: 1 skipped"),
        (["zero.yaml", "--backend", "numpy"], "numpy passed nothing: 1 weak"),
        (["zero.yaml", "--optimizer", "cp {in} {out}"], "the optimizer passed nothing: 1 weak"),
    ],
)
def test_a_run_in_which_nothing_passed_fails(flags, reason):
    write("abs.yaml", chain("Abs"))
    write("zero.yaml", one_op("Mul", "x", 0, x=X))
    result = cli("test", *flags)
    assert result.exit_code == 1
    assert result.stdout.rstrip().endswith(reason)
    assert cli("test", ".", "--backend", "numpy").exit_code == 0
