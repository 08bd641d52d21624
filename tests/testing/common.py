"""Recipes and outside programs that the tests of fixtures and of `chef test` share."""

import shlex
import sys
import textwrap
from pathlib import Path

import yaml
from click.testing import CliRunner

from chef.cli.main import main
from chef.testing.session import run_tests
from chef.testing.settings import Settings


def int8(scale, zero_point=0, **fields):
    return {"type": "int8", "quant": {"scale": scale, "zero_point": zero_point}, **fields}


def conv(weights="int8", **options):
    reach = 127 if weights == "int8" else 7
    scales = [scale / reach for scale in (0.2, 0.35, 0.5)]
    return {
        "operands": {
            "x": int8(0.05, -3, shape=[1, 7, 6, 3]),
            "w": {"type": weights, "shape": [3, 3, 3, 3], "uniform": [-reach, reach], "quant": {"scale": scales}},
            "b": {"type": "int32", "values": [40, -70, 9], "quant": {"scale": [0.05 * scale for scale in scales]}},
            "y": int8(0.06, -20),
        },
        "operations": [{"type": "Conv2D", "inputs": ["x", "w", "b"], "output": "y", "options": options}],
    }


def chain(*ops, shape=(2, 8), **more):
    """Float ops of one operand, from x through t0, t1 and so on."""
    names = ["x", *(f"t{number}" for number in range(len(ops)))]
    operations = [{"type": op, "inputs": [x], "output": y} for op, x, y in zip(ops, names, names[1:])]
    return {"operands": {"x": {"shape": list(shape)}}, "operations": operations, **more}


# y is the sum of all inputs so far.
ACCUMULATOR = {
    "operands": {"x": {"shape": [4]}, "total": {"shape": [4]}},
    "operations": [
        {"type": "CallOnce", "inputs": [], "outputs": [], "options": {"init_subgraph_index": 1}},
        {"type": "VarHandle", "inputs": [], "output": "v", "options": {"shared_name": "v"}},
        {"type": "ReadVariable", "inputs": ["v"], "output": "total"},
        {"type": "Add", "inputs": ["total", "x"], "output": "y"},
        {"type": "AssignVariable", "inputs": ["v", "y"], "outputs": []},
    ],
    "outputs": ["y"],
    "graphs": {
        "start": {
            "operands": {"zeros": {"values": [0.0] * 4}},
            "operations": [
                {"type": "VarHandle", "inputs": [], "output": "v", "options": {"shared_name": "v"}},
                {"type": "AssignVariable", "inputs": ["v", "zeros"], "outputs": []},
            ],
        }
    },
}


def write(path, recipe):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(yaml.safe_dump(recipe, sort_keys=False))
    return path


def script(name, code, needs_packages=False):
    """The command that runs this Python code, which is saved in the current folder."""
    Path(name).write_text(textwrap.dedent(code))
    return shlex.join([sys.executable, *([] if needs_packages else ["-S"]), name])


def cli(*arguments):
    runner = CliRunner()
    runner.mix_stderr = False  # click keeps the streams apart by itself from 8.2 on
    return runner.invoke(main, [*map(str, arguments)], catch_exceptions=False)


_ALTERING = """
import numpy as np
import chef

class Altering(chef.Backend):
    {attributes}
    def run(self, data, samples):
        model = chef.load(data)
        codes = [operator.code for operator in model.operators()]
        if {refused!r} in codes:
            raise chef.Unsupported("it has no " + {refused!r})
        for operator in model.operators():
            if operator.code in {swaps!r}:
                operator.code, operator.options, operator.options_table = {swaps!r}[operator.code], None, None
        runtime = chef.Runtime(model)
        return [[{output} for y in runtime.run([{input} for x in inputs]).values()] for inputs in samples]
"""


def backend(swaps=None, refused="", input="x", output="y", file="altering.py", **attributes):  # noqa: A002
    """The name of a backend that runs chef with other ops for some, and with these expressions for its ends."""
    stated = "; ".join(f"{name} = {value!r}" for name, value in attributes.items())
    code = _ALTERING.format(attributes=stated, refused=refused, swaps=swaps or {}, input=input, output=output)
    Path(file).write_text(code)
    return f"{file}:Altering"


def result_on(name, recipe, **settings):
    """That of a backend, for a recipe of one case."""
    results = list(run_tests([write("case.yaml", recipe)], Settings((name,), **settings)))
    assert [result.status for result in results if result.check == "chef"] == ["passed"]
    return results[-1]


def one_op(name, *inputs, options=None, **operands):
    operation = {"type": name, "inputs": list(inputs), "output": "y", "options": options or {}}
    return {"operands": operands, "operations": [operation]}
