"""`chef test` runs the graph of every signature."""

import re
import shlex

import pytest

import chef
from tests.testing.common import ACCUMULATOR, backend, chain, cli, write

TWO = chain("Abs", "Sqrt") | {
    "graphs": {"second": chain("Neg", "Tanh", "Exp")},
    "signatures": {
        "first": {"graph": "main", "inputs": {"a": "x"}, "outputs": {"b": "t1"}},
        "de code": {"graph": "second", "inputs": {"a": "x"}, "outputs": {"b": "t2"}},
    },
}


def statuses(*arguments):
    return re.findall(r"(?m)^([A-Z]+) (\S+) \[(.*)\]$", cli("test", "-v", *arguments).stdout)


def test_a_signature_of_a_model_is_a_case_with_layers_of_its_own():
    chef.build(TWO).save("m.tflite")
    cases = ["m", "m-0-Abs", "m-1-Sqrt", "m-de_code", "m-de_code-0-Neg", "m-de_code-1-Tanh", "m-de_code-2-Exp"]
    assert [each for each in statuses("m.tflite", "--backend", "litert") if each[2] == "litert"] == [
        ("PASSED", name, "litert") for name in cases
    ]


@pytest.mark.parametrize("source", ["m.tflite", "m.yaml"])
def test_a_fault_in_another_signature_fails_and_its_commands_take_it_up(source):
    chef.build(write("m.yaml", TWO)).save("m.tflite")
    report = cli("test", source, "--backend", backend({"TANH": "SIN"}))
    assert report.exit_code == 1 and "FAILED m-de_code [" in report.stdout and "FAILED m [" not in report.stdout
    commands = {name: shlex.split(words) for name, words in re.findall(r"([a-z][a-z ]+): chef (.*)", report.stdout)}
    assert cli(*commands.pop("repeat")).exit_code == 1
    assert len(commands) == 1 + (source == "m.tflite")
    for command in commands.values():
        assert cli(*command).exit_code == 0
        assert [operator.code for operator in chef.build(command[-1]).operators()] == ["TANH"]


def test_the_optimized_form_of_a_signature_is_run_too():
    second = chain("Neg", "ReLU", "ReLU6")
    recipe = TWO | {"graphs": {"second": second}, "test": {"optimize": {"passes": ["merge-clamps"]}}}
    assert ("PASSED", "m-de_code", "litert, optimized") in statuses(write("m.yaml", recipe), "--backend", "litert")


def test_a_signature_that_needs_the_state_of_another_is_skipped():
    reading = {"operands": {"total": {"shape": [4]}}, "operations": ACCUMULATOR["operations"][1:3]}
    signatures = {"read": {"graph": "reading", "outputs": {"total": "total"}}}
    recipe = ACCUMULATOR | {"graphs": ACCUMULATOR["graphs"] | {"reading": reading}, "signatures": signatures}
    report = cli("test", write("m.yaml", recipe))
    assert report.exit_code == 0 and "1 skipped [chef]: it needs the state that another signature" in report.stdout
