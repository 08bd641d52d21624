"""Builds, passes and the runtime take their shapes from one engine. Expected shapes are LiteRT's, or by hand."""

import warnings
from contextlib import suppress

import numpy as np
import pytest

import chef
from chef.analysis.shapes import infer_shapes
from chef.ops.registry import all_chefs
from chef.recipe.suites import example_of
from chef.runtime.machine import ModelMachine
from tests import oracle

FILTER = {"shape": [4, 3, 3, 3], "gaussian": [0, 1]}


def one_op(kind, x, *others, **options):
    operation = {"type": kind, "inputs": ["x", *others], "output": "y", **({"options": options} if options else {})}
    return chef.build({"operands": {"x": x}, "operations": [operation]})


def varying(*shape, stored=1):
    return {"shape": [stored if size == -1 else size for size in shape], "shape_signature": list(shape)}


def sizes_in_a_pass(model):
    seen = []

    class Looks(chef.NodeTransform):
        def transform(self, node):
            seen.append(self.sizes(node.outputs[0]))
            return False

    chef.optimize(model, [Looks])
    return seen[-1]


def litert_shape(model, *shape):
    return oracle.litert(model, [np.zeros(shape, np.float32)])[0].shape


def test_a_convolution_with_a_varying_batch():
    model = one_op("Conv2D", {"shape": [-1, 8, 8, 3]}, FILTER, padding="VALID")
    [y] = model.subgraphs[0].outputs
    assert (y.shape, y.shape_signature) == ((1, 6, 6, 4), (-1, 6, 6, 4))
    assert chef.run(model, [np.zeros((5, 8, 8, 3), np.float32)])["y"].shape == litert_shape(model, 5, 8, 8, 3)
    y.shape, y.shape_signature = (2, 2), ()  # no declaration helps
    assert sizes_in_a_pass(model) == (-1, 6, 6, 4)
    with pytest.warns(chef.ChefWarning, match="is declared"):
        assert chef.Runtime(model).workloads[0].outputs[0].shape == (1, 6, 6, 4)


@pytest.mark.parametrize(("begin", "end", "other"), [(0, 100, 50), (500, 600, 1000)])
def test_a_slice_that_clips_does_not_fix_a_size(begin, end, other):
    model = one_op("StridedSlice", varying(-1, 2, stored=200), [begin, 0], [end, 2], [1, 1])
    assert litert_shape(model, 200, 2) != litert_shape(model, other, 2)
    assert sizes_in_a_pass(model) == (-1, 2)


def test_an_operand_that_fits_one_size_does_not_fix_the_others():
    model = one_op("Add", varying(-1, -1, stored=5), {"shape": [1, 5], "gaussian": [0, 1]})
    assert litert_shape(model, 3, 5) == (3, 5)
    assert sizes_in_a_pass(model)[0] == -1


def test_a_rank_that_depends_on_a_size_is_not_known():
    model = one_op("Squeeze", varying(-1, 3, stored=4))
    assert (litert_shape(model, 4, 3), litert_shape(model, 1, 3)) == ((4, 3), (3,))
    assert sizes_in_a_pass(model) is None


def test_a_build_follows_a_computed_shape_and_a_pass_does_not_count_on_it():
    operations = [
        {"type": "Shape", "inputs": ["x"], "output": "sizes"},
        {"type": "Reshape", "inputs": ["flat", "sizes"], "output": "y"},
    ]
    model = chef.build({"operands": {"x": {"shape": [2, 3]}, "flat": {"shape": [6]}}, "operations": operations})
    assert model.subgraphs[0].outputs[0].shape == (2, 3)
    assert sizes_in_a_pass(model) is None


def test_an_invalid_operator_is_a_problem_and_the_rest_goes_on():
    operations = [{"type": "Add", "inputs": ["x", "z"], "output": "a"}, {"type": "Abs", "inputs": ["x"], "output": "b"}]
    operands = {"x": {"shape": [2, 3]}, "z": {"shape": [4]}}
    model = chef.build({"operands": operands, "operations": operations}, check="off")
    shapes = infer_shapes(model)
    assert list(shapes.problems.values()) == ['"x" float32[2, 3] and "z" float32[4] do not broadcast']
    assert [shapes.extent(tensor).sizes for tensor in model.subgraphs[0].outputs] == [None, (2, 3)]


@pytest.mark.parametrize("op", [op for op in all_chefs() if op.has_kernel], ids=lambda op: example_of(op).stem)
def test_what_is_certain_holds_when_a_size_varies(op):
    """Each size of the op's example varies in turn, in all inputs that have it."""
    built = chef.cases(example_of(op))[0].build()
    for size in {1, *(size for tensor in built.subgraphs[0].inputs for size in tensor.shape)}:
        model = built.copy()
        graph = model.subgraphs[0]
        for tensor in graph.inputs:
            tensor.shape_signature = tuple(-1 if own == size else own for own in tensor.shape)
        shapes = infer_shapes(model)
        assert not shapes.problems
        for other in size, 1, 2, 7, 600:
            given = [tuple(other if own == size else own for own in tensor.shape) for tensor in graph.inputs]
            with suppress(*[chef.ChefError] * (other != size)), warnings.catch_warnings(action="ignore"):
                for declared, run in zip(graph.outputs, ModelMachine(model, "litert", 0).program(0, given).outputs):
                    if (sizes := shapes.extent(declared).sizes) is not None and -1 not in run.shape:
                        assert all(certain in (-1, real) for certain, real in zip(sizes, run.shape, strict=True))
