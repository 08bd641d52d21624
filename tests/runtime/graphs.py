"""Builds models of several operators and graphs without a recipe."""

import chef
from chef.analysis import rules
from chef.model import Model, Operator, Subgraph
from chef.model.types import TensorType
from chef.ops import registry
from tests import oracle
from tests.oracle import assert_same, tensor


class Graph:
    """`graph.Add(x, y)` appends an operator and gives its result, which has the type of the first operand.

    `out` is another type, a tensor, or a list of either for any number of results.
    """

    def __init__(self, *inputs):
        self.inputs, self.operators = list(inputs), []

    def __getattr__(self, name):
        op = registry.find(name)

        def append(*inputs, out=None, **options):
            wanted = out if isinstance(out, list) else [out or inputs[0].type]
            results = [tensor(item) if isinstance(item, str | TensorType) else item for item in wanted]
            table = op.table if options or op.table != "ReshapeOptions" else None
            self.operators.append(Operator(op.code, list(inputs), results, options if table else None, table))
            return results if isinstance(out, list) else results[0]

        return append

    def giving(self, *outputs):
        used = [item for operator in self.operators for item in operator.tensors()]
        tensors = list(dict.fromkeys([*self.inputs, *used, *outputs]))
        for number, item in enumerate(tensors):
            item.name = item.name or f"t{number}"
        return Subgraph(tensors, self.operators, self.inputs, list(outputs))


def graph(function, *inputs):
    """`function(graph, *inputs)` gives the output, or a list of them."""
    builder = Graph(*inputs)
    outputs = function(builder, *inputs)
    return builder.giving(*outputs) if isinstance(outputs, list) else builder.giving(outputs)


def model_of(*graphs, **fields):
    for number, subgraph in enumerate(graphs[1:], 1):
        subgraph.name = f"g{number}"
    model = Model(list(graphs), **fields)
    rules.assign_versions(model)
    return model


def simple(function, *inputs):
    return model_of(graph(function, *inputs))


def named(name, kind="float32", shape=(), *quantization, **fields):
    return tensor(kind, shape, *quantization, **fields).like(name=name)


def outputs(model, *inputs, **arguments):
    """As nested lists."""
    return [value.tolist() for value in chef.run(model, list(inputs) or None, **arguments).values()]


def assert_runs_match(model, samples, arithmetic="litert"):
    """One runtime gives what one interpreter gives, run after run."""
    runtime = chef.Runtime(model, arithmetic=arithmetic)
    expected = (oracle.litert_runs if arithmetic == "litert" else oracle.tflm_runs)(model, samples)
    for inputs, want in zip(samples, expected, strict=True):
        assert_same(runtime.run(inputs), want)


def loop(cond, body, *inputs):
    """A model of one While, whose graphs take the same types and shapes as it does."""
    main = graph(
        lambda g, *xs: g.While(*xs, out=[x.type for x in xs], cond_subgraph_index=1, body_subgraph_index=2), *inputs
    )
    return model_of(main, *(graph(function, *(x.like() for x in inputs)) for function in (cond, body)))
