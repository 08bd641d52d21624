"""The attention and the caches of keys and values, against LiteRT."""

import numpy as np
import pytest
from ai_edge_litert.interpreter import Interpreter

import chef
from tests.oracle import assert_matches, assert_same, litert, litert_runs
from tests.recipe.recipes import written

ATTENTION = "odml.scaled_dot_product_attention"
CACHE = """
operands:
  p: {type: int64, shape: [2]}
  a: {shape: [1, 2, 1, 3]}
  b: {shape: [1, 2, 1, 3]}
operations:
  - {type: odml.update_kv_cache, inputs: [p, a, b], outputs: [k, v], options: {kv_cache_max: 5}}
  - {type: odml.update_kv_cache, inputs: [p, b, a], outputs: [k1, v1], options: {kv_cache_max: 5, layer_index: 1}}
"""
SIGNATURES = """
operands: {p: {type: int64, shape: [2]}, a: {shape: [1, 2, 1, 1]}}
operations: [{type: odml.update_kv_cache, inputs: [p, a, a], outputs: [k, v], options: {kv_cache_max: 4}}]
graphs:
  step:
    operands: {p: {type: int64, shape: [1]}, a: {shape: [1, 1, 1, 1]}}
    operations: [{type: odml.update_kv_cache, inputs: [p, a, a], outputs: [k, v], options: {kv_cache_max: 4}}]
signatures:
  prefill: {graph: main, inputs: {p: p, a: a}, outputs: {k: k}}
  decode: {graph: step, inputs: {p: p, a: a}, outputs: {k: k}}
"""
EXTERNAL = """
operands: {cache: {shape: [2, 4, 1, 2]}, p: {type: int32, shape: [3]}, new: {shape: [1, 3, 1, 2]}}
operations: [{type: odml.update_external_kv_cache, inputs: [cache, cache, p, new, new], outputs: [k, v]}]
"""


@pytest.fixture
def build(tmp_path):
    return lambda text: chef.build(written(tmp_path, text))


def attention(query, key, mask=None, value=None, **options):
    shapes = {"query": query, "key": key, "value": value or key} | ({"mask": mask} if mask else {})
    operands = {name: {"shape": shape} for name, shape in shapes.items()}
    return (
        f"operands: {operands}\noperations: [{{type: {ATTENTION}, inputs: {[*shapes]}, output: y, options: {options}}}]"
    )


def delegated(model, inputs):
    interpreter = Interpreter(model_content=bytes(model))
    interpreter.allocate_tensors()
    for detail, value in zip(interpreter.get_input_details(), inputs.values()):
        interpreter.set_tensor(detail["index"], value)
    interpreter.invoke()
    return interpreter.get_tensor(interpreter.get_output_details()[0]["index"])


@pytest.mark.parametrize(
    "recipe",
    [
        attention([2, 1, 6, 4], [2, 5, 2, 4], [1, 6, 1, 5], scale=-1),
        attention([2, 3, 2, 4], [1, 5, 1, 4], [2, 1, 3, 1], value=[1, 5, 1, 7], scale=0.03),
    ],
    ids=["grouped", "multi-query"],
)
def test_attention_is_that_of_literts_own_kernel(build, recipe):
    assert_matches(build(recipe))


@pytest.mark.parametrize(
    ("recipe", "warning"),
    [
        (attention([2, 3, 6, 4], [2, 5, 2, 4], [1, 1, 3, 5], scale=0.03), "mixes up the tokens"),
        (attention([1, 1, 2, 4], [1, 5, 2, 4], [1, 1, 1, 5], logit_cap=3), "ignores its logit_cap"),
        (attention([1, 3, 2, 4], [1, 5, 1, 4], scale=0.03), "needs a mask of rank 4"),
    ],
    ids=["tokens", "cap", "no-mask"],
)
def test_the_other_forms_are_xnnpacks(build, recipe, warning):
    with pytest.warns(chef.ChefWarning, match=warning):
        model = build(recipe)
    fixture = chef.fixture(model, arithmetic="xnnpack")
    fixture.check(delegated(model, fixture.inputs))


def test_the_bounds_of_attention_catch_a_scale_that_is_off_by_a_thousandth(build):
    right, wrong = (build(attention([1, 2, 2, 16], [1, 9, 1, 16], [1, 1, 1, 9], scale=s)) for s in (0.02, 0.02002))
    fixture = chef.fixture(right)
    fixture.check(litert(right, fixture.inputs))
    with pytest.raises(AssertionError, match="differ"):
        fixture.check(litert(wrong, fixture.inputs))


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        (attention([1, 1, 3, 4], [1, 5, 2, 4]), "a divisor of 3"),
        (attention([1, 1, 2, 4], [1, 5, 2, 4], [1, 1, 2, 5]), r"must broadcast to \[1, 2, 1, 5\]"),
        (attention([1, 1, 2, 4], [1, 5, 2, 4], value=[1, 4, 2, 4]), "only along their last axis"),
        (attention([1, 50000, 1, 1], [1, 50000, 1, 1], [1, 1, 1, 1]), "logits.*limit"),
        (CACHE.replace("max: 5}", "max: 1}"), "from 1 to 1 entries"),
        (CACHE.replace("index: 1", "index: 32"), "must be below num_layers"),
        (CACHE.replace("max: 5,", "max: 6,"), r"others are \[1, 5, 1, 3\]"),
    ],
)
def test_refusals(build, recipe, message):
    with pytest.raises(chef.ChefError, match=message):
        chef.run(build(recipe))


def at(runtime, start, sample=0):
    return runtime.draw_inputs({"p": np.array([start, start + 1])}, sample=sample)


def test_the_caches_fill_shift_and_are_reset(build):
    runtime = chef.Runtime(model := build(CACHE))
    samples = [at(runtime, start, number) for number, start in enumerate([0, 2, 4, 1, 7, 12, 9])]
    expected = litert_runs(model, samples)
    for inputs, outputs in zip(samples, expected):
        assert_same(runtime.run(inputs), outputs, tolerance=0)
    for start in 8, 18:
        with pytest.raises(chef.ChefError, match="can now be 9 to 17"):
            runtime.run(at(runtime, start))
    runtime.reset()
    assert_same(runtime.run(samples[0]), expected[0], tolerance=0)


def test_signatures_share_the_caches(build):
    runtime = chef.Runtime(build(SIGNATURES))
    runtime.run({"p": np.array([0, 1]), "a": np.float32([5, 6]).reshape(1, 2, 1, 1)}, signature="prefill")
    outputs = runtime.run({"p": np.array([2]), "a": np.float32([[[[7]]]])}, signature="decode")
    assert outputs["k"].ravel().tolist() == [5, 6, 7, 0]


def test_two_updates_of_one_layer_are_warned_of(build):
    with pytest.warns(chef.ChefWarning, match="later operator has the same layer_index"):
        build(CACHE.replace("index: 1", "index: 0"))


def test_optimizing_keeps_an_update_that_is_constant_or_unused(build):
    constant = CACHE.replace("shape: [2]", "shape: [2], values: [0, 1]").replace("1, 3]}", "1, 3], constant: 1}")
    assert len(chef.optimize(build(constant + "outputs: [k]")).subgraphs[0].operators) == 2


def test_external_positions_end_where_they_fall_and_must_be_in_range_until_then(build):
    runtime = chef.Runtime(model := build(EXTERNAL))
    for positions in [1, 1, 3], [2, 0, 9], [-2, 0, 1]:
        assert_matches(model, runtime.draw_inputs({"p": np.int32(positions)}), tolerance=0)
    for positions in [0, 1, 4], [-1, 0, 1]:
        with pytest.raises(chef.ChefError, match="out of range for an axis of 4"):
            runtime.run(runtime.draw_inputs({"p": np.int32(positions)}))
