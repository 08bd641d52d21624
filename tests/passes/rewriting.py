"""Short recipes, and the check that LiteRT gives the same outputs before and after."""

import chef
from chef.ops.registry import chef_of
from chef.passes import pipeline
from tests.oracle import assert_same, litert


def op(kind, inputs, output, **options):
    results = {"outputs": output} if isinstance(output, list) else {"output": output}
    return {"type": kind, "inputs": inputs, **results, **({"options": options} if options else {})}


def floats(*shape):
    return {"shape": list(shape), "gaussian": [0, 0.5]}


def build(*operations, operands=None, x=(1, 3, 3, 2), **fields):
    operands = {"x": {"shape": list(x)}, **(operands or {})}
    return chef.build({"operands": operands, "operations": list(operations), **fields})


def conv(x="x", output="h", **options):
    return op("Conv2D", [x, floats(2, 2, 2, 2), [0.5, -1]], output, **options)


def types(model):
    return [chef_of(operator).name for operator in model.operators()]


def optimized(model, passes=None, inputs=None, oracle=litert):
    """The new model and the report. The oracle must agree on the two models."""
    before = bytes(model)
    result, report = pipeline.optimize(model, passes)
    assert bytes(model) == before
    inputs = chef.Runtime(model).draw_inputs() if inputs is None else inputs
    assert_same(oracle(result, inputs), oracle(model, inputs), pipeline.TOLERANCE)
    return result, report


def reasons(report):
    return "\n".join(map(str, report.declined))
