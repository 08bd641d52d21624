"""Specimens from recipes, and faulty backends that run in the tests' own process."""

import numpy as np
import yaml

import chef
from chef.fuzzing.recipes import recipe_text
from chef.fuzzing.reducing.starts import specimens_of
from chef.ops.registry import chef_of
from chef.testing.backends.runners import Runner
from chef.testing.cases import build_case
from chef.testing.fixtures.data import runs_needed

NET = """
operands: {image: {shape: [1, 9, 9, 20]}}
operations:
  - {type: Conv2D, inputs: [image, {shape: [24, 3, 3, 20], gaussian: [0, 0.1]}], output: a, options: {padding: SAME}}
  - {type: MaxPool2D, inputs: [a], output: b, options: {filter_width: 2, filter_height: 2, stride_w: 2, stride_h: 2}}
  - {type: Reshape, inputs: [b, [1, 384]], output: c}
  - {type: FullyConnected, inputs: [c, {shape: [6, 384], gaussian: [0, 0.1]}, [1, 2, 3, 4, 5, 6]], output: d}
  - {type: Softmax, inputs: [d], output: scores, options: {beta: 0.37}}
signatures: {serve: {inputs: {image: image}, outputs: {scores: scores}}}
metadata: {author: me}
"""


def specimen(recipe, **more):
    case = build_case((yaml.safe_load(recipe) if isinstance(recipe, str) else recipe) | more)
    return next(specimens_of(case.fixture(runs_needed(case.model))))


def ops(model):
    return [chef_of(operator).name for operator in model.operators()]


def find(model, name):
    return next((operator for operator in model.operators() if chef_of(operator).name == name), None)


def lines(reduced):
    return recipe_text(reduced, answers="litert").splitlines()


def spoiled(values):
    return values + np.abs(values).max() + 1 if values.dtype.kind == "f" else values ^ 64


class Faulty(Runner):
    """chef's answers, which `fault(model, tensor, values, run)` may change for each result. It may also raise."""

    def __init__(self, fault, timeout):
        super().__init__("faulty", timeout)
        self.fault = fault

    def run(self, fixture):
        model = chef.load(bytes(fixture.model))
        runtime, outputs = chef.Runtime(model), model.subgraphs[0].outputs
        answers = [runtime.run(list(sample.inputs.values())).values() for sample in fixture.samples]
        return [[self.fault(model, *pair, run) for pair in zip(outputs, each)] for run, each in enumerate(answers)]


def wrong_if(name, condition=lambda operator: True):
    """A fault of one op, which shows where its result is an output."""

    def fault(model, tensor, values, run):
        operator = next((operator for operator in model.operators() if tensor in operator.outputs), None)
        return spoiled(values) if operator and chef_of(operator).name == name and condition(operator) else values

    return fault
