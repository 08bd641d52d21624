"""What converters and Vela write is right, though it stores 1 for a size, or no values for a tensor."""

import numpy as np
import pytest
import yaml

import chef
from tests import oracle

pytestmark = pytest.mark.filterwarnings("error")


def built(text):
    return chef.build(yaml.safe_load(text))


def test_an_unknown_op_may_have_scratch_space_and_a_known_one_may_not():
    text = """
    operands: {x: {shape: [4]}, scratch: {shape: [4]}, y: {shape: [4]}}
    inputs: [x]
    operations: [{%s, inputs: [scratch, x], output: y}]
    """
    assert [tensor.name for tensor in built(text % "type: Custom, custom_code: npu").subgraphs[0].inputs] == ["x"]
    with pytest.raises(chef.ChefError, match='"scratch" has no values'):
        built(text % "type: Add")


def test_a_result_of_an_unknown_op_may_be_stored_without_its_shape():
    model = built("""
    operands: {x: {shape: [1, 4]}, h: {shape: [], has_rank: false}, y: {shape: [4]}}
    operations:
      - {type: Custom, custom_code: Mystery, inputs: [x], output: h}
      - {type: Squeeze, inputs: [h], output: y, options: {squeeze_dims: [0]}}
    """)
    assert model.subgraphs[0].outputs[0].shape == (4,)


JOINED = """
operands:
  all: {shape: [10, 1, 32]}
  size: {type: int32, shape: [3]}
  item: {shape: [1, 1, 32]}
  head: {shape: %s}
  y: {shape: [-1, 1, 32]}
operations:
  - {type: Slice, inputs: [all, [0, 0, 0], size], output: head}
  - {type: Concatenation, inputs: [head, item], output: y, options: {axis: 0}}
"""


def test_varying_sizes_excuse_only_what_other_numbers_would_mend():
    assert built(JOINED % [-1, -1, -1]).subgraphs[0].outputs[0].shape_signature == (-1, 1, 32)
    with pytest.raises(chef.ChefError, match="may differ only along axis 0"):
        built(JOINED % [-1, -1, 31])


def test_one_of_several_varying_sizes_may_be_the_depth_of_a_product():
    model = built("""
    operands: {x: {shape: [8, 42, 64]}, w: {shape: [-1, -1, -1]}, y: {shape: [8, 42, -1]}}
    operations: [{type: BatchMatMul, inputs: [x, w], output: y}]
    """)
    assert oracle.litert(model, [np.ones((8, 42, 64), "f"), np.ones((8, 64, 5), "f")])[0].shape == (8, 42, 5)


@pytest.mark.parametrize(("window", "length"), [(2, 2), (300, 512), (512, 512), (20_000, 32_768)])
def test_a_window_gets_an_input_that_it_fits_in(window, length):
    model = built(f"""
    operands: {{x: {{shape: [1, 1, -1, 1]}}}}
    operations:
      - {{type: MaxPool2D, inputs: [x], output: y, options: {{filter_width: {window}, stride_w: 160}}}}
    """)
    assert model.subgraphs[0].outputs[0].shape_signature == (1, 1, -1, 1)
    fixture = chef.fixture(model)
    assert fixture.inputs["x"].shape == (1, 1, length, 1)
    oracle.assert_same(fixture.outputs, oracle.litert(model, fixture.inputs))
    with pytest.warns(chef.ChefWarning, match="its result is empty"):
        chef.run(model, [np.zeros((1, 1, window - 1, 1), np.float32)])


def test_a_result_that_is_always_empty_does_not_keep_the_window_from_fitting():
    model = built("""
    operands: {x: {shape: [1, 1, -1, 1]}}
    operations:
      - {type: Shape, inputs: [x], output: sizes}
      - {type: SplitV, inputs: [sizes, [4, 0], 0], outputs: [all, none]}
      - {type: MaxPool2D, inputs: [x], output: y, options: {padding: VALID, filter_width: 2, filter_height: 1}}
    """)
    assert chef.fixture(model).inputs["x"].shape == (1, 1, 2, 1)


def test_a_varying_size_is_drawn_to_match_the_weights():
    model = built("""
    operands: {x: {shape: [2, -1]}, y: {shape: [2, 3]}}
    operations: [{type: BatchMatMul, inputs: [x, {shape: [100, 3], gaussian: [0, 1]}], output: y}]
    """)
    assert chef.fixture(model).inputs["x"].shape == (2, 100)
