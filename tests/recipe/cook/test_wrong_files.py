"""A file that is not what the recipe takes it for is an error that names it, whatever the check mode."""

import gzip
import io
import json

import numpy as np
import pytest
from flatbuffers import flexbuffers

import chef
from tests.recipe.recipes import stored, tensors, unpacked, written
from tests.testing.common import chain, cli

VALUES = np.arange(6, dtype="<f4")
POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:" + b"0" * 64 + b"\nsize 12345\n"
OTHER_MODELS = {
    "Git LFS pointer": POINTER,
    "gzip": gzip.compress(b"model"),
    "ONNX": b"\x08\x09\x12\x07pytorch\x1a\x052.5.0\x3a\x00",
    "circle": b"\x1c\0\0\0CIR0" + bytes(32),
    "SavedModel": b"\x08\x01\x12\x04\x0a\x02\x22\x00",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def saved_by(save, *arrays):
    save(file := io.BytesIO(), *arrays)
    return file.getvalue()


@pytest.mark.parametrize("check", ["error", "warn", "off"])
@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("w.npy", saved_by(np.save, VALUES.reshape(3, 2)), r"its shape is \[2, 3\], and its array has .*\[3, 2\]"),
        ("w.npy", saved_by(np.save, VALUES), r"array has the shape \[6\]"),
        ("w.npy", saved_by(np.save, VALUES[:4].reshape(2, 2)), r"array has the shape \[2, 2\]"),
        ("w.npy", POINTER, "Git LFS pointer; git lfs pull"),
        ("w.npy", saved_by(np.savez, VALUES), "a .npz archive"),
        ("w.npz", saved_by(np.savez, VALUES), "a .npz archive, and not raw values"),
        ("w.bin", saved_by(np.savez, VALUES), "a .npz archive, and not raw values"),
        ("w.bin", saved_by(np.save, VALUES), "must end in .npy"),
        ("w.CSV", b"1.0,2.0,3.0\n4.0,5.0,6.0\n", "a .csv file, and not raw values"),  # 24 bytes, as the operand
        ("w.bin", VALUES.astype("<f8").tobytes(), "takes 24 bytes, and 48 are given"),
        ("w.bin", gzip.compress(VALUES.tobytes()), "gzip"),
        ("w.bin", POINTER, "Git LFS pointer"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_weights(folder, name, data, words, check):
    (folder / name).write_bytes(data)
    with pytest.raises(chef.ChefError, match=words):
        stored({"shape": [2, 3], "file": name}, check=check)


def test_a_pointer_is_no_part_of_a_weight_file(folder):
    (folder / "w.bin").write_bytes(POINTER)
    with pytest.raises(chef.ChefError, match="Git LFS pointer"):
        stored({"shape": [2, 3], "file": {"path": "w.bin", "offset": 16, "size": 24}})


def test_an_offset_says_that_raw_bytes_are_meant(folder):
    (folder / "w.txt").write_bytes(b"abc")
    assert stored({"type": "uint8", "shape": [3], "file": {"path": "w.txt", "offset": 0}}) == b"abc"


def test_a_surplus_that_is_spelt_out_follows_the_check_mode(folder):
    (folder / "w.bin").write_bytes(b"abcd")
    for filler in {"file": {"path": "w.bin", "size": 4}}, {"bytes": b"abcd"}:
        with pytest.raises(chef.ChefError, match="takes 3 bytes, and 4"):
            stored({"type": "uint8", "shape": [3], **filler})
        with pytest.warns(chef.ChefWarning, match="takes 3 bytes, and 4"):
            assert stored({"type": "uint8", "shape": [3], **filler}, check="warn") == b"abcd"


def test_a_constant_that_holds_a_file_comes_back():
    data = saved_by(np.savez, VALUES)
    model = chef.build({"operands": {"w": {"type": "uint8", "shape": [len(data)], "bytes": data}}, "outputs": ["w"]})
    assert bytes(chef.build(chef.recover(model))) == bytes(model)


def test_axes_of_size_one_may_differ():
    np.save("w.npy", VALUES.reshape(2, 3))
    assert stored({"shape": [1, 2, 3, 1], "file": "w.npy"}) == VALUES.tobytes()


def test_an_array_in_a_dict_is_read_as_nested_lists_are():
    for values in VALUES, VALUES.tolist():
        assert stored({"shape": [1, 2, 3], "values": values}) == VALUES.tobytes()
    for values in VALUES.reshape(3, 2), VALUES.reshape(3, 2).tolist():
        with pytest.raises(chef.ChefError, match=r"\[3, 2\]"):
            stored({"shape": [1, 2, 3], "values": values})


def test_a_transposed_array_is_an_error_in_version_1_and_in_a_test_block():
    np.save("w.npy", VALUES.reshape(3, 2))
    with pytest.raises(chef.ChefError, match=r"\[3, 2\]"):
        stored({"shape": [2, 3], "file": "w.npy"}, version=1)
    for filler in {"file": "w.npy"}, {"values": VALUES.reshape(3, 2).tolist()}:
        with pytest.raises(chef.ChefError, match=r"\[3, 2\]"):
            chef.run(chain("Neg", shape=(1, 2, 3), test={"inputs": {"x": filler}}))


def test_a_constants_shape_cannot_vary():
    with pytest.raises(chef.ChefError, match=r"operands.w.shape.*\[-1, 3\] has a -1"):
        stored({"shape": [-1, 3], "gaussian": [0, 1]}, check="off")


def test_the_options_of_another_op(folder):
    text = """
        operand { name: "x" shape { dim: 2 } } operand { name: "y" shape { dim: 2 } } input: "x" output: "y"
        operation { type: "Sub" input: ["x", "x"] output: "y" add_options { activation: RELU } }
    """
    recipe = written(folder, text, "a.recipe")
    with pytest.raises(chef.ChefError, match=r"a.recipe:2:.*add_options is for another op.*sub_options"):
        chef.build(recipe, check="error")
    with pytest.warns(chef.ChefWarning, match="add_options is for another op"):
        assert unpacked(chef.build(recipe)).subgraphs[0].operators[0].builtinOptions.fusedActivationFunction == 0


@pytest.mark.parametrize("kind", OTHER_MODELS)
@pytest.mark.parametrize("name", ["m.tflite", "m.pb", "m.yaml", "m.other"])
@pytest.mark.parametrize("command", ["run", "build"])
def test_another_format_is_named(folder, command, name, kind):
    (folder / name).write_bytes(OTHER_MODELS[kind])
    result = cli(command, name)
    assert result.exit_code == 1 and result.stderr.startswith(name) and kind in result.stderr


@pytest.mark.parametrize("command", ["run", "build", "recover", "test"])
def test_the_folder_of_a_saved_model_is_named(folder, command):
    (folder / "net").mkdir()
    (folder / "net" / "saved_model.pb").write_bytes(OTHER_MODELS["SavedModel"])
    assert "it is a TensorFlow SavedModel" in cli(command, "net").stderr


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [("x.npy", POINTER, "Git LFS"), ("x.npz", POINTER, "Git LFS"), ("x.csv", b"1.0,2.0\n", "a .csv file")],
)
def test_an_input_of_another_kind(folder, name, data, words):
    (folder / name).write_bytes(data)
    chef.build(chain("Neg", shape=(2,))).save("m.tflite")
    assert words in cli("run", "m.tflite", "--input", f"x={name}").stderr


@pytest.mark.parametrize(
    ("given", "meant"),
    [("float", "float32"), ("int", "int32"), ("double", "float64"), ("FP16", "float16"), ("i8", "int8")],
)
def test_a_type_from_another_language(folder, given, meant):
    with pytest.raises(chef.ChefError, match=f'Did you mean "{meant}"'):
        stored({"type": given, "values": [1]})
    with pytest.raises(chef.ChefError, match=f'Did you mean "{meant.upper()}"'):
        chef.build(written(folder, f'operand {{ name: "x" type: {given} }}', "a.recipe"))


@pytest.mark.parametrize(
    "how", [{}, {"ensure_ascii": False}, {"indent": "\t"}, {"separators": (",", ":")}, {"indent": 2, "sort_keys": True}]
)
def test_json_as_python_writes_it(folder, how):
    text = '😀 \\ud83d\\ude00 \\😀 "é" / \x7f\x85 \u2028 \ufeff\uffff\n\t# $'
    values = [float("inf"), float("-inf"), float("nan"), 1e-07, 1e20]
    recipe = {"description": text, "operands": {"🍳": {"values": values}}, "outputs": ["🍳"]}
    (folder / "a.json").write_text(json.dumps(recipe, **how), "utf-8")
    model = chef.build("a.json")
    assert unpacked(model).description.decode() == text
    np.testing.assert_array_equal(tensors(model)["🍳"].values(), np.float32(values))


def test_an_error_after_an_escaped_emoji_keeps_its_column(folder):
    (folder / "a.json").write_text(text := json.dumps({"description": "😀😀", "typo": 1}))
    with pytest.raises(chef.ChefError, match=f"a.json:1:{text.index('typo')}:"):
        chef.build("a.json")


def test_numbers_that_are_not_finite_are_numbers_in_json_and_in_a_dict(folder):
    operations = [
        {"type": "Maximum", "inputs": ["NaN", -np.inf], "output": "y"},
        {"type": "Custom", "custom_code": "Mine", "inputs": ["y"], "output": "z", "options": {"top": np.inf}},
    ]
    recipe = {"operands": {"NaN": {"shape": [2]}, "z": {"shape": [2]}}, "operations": operations}
    (folder / "a.json").write_text(json.dumps(recipe))
    for model in chef.build(recipe), chef.build("a.json"):
        assert tensors(model)["y.input2"].values() == -np.inf
        assert flexbuffers.Loads(bytes(unpacked(model).subgraphs[0].operators[1].customOptions)) == {"top": np.inf}
