"""Small models with the features that showing, comparing and cutting must mind."""

import numpy as np

import chef
from chef.model import Model, Operator, Subgraph, Tensor
from chef.model.types import FLOAT32


def op(kind, inputs, outputs="", **options):
    """Operands are a list, or handles in one string."""
    inputs = inputs.split() if isinstance(inputs, str) else inputs
    return {"type": kind, "inputs": inputs, "outputs": outputs.split()} | ({"options": options} if options else {})


def named(model, name, graph=0):
    return next(tensor for tensor in model.subgraphs[graph].tensors if tensor.name == name)


def codes(model, graph=0):
    return [operator.code for operator in model.subgraphs[graph].operators]


def residual():
    """int8: a convolution, a second one with a shortcut around it, a pool and a dense layer."""

    def int8(scale, **fields):
        return {"type": "int8", "quant": {"scale": scale, "zero_point": 0}, **fields}

    def weights(*shape):
        return int8(2**-7, shape=list(shape), uniform=[-127, 127])

    def bias(scale):
        return {"type": "int32", "shape": [4], "uniform": [-99, 99], "quant": {"scale": scale, "zero_point": 0}}

    return chef.build(
        {
            "operands": {
                "x": int8(2**-4, shape=[1, 6, 6, 2]),
                "w1": weights(4, 3, 3, 2),
                "w2": weights(4, 3, 3, 4),
                "w3": weights(4, 36),
                "b1": bias(2**-11),
                "b2": bias(2**-9),
                "first": int8(0.25),
                "second": int8(0.5),
                "sum": int8(0.75),
                "y": int8(2),
            },
            "operations": [
                op("Conv2D", "x w1 b1", "first", padding="SAME", activation="RELU"),
                op("Conv2D", "first w2 b2", "second", padding="SAME"),
                op("Add", "first second", "sum"),
                op(
                    "MaxPool2D",
                    "sum",
                    "pooled",
                    filter_width=2,
                    filter_height=2,
                    stride_w=2,
                    stride_h=2,
                    padding="VALID",
                ),
                op("FullyConnected", ["pooled", "w3", None], "y"),
            ],
            "outputs": ["y", "pooled"],
            "signatures": {"serve": {"inputs": {"image": "x"}, "outputs": {"scores": "y", "features": "pooled"}}},
        }
    )


def loops():
    """Two loops in a row, with their own graphs. The first doubles `x` twice; the second adds 1 three times."""
    state = {"i": {"type": "int32", "shape": [1]}, "x": {"shape": [2]}}

    def test(limit):
        return {"operands": state, "inputs": ["i", "x"], "operations": [op("Less", ["i", [limit]], "go")]}

    def step(kind, number):
        return {"operands": state, "operations": [op("Add", ["i", [1]], "j"), op(kind, ["x", [number]], "z")]}

    return chef.build(
        {
            "operands": {"zero": {"type": "int32", "values": [0]}, "x": {"shape": [2]}},
            "operations": [
                op("While", "zero x", "n doubled", cond="twice", body="double"),
                op("While", "zero doubled", "m y", cond="thrice", body="increase"),
            ],
            "outputs": ["y"],
            "graphs": {"twice": test(2), "double": step("Mul", 2.0), "thrice": test(3), "increase": step("Add", 1.0)},
        }
    )


def accumulator():
    """A variable starts at 10; each run gives its sum with relu(x), negated, and keeps the sum."""
    handle = op("VarHandle", [], "handle", shared_name="total")
    return chef.build(
        {
            "operands": {"x": {"shape": [2]}},
            "operations": [
                op("CallOnce", [], init_subgraph_index=1),
                op("ReLU", "x", "step"),
                handle,
                op("ReadVariable", "handle", "before"),
                op("Add", "before step", "after"),
                op("Neg", "after", "y"),
                op("AssignVariable", "handle after"),
            ],
            "graphs": {
                "init": {
                    "operands": {"start": {"values": [10.0, 10.0]}},
                    "operations": [handle, op("AssignVariable", "handle start")],
                }
            },
        }
    )


def chain(steps):
    """One operator after another, from "x" to "y". A step is a code, or a code and its constant operand."""
    last = Tensor("x", shape=(2,))
    graph = Subgraph([last], [], [last])
    for number, step in enumerate(steps):
        code, *values = [step] if isinstance(step, str) else step
        constants = [Tensor.constant(f"c{number}", np.full(2, value), FLOAT32) for value in values]
        result = Tensor(f"t{number}", shape=(2,))
        graph.tensors += [*constants, result]
        graph.operators.append(Operator(code, [last, *constants], [result], version=1))
        last = result
    last.name, graph.outputs = "y", [last]
    return Model([graph])
