"""What `precision` makes of a recipe. Scales are worked out by hand, and LiteRT runs the results."""

import hashlib
import os
import subprocess
import sys

import numpy as np
import pytest
import yaml

import chef
from chef.numerics import affine
from chef.passes.precision.calibration import on_grid
from chef.recipe.opening import open_model
from chef.recipe.suites import suite_folder
from chef.testing.backends.builtin import XNNPACK
from tests import oracle

pytestmark = pytest.mark.filterwarnings("error")

DENSE = """
operands:
  x: {shape: [2, 2]}
  w: {values: [[1.27, -0.5], [0.1, -0.254]]}
  b: {values: [1, -0.5]}
operations:
  - {type: FullyConnected, inputs: [x, w, b], output: y}
test:
  inputs: {x: {values: [[-1, 4.1], [0, 1]]}}
"""
CONV = """
operands:
  x: {shape: [1, 5, 5, 4]}
  w: {shape: [4, 3, 3, 4], gaussian: [0, 0.2]}
  b: {shape: [4], gaussian: [0, 1]}
operations:
  - {type: Conv2D, inputs: [x, w, b], output: h, options: {padding: SAME}}
  - {type: ReLUN1To1, inputs: [h], output: y}
"""


def recipe(text, precision, **stated):
    """Each keyword adds fields to the operand of that name."""
    fields = yaml.safe_load(text) | {"precision": precision}
    for name, more in stated.items():
        fields["operands"][name] = fields["operands"].get(name, {}) | more
    return fields


def chain(precision, *operations, **stated):
    """Operations are written as "Type input... result", and x is an input."""
    listed = [{"type": kind, "inputs": names, "output": y} for kind, *names, y in map(str.split, operations)]
    return recipe("operands: {x: {shape: [4, 8]}}", precision, **stated) | {"operations": listed}


def build(fields):
    """The model, which LiteRT must run as chef does, and its tensors by name."""
    model = chef.build(fields)
    oracle.assert_matches(model)
    return model, {tensor.name: tensor for tensor in model.subgraphs[0].tensors}


def pair(tensor):
    return tensor.scale, tensor.zero_point


def error_share(fields, samples=1):
    """How far LiteRT's answer for the model is from its answer for the float32 form."""
    built = open_model(fields)
    graph, wide = built.model.subgraphs[0], chef.Runtime(built.in_float32.model)
    real = [[*wide.draw_inputs(built.in_float32.test_inputs(sample=n), sample=n).values()] for n in range(samples)]
    given = [[affine.to_stored(x, t) if t.is_quantized else x for x, t in zip(xs, graph.inputs)] for xs in real]
    got, wanted = (np.array(oracle.litert_runs(*run)) for run in ((built.model, given), (wide.model, real)))
    got = affine.to_real(got, graph.outputs[0]) if graph.outputs[0].is_quantized else got
    return np.abs(got - wanted).max() / np.abs(wanted).max()


def test_int8_follows_the_specification():
    _, t = build(recipe(DENSE, "int8"))
    assert pair(t["x"]) == (pytest.approx(5.1 / 255), -128 + 50)
    assert (t["w"].quant.scale, t["w"].quant.zero_point) == (pytest.approx((0.01, 0.002)), (0, 0))
    assert t["w"].values().tolist() == [[127, -50], [50, -127]]
    assert (t["b"].type, t["b"].quant.scale) == ("INT32", pytest.approx((0.0002, 0.00004)))
    assert t["b"].values().tolist() == [5000, -12500]
    # The results go from -2.32 to 0.5, and the grid has steps of 1/32 there.
    assert pair(t["y"]) == (pytest.approx((75 / 32 + 0.5) / 255), 82)


def test_uint8_has_one_asymmetric_scale_for_the_weights():
    _, t = build(recipe(DENSE, "uint8"))
    assert pair(t["x"]) == (pytest.approx(0.02), 50)
    assert pair(t["w"]) == (pytest.approx(1.77 / 255), 72)
    assert t["b"].scale == pytest.approx(0.02 * 1.77 / 255)


@pytest.mark.parametrize(("stated", "kind"), [({}, "INT64"), ({"type": "int32"}, "INT32")])
def test_int16_and_the_options_and_version_of_its_bias(stated, kind):
    model, t = build(recipe(DENSE, "int16", b=stated))
    assert pair(t["x"]) == (pytest.approx(4.1 / 32767), 0)
    assert (t["w"].type, t["b"].type, t["y"].zero_point) == ("INT8", kind, 0)
    (operator,) = model.operators()
    assert (operator.options["quantized_bias_type"], operator.version) == (kind, 11)


def test_derived_options_follow_the_final_types_unless_they_are_stated():
    add = chain("int16", "Add x x y")
    assert next(chef.build(add).operators()).options["pot_scale_int16"] is False
    add["operations"][0]["options"] = {"pot_scale_int16": True}
    with pytest.warns(chef.ChefWarning, match="set pot_scale_int16 to false"):
        assert next(chef.build(add).operators()).options["pot_scale_int16"] is True
    cast = chain("float16", "Cast x y")
    cast["operations"][0]["options"] = {"in_data_type": "float32", "out_data_type": "int32"}
    (operator,) = build(cast)[0].operators()
    assert (operator.options, operator.version) == ({"in_data_type": "FLOAT16", "out_data_type": "INT32"}, 5)


@pytest.mark.parametrize(
    ("stated", "scales", "values"),
    [
        ({"type": "int4"}, (1.27 / 7, 0.254 / 7), [[7, -3], [3, -7]]),
        ({"quant": {"per_channel": False}}, (0.01,), [[127, -50], [10, -25]]),
        ({"quant": {"scale": 0.02}}, (0.02,), [[63, -25], [5, -13]]),
        ({"quant": {"scale": [0.1, 0.01]}}, (0.1, 0.01), [[13, -5], [10, -25]]),
        ({"quant": {"min": -2.54, "max": 1}}, (0.02,), [[63, -25], [5, -13]]),
    ],
)
@pytest.mark.parametrize("precision", ["int8", "int8-weights"])
def test_what_weights_state_is_kept(precision, stated, scales, values):
    fields = recipe(DENSE, precision, w=stated)
    fields["operands"]["w"]["values"][0][0] = 1.269999  # off the tie
    _, t = build(fields)
    assert (t["w"].quant.scale, t["w"].values().tolist()) == (pytest.approx(scales, rel=1e-5), values)


@pytest.mark.parametrize(
    ("quant", "wanted"),
    [
        ({"scale": 0.5, "zero_point": 3}, (0.5, 3)),
        ({"min": -10, "max": 41}, (0.2, -78)),
        ({"zero_point": 0}, (4.1 / 127, 0)),
        ({"scale": 0.05}, (0.05, -31)),  # the middle of the range, 1.55, is the middle of the type
    ],
)
def test_what_an_activation_states_is_kept_and_the_rest_calibrated(quant, wanted):
    fields = recipe(DENSE, "int8", x={"quant": quant})
    assert pair(build(fields)[1]["x"]) == pytest.approx(wanted, abs=1e-7)


def test_float32_is_the_recipe_without_what_it_states_about_integers():
    fields = recipe(DENSE, "float32", w={"type": "int4"}, b={"type": "int32"}, y={"quant": {"scale": 2}})
    assert bytes(chef.build(fields)) == bytes(chef.build(yaml.safe_load(DENSE)))
    assert bytes(open_model(fields | {"precision": "int16"}).in_float32.model) == bytes(chef.build(fields))


@pytest.mark.parametrize("suffix", [".yaml", ".recipe"])
def test_a_recovered_float_model_takes_a_precision(suffix, tmp_path):
    fields = recipe(CONV, "float32", x={"name": "serving:0"})
    chef.recover(chef.build(fields), brief=True).save(path := tmp_path / f"net{suffix}")
    path.write_text(path.read_text() + '\nprecision: "int8"\n')
    built = open_model(path)
    assert [t.name for d in (built, built.in_float32) for t in d.model.subgraphs[0].inputs] == ["serving:0"] * 2
    assert {str(tensor.type) for tensor in built.model.subgraphs[0].tensors} == {"int8", "int32"}
    oracle.assert_matches(built.model)


def test_a_stated_version_stays_with_a_warning():
    fields = chain("int8", "Abs x y", y={"quant": {"quantized_dimension": 0}})
    fields["operations"][0]["version"] = 1
    with pytest.warns(chef.ChefWarning, match="it states version 1, and in int8 it needs 2"):
        (operator,) = chef.build(fields).operators()
    assert (operator.version, len(operator.outputs[0].scales)) == (1, 1)


def test_integers_that_are_no_real_numbers_stay():
    text = """
    operands:
      image: {type: uint8, shape: [2, 6]}
      places: {type: int16, values: [1, 0]}
      order: {type: int16}
    operations:
      - {type: Reshape, inputs: [image, [3, 4]], output: rows}
      - {type: Cast, inputs: [rows], output: real, options: {out_data_type: float32}}
      - {type: Gather, inputs: [real, places], output: picked}
      - {type: TopKV2, inputs: [picked, 2], outputs: [best, order]}
    """
    kinds = {t.name: str(t.type) for t in chef.build(recipe(text, "float16")).subgraphs[0].tensors}
    assert [kinds[name] for name in ("image", "places", "order", "best")] == ["uint8", "int16", "int16", "float16"]


def test_a_softmax_result_that_states_int16_gets_the_fixed_scale_of_that_form():
    _, t = build(chain("int8", "Softmax x y", y={"type": "int16"}))
    assert (t["x"].type, pair(t["y"])) == ("INT8", (2**-16, -32768))


def test_test_values_are_real_numbers_and_the_build_gives_stored_ones():
    fields = recipe(DENSE, "int8", y={"quant": {"scale": 0.1, "zero_point": 10}})
    fields["test"]["outputs"] = {"y": {"values": [[-2.32, -1.6414], [0.5, -0.754]]}}
    built = open_model(fields)
    oracle.assert_same(built.test_inputs(), [np.int8([[-128, 127], [-78, -28]])])
    oracle.assert_same({t.name: x for t, x in built.test.outputs().items()}, [np.int8([[-13, -6], [15, 2]])])
    oracle.assert_same(built.in_float32.test_inputs(), [np.float32([[-1, 4.1], [0, 1]])])
    oracle.assert_same(open_model(fields | {"precision": "float16"}).test_inputs(), [np.float16([[-1, 4.1], [0, 1]])])


def test_float16_weights_get_one_dequantize_each():
    fields = recipe(DENSE, "float16-weights")
    fields["operations"].append({"type": "FullyConnected", "inputs": ["y", "w", "b"], "output": "z"})
    model, t = build(fields)
    assert [(operator.code, operator.version) for operator in model.operators()] == [
        *[("DEQUANTIZE", 3)] * 2,
        *[("FULLY_CONNECTED", 1)] * 2,
    ]
    assert [name for name in t if t[name].type == "FLOAT16"] == ["w", "b"]
    assert len(t) == 7
    assert error_share(fields) < 1e-3


def test_int8_weights_leave_other_ops_in_float32():
    fields = recipe(CONV, "int8-weights")
    fields["operations"][1] = {"type": "PRelu", "inputs": ["h", [0.1, 0.2, 0.3, 0.4]], "output": "y"}
    assert [name for name, tensor in build(fields)[1].items() if tensor.type != "FLOAT32"] == ["w"]


def test_a_shared_constant_is_copied_only_where_it_must_differ():
    fields = chain(
        "int8",
        "FullyConnected x w b h",
        "FullyConnected h w b y",
        w={"shape": [8, 8], "gaussian": [0, 1]},
        b={"shape": [8], "gaussian": [0, 10]},
    )
    model, t = build(fields)
    assert [[tensor.name for tensor in op.inputs] for op in model.operators()] == [["x", "w", "b"], ["h", "w", "b_2"]]
    np.testing.assert_allclose(t["b_2"].scales, t["h"].scale * t["w"].scales, rtol=1e-6)
    assert error_share(fields) < 0.03


@pytest.mark.parametrize("row", [[0, 0], [1e-12, -1e-12]])
@pytest.mark.parametrize("precision", ["int8", "int16"])
def test_a_channel_of_tiny_weights_keeps_its_bias(row, precision):
    assert error_share(recipe(DENSE, precision, w={"values": [[0.1, 0.2], row]}, b={"type": "int32"})) < 0.01


@pytest.mark.parametrize("precision", ["int8", "uint8", "int16"])
def test_weights_that_are_inputs_and_the_layout_nchw(precision):
    fields = recipe(CONV, precision, x={"shape": [1, 4, 5, 5]})
    fields["operands"]["w"] = {"shape": [4, 3, 3, 4]}
    fields["operations"] = [fields["operations"][0] | {"layout": "NCHW"}]
    _, t = build(fields)
    assert (len(t["w"].quant.scale), t["w"].type) == (1, "UINT8" if precision == "uint8" else "INT8")
    assert error_share(fields) < 0.02


@pytest.mark.parametrize("precision", ["int8", "uint8"])
@pytest.mark.parametrize("outputs", [["y"], ["y", "h"]])
def test_a_clamp_shares_the_whole_range_of_its_receiver(precision, outputs):
    model, t = build(recipe(CONV, precision) | {"outputs": outputs})
    assert pair(t["h"]) == pair(t["y"])
    assert t["y"].scale * 255 > 20
    assert len([*chef.optimize(model).operators()]) == len(outputs)


@pytest.mark.parametrize("name", ["h", "y"])
def test_either_may_state_the_shared_range(name):
    _, t = build(recipe(CONV, "int8", **{name: {"quant": {"min": -2, "max": 3.1}}}))
    assert pair(t["h"]) == pair(t["y"]) == (pytest.approx(0.02), -28)


def test_a_clamp_has_its_own_range_beside_another_consumer_or_a_fixed_scale():
    _, t = build(chain("int8", "Add x x h", "ReLU h y", "Abs h z", "Tanh x squashed", "ReLU squashed positive"))
    assert t["y"].zero_point == t["positive"].zero_point == -128
    assert (abs(t["h"].zero_point) < 2, pair(t["squashed"])) == (True, (1 / 128, 0))


def test_a_fixed_scale_reaches_all_that_share_it():
    fields = chain("int8", "Logistic x a", "Maximum a z y", z={"shape": [8]})
    with pytest.warns(
        chef.ChefWarning,
        match='"z" goes from -7.* to 7.*fixed scale of "a" int8 holds -0.00195 to 0.998; put .* after "a"',
    ):
        _, t = build(fields)
    assert pair(t["z"]) == pair(t["y"]) == (1 / 256, -128)


def test_a_mul_by_one_frees_a_group_from_a_fixed_scale():
    fields = chain("int8", "Logistic x a", "Mul a one b", "Maximum b x y", one={"values": 1})
    assert error_share(fields) < 0.01


@pytest.mark.parametrize("precision", ["int8", "uint8"])
@pytest.mark.parametrize("name", ["Add", "Sub"])
def test_a_tiny_addend_has_a_scale_that_xnnpack_takes(name, precision):
    fields = chain(precision, f"{name} x epsilon y", epsilon={"values": 1e-5})
    model, t = build(fields)
    assert t["epsilon"].scale == t["y"].scale / 1024
    XNNPACK().run(bytes(model), [[*chef.Runtime(model).draw_inputs().values()]])
    fields["operands"]["epsilon"]["quant"] = {"min": 0, "max": 2.55e-5}
    model, t = build(fields)
    assert t["epsilon"].scale == pytest.approx(1e-7)
    with pytest.raises(chef.Unsupported, match="XNNPACK leaves"):
        XNNPACK().run(bytes(model), [[*chef.Runtime(model).draw_inputs().values()]])


def test_calibration_draws_from_the_range_that_an_input_states():
    _, t = build(chain("int8", "Add x x y", x={"quant": {"min": 0, "max": 100}}))
    assert pair(t["y"]) == (pytest.approx(200 / 255), -128)
    _, t = build(chain("int16", "Add x x y", x={"quant": {"scale": 1}}))
    assert t["y"].scale == pytest.approx(2, rel=0.02)


def test_seeded_inputs_keep_to_the_calibrated_part_of_a_wider_range():
    model, t = build(chain("int8", "Maximum x far top", "Mul x x y", far={"values": 100}))
    assert t["x"].scale == pytest.approx(108 / 255, rel=0.01)
    drawn = affine.to_real(chef.Runtime(chef.load(bytes(model))).draw_inputs()["x"], t["x"])
    assert [drawn.min(), drawn.max()] == pytest.approx([-8, 8], abs=0.25)


def test_state_builds_up_over_the_samples():
    fields = recipe((suite_folder("ops") / "CallOnce.yaml").read_text(), "int8")
    del fields["matrix"]
    fields["test"] = {"inputs": {"x": {"constant": 2}}}
    model, t = build(fields)
    assert pair(t["before"]) == pair(t["after"]) == (pytest.approx((30 + 16 * 2) / 255), -128)
    assert pair(model.subgraphs[1].tensors[0]) == pair(t["after"])


def test_each_signature_is_calibrated():
    fields = chain("int8", "Abs x y")
    fields["graphs"] = {"other": {key: chain("", "Mul x x y")[key] for key in ("operands", "operations")}}
    fields["signatures"] = {"square": {"graph": "other", "inputs": {"x": "x"}, "outputs": {"y": "y"}}}
    assert chef.build(fields).subgraphs[1].outputs[0].scale == pytest.approx(64 / 255, rel=0.02)
    del fields["signatures"]
    with pytest.warns(chef.ChefWarning, match='graph "other".*calibration never reaches it'):
        chef.build(fields)


@pytest.mark.parametrize("precision", ["int8", "int8-weights"])
@pytest.mark.parametrize("features", ["", "cifg peephole", "projection", "peephole projection layer_norm"])
@pytest.mark.parametrize("name", ["LSTM", "UnidirectionalSequenceLSTM"])
def test_lstm(name, features, precision):
    def learned(*shape, mean=0):
        return {"shape": [*shape], "gaussian": [mean, 0.3]}

    inputs = {"input": "x", "output_state": "output_state", "cell_state": "cell_state"}
    for gate in ("input", "forget", "cell", "output")["cifg" in features :]:
        inputs |= {f"input_to_{gate}_weights": learned(8, 3), f"recurrent_to_{gate}_weights": learned(8, 8)}
        inputs[f"{gate}_gate_bias"] = learned(8)
        if "peephole" in features and gate != "cell":
            inputs[f"cell_to_{gate}_weights"] = learned(8)
        if "layer_norm" in features:
            inputs[f"{gate}_layer_norm_coefficients"] = learned(8, mean=1)
    if "projection" in features:
        inputs |= {"projection_weights": learned(8, 8), "projection_bias": learned(8)}
    state = {"shape": [2, 8], "is_variable": True}
    fields = {
        "precision": precision,
        "operands": {
            "x": {"shape": [2, 3] if name == "LSTM" else [2, 4, 3]},
            "output_state": state,
            "cell_state": state,
        },
        "operations": [{"type": name, "inputs": inputs, "output": "y", "options": {"proj_clip": 0.8}}],
        "test": {"inputs": {"x": {"uniform": [-2, 2]}}},
    }
    model, t = build(fields)
    assert error_share(fields, samples=3) < 0.06
    if precision == "int8":
        assert [str(tensor.type) for tensor in next(model.operators()).intermediates] == ["int16"] * 4 + ["int8"]
        assert (t["cell_state"].type, np.log2(t["cell_state"].scale) % 1) == ("INT16", 0)


def test_the_grid_drops_float_noise():
    noise = 1 + 3e-7
    for low, high in (-6, 8), (0, 1), (-0.3, 0.001):
        assert on_grid(low * noise, high / noise) == on_grid(low / noise, high * noise) == on_grid(low, high)
    assert on_grid(-1e-8, 6) == (0, 6)
    assert on_grid(-2.32, 0.51) == (-75 / 32, 17 / 32)


def test_the_bytes_are_the_same_everywhere(tmp_path):
    """With other threads, other BLAS kernels and other hashes; and as recorded, on every machine and NumPy."""
    fields = recipe(CONV, "int8", x={"shape": [1, 24, 24, 64]}, w={"shape": [4, 3, 3, 64]})
    (path := tmp_path / "net.yaml").write_text(yaml.safe_dump(fields, sort_keys=False))
    other = {"OPENBLAS_NUM_THREADS": "3", "OPENBLAS_CORETYPE": "Nehalem", "PYTHONHASHSEED": "5"}
    subprocess.run([sys.executable, "-m", "chef", "build", path], env=os.environ | other, check=True)
    model = chef.build(path)
    assert path.with_suffix(".tflite").read_bytes() == bytes(model)
    parameters = repr([(tensor.quant.scale, tensor.quant.zero_point) for tensor in model.subgraphs[0].tensors])
    assert hashlib.sha256(parameters.encode()).hexdigest()[:16] == "bafb97ecd3136eb0"


def test_a_recipe_without_precision_imports_none_of_it():
    code = f"import chef, sys; chef.build({yaml.safe_load(DENSE)}); print([m for m in sys.modules if 'precision' in m])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


@pytest.mark.parametrize(
    ("fields", "line", "message"),
    [
        (chain("int9", "Abs x y"), "precision", 'there is no precision "int9"(?s:.*)Did you mean "int8"'),
        (chain("int8", "Abs x h", "Sin h y"), "Sin", "Sin has no int8 form; it has float32, float16$"),
        (chain("int8-weights", "Abs x y"), "Abs", "Abs has no int8-weights form; it has float32, float16, int8, int16"),
        (chain("int8", "Abs x y", x={"type": "int32"}), "precision", "needs real numbers, and the model has none"),
        (chain("int8", "Logistic x a", "Tanh x b", "Maximum a b y"), "Tanh", '"a" and "b" must share their scale'),
        (chain("int8", "Abs x y", y={"type": "int16"}), "Abs", 'in int8, its result "y" int16.* would be int8'),
        (chain("int8", "Abs x y", y={"quant": {"scale": -1}}), "y:", "a scale must be positive"),
        (chain("int8", "Abs x y", y={"quant": {"zero_point": 200}}), "y:", "outside the range of int8"),
        (chain("int8", "Abs x y", y={"quant": {"min": 2, "max": 1}}), "y:", "min and max must be finite, and in that"),
        (chain("int8", "Add x c y", c={"values": np.nan}), "c:", "it holds a NaN"),
        (
            chain("int8", "Gather x i y", i={"type": "int32", "shape": []})
            | {"test": {"inputs": {"i": {"values": 9}}}},
            "precision",
            "calibration cannot run.*index 9",
        ),
        (recipe(DENSE, "int8", w={"quant": {"scale": [1, 2, 3]}}), "w:", "its scale has 3 values, for 2 channels"),
        (recipe(DENSE, "int8", b={"quant": {"zero_point": [1, 2, 3]}}), "b:", "its zero_point has 3 values"),
        (recipe(DENSE, "int8", x={"quant": {"scale": [1, 2]}}), "x:", '"x" needs one scale, from which that of "b"'),
        (recipe(DENSE, "uint8", w={"quant": {"per_channel": True}}), "w", "uint8 kernels take only one"),
    ],
)
def test_an_error_points_into_the_recipe(fields, line, message, tmp_path):
    (path := tmp_path / "bad.yaml").write_text(text := yaml.safe_dump(fields, sort_keys=False))
    with pytest.raises(chef.ChefError, match="(?m)" + message) as caught:
        chef.build(path)
    number = int(str(caught.value).removeprefix(f"{path}:").split(":")[0])
    assert line in text.splitlines()[number - 1]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        (recipe(DENSE, "int8", w={"quant": {"scale": 0.001}}), '"w" goes from -0.5 to 1.27, and with its scale int8'),
        (recipe(DENSE, "float16", b={"values": [1e6, 0]}), 'operand "b": float16 cuts its values off at 65504'),
    ],
)
def test_a_constant_that_does_not_fit_is_a_warning(fields, message):
    with pytest.warns(chef.ChefWarning, match=message):
        chef.build(fields)
