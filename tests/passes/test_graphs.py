"""A graph goes with its last call, and the others keep their callers."""

import pytest
import yaml

import chef
from tests import oracle

CALLS = """
operands: {x: {shape: [3]}}
operations:
  - {type: StablehloComposite, inputs: [x], outputs: [unused], options: {decomposition: outer}}
  - {type: StablehloComposite, inputs: [x], outputs: [y], options: {decomposition: used}}
outputs: [y]
graphs:
  outer:
    operands: {x: {shape: [3]}}
    operations: [{type: StablehloComposite, inputs: [x], output: y, options: {decomposition: inner}}]
  inner: {operands: {x: {shape: [3]}, y: {shape: [3]}}, operations: [{%s, inputs: [x], output: y}]}
  spare: {operands: {x: {shape: [3]}}, operations: [{type: Sin, inputs: [x], output: y}]}
  used: {operands: {x: {shape: [3]}}, operations: [{type: Abs, inputs: [x], output: y}]}
  entry: {operands: {x: {shape: [3]}}, operations: [{type: Exp, inputs: [x], output: y}]}
signatures:
  other: {graph: entry, inputs: {a: x}, outputs: {b: y}}
"""


def test_the_graphs_of_a_dead_call_go_and_one_that_was_never_called_stays():
    before = chef.build(yaml.safe_load(CALLS % "type: Neg"))
    after = chef.optimize(before)
    assert [graph.name for graph in after.subgraphs] == ["main", "spare", "used", "entry"]
    assert (after.signatures[0].subgraph, len(after.subgraphs[0].operators)) == (3, 1)
    inputs = chef.Runtime(before).draw_inputs()
    oracle.assert_same(oracle.litert(after, inputs), [abs(inputs["x"])])


@pytest.mark.filterwarnings("ignore::chef.ChefWarning")
def test_a_call_stays_if_it_reaches_an_op_that_may_have_side_effects():
    before = chef.build(yaml.safe_load(CALLS % "type: Custom, custom_code: Log"))
    assert bytes(chef.optimize(before)) == bytes(before)
