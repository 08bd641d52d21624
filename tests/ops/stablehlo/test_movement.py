"""Values worked by hand from the StableHLO specification, and what a recipe must declare."""

import numpy as np
import pytest

import chef
from chef.errors import ChefError, Invalid, Unsupported
from chef.limits import LimitError
from tests.ops.stablehlo.test_elementwise import run
from tests.oracle import constant, tensor

GRID = [[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]]


def built(name, x, y, **options):
    operation = {"type": f"Stablehlo{name}", "inputs": ["x"] if x else [], "output": "y"}
    operands = {handle: operand for handle, operand in (("x", x), ("y", y)) if operand}
    return chef.build({"operands": operands, "operations": [operation | ({"options": options} if options else {})]})


@pytest.mark.parametrize(
    ("name", "operands", "options", "expected"),
    [
        ("Reshape", [[[1, 2, 3], [4, 5, 6]]], {}, [[1, 2], [3, 4], [5, 6]]),
        ("BroadcastInDim", [[[1, 2, 3]]], {"broadcast_dimensions": (2, 1)}, [[[1, 1], [2, 2], [3, 3]]] * 2),
        ("BroadcastInDim", [7], {}, [7, 7]),
        ("Transpose", [[[[1, 2], [3, 4], [5, 6]]]], {"permutation": (2, 0, 1)}, [[[1, 3, 5]], [[2, 4, 6]]]),
        ("Concatenate", [[[1, 2], [3, 4]], [[7, 8]]], {"dimension": 0}, [[1, 2], [3, 4], [7, 8]]),
        ("Slice", [GRID], {"start_indices": (1, 0), "limit_indices": (3, 4), "strides": (1, 3)}, [[4, 7], [8, 11]]),
        ("Slice", [GRID], {"start_indices": (2, 4), "limit_indices": (3, 4)}, [[]]),
        ("Slice", [7], {}, 7),
        ("DynamicSlice", [GRID, -1, 3], {"slice_sizes": (2, 2)}, [[2, 3], [6, 7]]),
        ("DynamicUpdateSlice", [GRID, [[-1, -2]], 2**40, -1], {}, [*GRID[:2], [-1, -2, 10, 11]]),
        ("DynamicUpdateSlice", [1, 2], {}, 2),
        ("Iota", [], {"iota_dimension": 0}, [[0, 0, 0], [1, 1, 1]]),
        ("Iota", [], {"iota_dimension": 1}, [[0, 1, 2], [0, 1, 2]]),
    ],
)
def test_values(name, operands, options, expected):
    operands = [constant("int64", values) for values in operands]
    assert run(name, operands, tensor("int64", np.shape(expected)), **options).tolist() == expected


def test_a_quantized_iota_counts_real_numbers():
    assert run("Iota", [], tensor("int8", [4], 0.5, 122)).tolist() == [122, 124, 126, 127]


@pytest.mark.parametrize(
    ("name", "shape", "options", "dimension"),
    [
        ("Transpose", [3, 4, 2], {"permutation": [1, 2, 0]}, 0),
        ("Reshape", [1, 2, 3, 2, 2], {}, 2),
        ("BroadcastInDim", [2, 4, 5, 3], {"broadcast_dimensions": [0, 3, 1]}, 3),
    ],
)
def test_the_scales_of_channels_follow_their_dimension(name, shape, options, dimension):
    x = {"type": "int8", "shape": [2, 3, 4], "quant": {"scale": [1, 2, 4], "quantized_dimension": 1}}
    quant = built(name, x, {"shape": shape}, **options).subgraphs[0].outputs[0].quant
    assert (list(quant.scale), quant.quantized_dimension) == ([1, 2, 4], dimension)


@pytest.mark.parametrize(
    ("name", "options", "text"),
    [
        ("Reshape", {}, 'its result "y" must declare a shape for the 6 elements'),
        ("BroadcastInDim", {"broadcast_dimensions": [0, 2]}, r"must declare a shape whose dimensions \[0, 2\]"),
        ("Iota", {}, "must declare a shape that has the dimension 0"),
        ("Convert", {}, 'its result "y" must declare a type'),
    ],
)
def test_a_result_that_only_its_declaration_can_tell(name, options, text):
    with pytest.raises(ChefError, match=text):
        built(name, name != "Iota" and {"shape": [2, 3]}, None, **options)


@pytest.mark.parametrize(("name", "x"), [("Convert", {"type": "int32", "shape": [3]}), ("Iota", None)])
def test_a_result_that_declares_only_its_shape_is_float32(name, x):
    """As in the brief recipes that were recovered before these ops had rules."""
    assert built(name, x, {"shape": [3]}).subgraphs[0].outputs[0].type == "FLOAT32"


@pytest.mark.parametrize(
    ("name", "others", "options", "text"),
    [
        ("BroadcastInDim", [], {"broadcast_dimensions": (0, 0)}, "must name distinct dimensions"),
        ("BroadcastInDim", [], {"broadcast_dimensions": (1, 0)}, r"can be broadcast from .*, and not \[3, 4\]"),
        ("Transpose", [], {"permutation": (-1, 0)}, "must name distinct dimensions below 2"),
        ("Concatenate", [], {"dimension": -1}, "has no such dimension"),
        ("Slice", [], {"start_indices": (0, 0), "limit_indices": (3, 5)}, "must lie between start_indices"),
        ("DynamicSlice", [0, 0], {"slice_sizes": (4, 1)}, "does not fit"),
        ("DynamicSlice", [[0, 0]], {"slice_sizes": (1, 1)}, "it has 1 start, and .* needs a scalar for each"),
        ("DynamicUpdateSlice", [[1], 0, 0], {}, "does not fit"),
    ],
)
def test_refusals(name, others, options, text):
    with pytest.raises(Invalid, match=text):
        run(name, [constant("int32", values) for values in (GRID, *others)], tensor("int32", (3, 4)), **options)


def test_a_concatenation_has_no_form_with_a_scale_for_each_channel():
    with pytest.raises(Unsupported, match="a scale for each channel"):
        run("Concatenate", [tensor("int8", [2], [1, 2])], tensor("int8"))


def test_a_huge_declared_result_is_refused():
    with pytest.raises(LimitError):
        run("Iota", [], tensor("int32", (1 << 30, 1 << 30)))


@pytest.mark.parametrize(
    ("name", "x", "options"),
    [
        ("Reshape", {"shape": [6, 10]}, {}),
        ("BroadcastInDim", {"shape": [4, 1]}, {"broadcast_dimensions": [1, 2]}),
        ("Iota", None, {"iota_dimension": 1}),
    ],
)
def test_a_declared_shape_shrinks_with_its_case(name, x, options):
    def has_two_results(fixture):
        graph = fixture.model.subgraphs[0]
        return graph.outputs[0].size > 1 and [operator.code[:9] for operator in graph.operators] == ["STABLEHLO"]

    reduced = chef.build(chef.reduce(built(name, x, {"shape": [3, 4, 5]}, **options), has_two_results))
    assert reduced.subgraphs[0].outputs[0].size == 2
