import json
import warnings
from pathlib import Path

import numpy as np
import pytest

import chef
from chef.model.types import TensorType
from tests.oracle import assert_same, litert, litert_runs
from tests.testing.common import ACCUMULATOR, chain, cli, conv, int8, write


def saved(folder, side, sample=0):
    entries = json.loads(Path(folder, "manifest.json").read_text())[side]
    return [np.load(Path(folder, entry["files"][sample])) for entry in entries]


def test_the_files_are_what_litert_gives():
    write("conv.yaml", conv())
    assert cli("fixture", "conv.yaml", "-o", "out", "--seed", 5).stdout == f"{Path('out/conv')}\n"
    assert_same(saved("out/conv", "outputs"), litert(chef.load("out/conv/model.tflite"), saved("out/conv", "inputs")))
    manifest = json.loads(Path("out/conv/manifest.json").read_text())
    assert (manifest["seed"], manifest["arithmetic"], manifest["samples"]) == (5, "litert", 1)
    assert manifest["inputs"] == [
        {
            "name": "x",
            "type": "int8",
            "shape": [1, 7, 6, 3],
            "quantization": {"scale": [float(np.float32(0.05))], "zero_point": [-3], "quantized_dimension": 0},
            "files": ["input_0.npy"],
        }
    ]


def test_samples_are_consecutive_runs_of_a_model_with_state():
    fixture = chef.fixture(ACCUMULATOR, samples=3)
    fixture.save("out", "raw")
    inputs, outputs = (
        [np.fromfile(f"out/{side}_0{part}.bin", "<f4") for part in ("", ".1", ".2")] for side in ("input", "output")
    )
    assert len({x.tobytes() for x in inputs}) == 3
    assert_same(outputs, list(np.cumsum(inputs, axis=0)))
    assert_same(outputs, [y for [y] in litert_runs(fixture.model, [[x] for x in inputs])])


def test_inputs_come_from_the_caller_then_the_test_block():
    recipe = chain("Neg", shape=[2], test={"inputs": {"x": {"uniform": [100, 101]}}})
    first, second = chef.fixture(recipe, inputs=[np.float32([1, 2])], samples=2).samples
    assert first.outputs["t0"].tolist() == [-1, -2]
    assert (second.inputs["x"] >= 100).all()


def test_a_signature_names_the_values():
    recipe = chain("Neg", signatures={"serve": {"inputs": {"data": "x"}, "outputs": {"result": "t0"}}})
    fixture = chef.fixture(recipe, signature="serve")
    fixture.check({"result": -fixture.inputs["data"]})


def test_names_are_never_paths_and_strings_need_no_pickle():
    recipe = {
        "operands": {"x": {"type": "string", "shape": [2], "name": "../../x"}},
        "operations": [{"type": "Reshape", "inputs": ["x", [1, 2]], "output": "y"}],
    }
    fixture = chef.fixture(recipe, inputs=[np.array([b"a", b"bc"])])
    fixture.save("out")
    fixture.save("raw", "raw")
    assert {path.name for path in Path("out").iterdir()} == {
        "model.tflite",
        "manifest.json",
        "input_0.npy",
        "output_0.npy",
    }
    assert np.load("out/output_0.npy").tolist() == [[b"a", b"bc"]]
    assert Path("raw/output_0.bin").read_bytes() == np.int32([2, 16, 17, 19]).tobytes() + b"abc"
    with pytest.raises(chef.ChefError, match="zero byte"):
        chef.fixture(recipe, inputs=[np.array([b"a", b"b\0"], object)]).save("lossy")
    assert not Path("lossy").exists()


def test_check_takes_a_list_a_dict_or_the_one_array():
    fixture = chef.fixture(conv())
    [y] = litert(fixture.model, fixture.inputs)
    for outputs in y, [y], {"y": y}:
        fixture.check(outputs)
    y[0, 1, 2, 0] ^= 1
    fixture.check(y, steps=1)
    with pytest.raises(
        AssertionError, match=r"Conv2D.* 1 of 60 elements differs, by up to 1 step .* at \[0, 1, 2, 0\]"
    ):
        fixture.check(y)


@pytest.mark.parametrize(
    ("outputs", "message"),
    [([], "1 output .* 0 came back"), ({}, '"t0" is missing'), ({"t": 0}, 'mean "t0"'), (None, "should be float32")],
)
def test_check_refuses_what_is_no_answer(outputs, message):
    with pytest.raises(AssertionError, match=message):
        chef.fixture(chain("Neg")).check(outputs)


def test_check_names_the_first_intermediate_that_diverges():
    fixture = chef.fixture(chain("Abs", "Neg", "Exp"), intermediates=True)
    x = fixture.inputs["x"]
    fixture.check({"t0": abs(x), "t1": -abs(x), "t2": np.exp(-abs(x))})
    with pytest.raises(AssertionError, match=r"first to diverge: operator 1 \(Neg\)"):
        fixture.check({"t2": np.exp(x), "t1": x, "t0": abs(x)})
    fixture.save("out")
    assert_same(saved("out", "intermediates"), [abs(x), -abs(x)])


def test_a_fixture_that_tests_little_is_warned_of():
    with pytest.warns(chef.ChefWarning, match='"t2" is 0.0 throughout'):
        chef.fixture(chain("Abs", "Neg", "ReLU"))
    narrow = conv()
    narrow["operands"]["y"] = int8(0.002)
    with pytest.warns(chef.ChefWarning, match=r'"y" is \d+% saturated'):
        chef.fixture(narrow)
    with pytest.warns(chef.ChefWarning, match="saturated"):
        chef.fixture(chain("ReLU6", shape=[99], test={"inputs": {"x": {"uniform": [-100, 100]}}}))
    with warnings.catch_warnings(action="error"):
        chef.fixture(conv(fused_activation_function="RELU6"))


def test_each_layer_is_fed_with_what_reaches_it():
    chef.build(chain("Abs", "Sqrt", "Neg")).save("net.tflite")
    np.save("x.npy", x := np.linspace(-4, 9, 16, dtype="f4").reshape(2, 8))
    folders = cli("fixture", "net.tflite", "--per-op", "--input", "x=x.npy", "-o", "out").stdout.split()
    assert [Path(folder).name for folder in folders] == ["net-0-Abs", "net-1-Sqrt", "net-2-Neg"]
    flow = [x, abs(x), np.sqrt(abs(x)), -np.sqrt(abs(x))]
    for folder, before, after in zip(folders, flow, flow[1:]):
        assert_same(saved(folder, "inputs") + saved(folder, "outputs"), [before, after])
        assert_same(litert(chef.load(f"{folder}/model.tflite"), [before]), [after])


def test_layers_have_the_sizes_that_flow():
    recipe = chain("Unique", "Neg", shape=[4], test={"inputs": {"x": {"values": [3, 1, 3, 2]}}})
    recipe["operations"][0] = {"type": "Unique", "inputs": ["x"], "outputs": ["t0", "places"]}
    cli("fixture", write("u.yaml", recipe), "--per-op", "-o", "out")
    assert_same(
        litert(chef.load("out/u-1-Neg/model.tflite"), saved("out/u-1-Neg", "inputs")), [np.float32([-3, -1, -2])]
    )


@pytest.mark.filterwarnings("ignore::chef.ChefWarning")
def test_layers_have_the_types_that_flow():
    model = chef.build(chain("Abs", "Neg"))
    model.subgraphs[0].operators[0].outputs[0].type = TensorType.INT32
    model.save("m.tflite")
    assert cli("fixture", "m.tflite", "--per-op", "-o", "out").exit_code == 0
    [x] = saved("out/m-1-Neg", "inputs")
    assert_same(litert(chef.load("out/m-1-Neg/model.tflite"), [x]), [-x])


def test_a_matrix_gives_the_same_bytes_for_any_number_of_jobs():
    write("act.yaml", chain("$op", matrix={"op": ["Abs", "Neg", "Sin"]}))
    trees = []
    for jobs in 1, 2:
        cli("fixture", "act.yaml", "-o", jobs, "--jobs", jobs)
        trees.append({path.relative_to(str(jobs)): path.read_bytes() for path in Path(str(jobs)).glob("*/*")})
    assert trees[0] == trees[1]
    assert len(trees[0]) == 12
    assert chef.fixture("act.yaml", {"op": "Neg"}).name == chef.fixture(chef.cases("act.yaml")[1]).name == "act-Neg"
    with pytest.raises(chef.ChefError, match="choose one by setting op"):
        chef.fixture("act.yaml")


def test_one_bad_case_leaves_the_others_saved():
    write("in/a/same.yaml", chain("Abs"))
    write("in/b/same.yaml", chain("Neg"))
    write("in/typo.yaml", chain("Negg"))
    result = cli("fixture", "in", "-o", "out")
    assert result.exit_code == 1
    assert "clashes" in result.stderr
    assert "Negg" in result.stderr
    assert chef.load("out/same/model.tflite").subgraphs[0].operators[0].code == "ABS"


def test_wrong_arguments():
    with pytest.raises(chef.ChefError, match="at least one sample"):
        chef.fixture(chain("Neg"), samples=0)
    with pytest.raises(chef.ChefError, match='unknown format "npz"'):
        chef.fixture(chain("Neg")).save("out", "npz")


def test_check_takes_any_listing_of_arrays_and_names_what_is_no_array():
    fixture = chef.fixture(chain("Neg"))
    right = {"y": -fixture.inputs["x"]}
    fixture.check(right.values())
    fixture.check(map(np.copy, right.values()))
    with pytest.raises(AssertionError, match="16 of 16 elements differ"):
        fixture.check(fixture.inputs.values())
    for wrong, message in (None, "is None"), (right["y"].tobytes(), "is raw bytes"), ([b"1234"], "is raw bytes"):
        with pytest.raises(AssertionError, match=message):
            fixture.check(wrong)
